/* What all parts of the recorder share. Each part keeps the rest of its state to itself.
 *
 * The recorder lives in someone else's process. It holds no file descriptor, installs no signal
 * handler, and has one thread, in track/sample.c. --hang and a dump take more threads, and to share
 * guarded memory takes a thread and a socket. Its one lock is never held over a
 * call that can wait for the GPU or for the dynamic loader. A function that needs the lock
 * says so, and keeps it throughout. */
#ifndef CURE_RECORDER_CORE_STATE_H
#define CURE_RECORDER_CORE_STATE_H

#include <limits.h>
#include <pthread.h>
#include <time.h>

#include "format/record.h"

/* Marks what every launch runs through. The program has pushed it out of the processor's caches
 * since the last launch, so it pays to keep it short and in one place. */
#define HOT __attribute__((hot, flatten))

/* Marks a variable that starts again from zero in a forked child. */
#define PER_PROCESS __attribute__((section("cure_per_process")))

extern struct recorder {
    pthread_mutex_t lock; /* guards `file`, and the state of track/ and stack/ */
    struct layout *file;  /* NULL when nothing is recorded */
    _Atomic bool faulted; /* a call has returned a sticky status, so no launch is recorded */
    char path[PATH_MAX];  /* of the file; empty when it is only memory */
} recorder;

/* The calling thread. */
extern _Thread_local struct thread {
    struct layout_thread *slot; /* NULL before its first call; `spare` if the table is full */
    bool inside;                /* of a watched call */
    bool skips_shim;            /* its next call goes to the library itself */
    struct layout_thread spare;
} self;

/* Zeroes all that is PER_PROCESS, and the calling thread's state. */
void recorder_reset(void);

/* Prints "cure: " and a line on standard error. */
__attribute__((format(printf, 1, 2))) void recorder_say(const char *format, ...);

static inline void recorder_lock(void) {
    pthread_mutex_lock(&recorder.lock);
}

static inline void recorder_unlock(void) {
    pthread_mutex_unlock(&recorder.lock);
}

static inline void recorder_omit(enum layout_omission omission) {
    atomic_fetch_or(&recorder.file->header.omissions, 1u << omission);
}

/* Returns microseconds since 1970, by CLOCK_REALTIME or its cheap CLOCK_REALTIME_COARSE. */
static inline int64_t recorder_time(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

#endif
