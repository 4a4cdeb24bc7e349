/* The state of the recorder.
 *
 * The recorder lives in someone else's process. It holds no file descriptor, installs no signal
 * handler, and starts threads only for --hang and during a dump. Its one lock is never held over a
 * call that can wait for the GPU or for the dynamic loader. */
#ifndef CURE_WATCH_WATCH_H
#define CURE_WATCH_WATCH_H

#include <limits.h>
#include <pthread.h>
#include <time.h>

#include "format/record.h"
#include "map.h"

/* Marks what every launch runs through. The program has pushed it out of the processor's caches
 * since the last launch, so it pays to keep it short and in one place. */
#define WATCH_HOT __attribute__((hot, flatten))

struct watch {
    pthread_mutex_t lock; /* guards `file` and all that is not atomic or set at the start */
    struct layout *file;  /* NULL when nothing is recorded */
    bool tracing, wants_progress;
    _Atomic bool following; /* the thread of progress.c has been started */

    struct map texts; /* by the hash of their bytes */

    _Atomic uint32_t *frame_index;
    _Atomic uint32_t native_root, python_root;

    _Atomic layout_epoch epoch;
    struct map contexts, streams, primary_contexts, event_streams, event_epochs;
    int devices; /* a bit for each one that has had a context, modulo 31 */

    struct map kernels;
    uint64_t ordinal, slack;

    _Atomic bool has_captured;
    struct map graphs, nodes;

    struct map allocations; /* slots of the live ones, plus 1, by address */
    uint32_t first_freed, last_freed, freed_count;
    uint64_t allocation_count;
    bool has_variables;

    struct map failures; /* slots, plus 1, by the hash of what folds them */

    _Atomic bool faulted; /* a call has returned a sticky status, so no launch is recorded */

    char path[PATH_MAX]; /* of the file; empty when it is only memory */
};

/* The state of a thread. */
struct thread {
    struct layout_thread *slot; /* NULL before its first call; `spare` if the table is full */
    bool inside;                /* of a watched call */
    bool runs_backward;         /* it is one of PyTorch's autograd threads */
    bool skips_shim;            /* its next call goes to the driver itself */
    const void *forward_code;   /* the last Python code that was seen not to be autograd's */
    uintptr_t stack_start, stack_end;
    bool log_ended;
    char log[sizeof((struct layout_failure *)0)->log];
    struct layout_thread spare;
};

extern struct watch watch;
extern _Thread_local struct thread self __attribute__((tls_model("initial-exec")));

/* Gives the calling thread its slot, and starts the recorder if this is the first thread. */
__attribute__((cold)) void watch_enter(void);

/* Prints "cure: " and a line on standard error. */
__attribute__((format(printf, 1, 2))) void watch_say(const char *format, ...);

static inline void watch_lock(void) {
    pthread_mutex_lock(&watch.lock);
}

static inline void watch_unlock(void) {
    pthread_mutex_unlock(&watch.lock);
}

static inline void watch_omit(enum layout_omission omission) {
    atomic_fetch_or(&watch.file->header.omissions, 1u << omission);
}

/* Returns microseconds since 1970, by CLOCK_REALTIME or its cheap CLOCK_REALTIME_COARSE. */
static inline int64_t watch_time(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

#endif
