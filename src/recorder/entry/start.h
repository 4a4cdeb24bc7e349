/* Processes and threads, as they come and go. */
#ifndef CURE_RECORDER_ENTRY_START_H
#define CURE_RECORDER_ENTRY_START_H

/* Gives the calling thread its slot, and starts the recorder if this is the first thread. */
__attribute__((cold)) void start_thread(void);

#endif
