/* What the recorder's own poll(), vfprintf() and exit() need to know. */
#ifndef CURE_RECORDER_ENTRY_LIBC_H
#define CURE_RECORDER_ENTRY_LIBC_H

/* Call once, and not again in a child. */
void libc_install(void);

/* Learns where the driver's code lies. Call after cuInit(), without the lock. */
void libc_find_driver(void);

/* Has fault.h told whenever the calling thread sleeps, wakes or ends. */
void libc_follow_dumping_thread(void);

#endif
