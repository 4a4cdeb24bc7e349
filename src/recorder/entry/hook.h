/* How calls reach the recorder.
 *
 * The recorder is preloaded. It exports a function of the same name for each one that it watches,
 * which serves programs that are linked to the library. The others get the same functions from
 * dlsym(), and from cuGetProcAddress(). */
#ifndef CURE_RECORDER_ENTRY_HOOK_H
#define CURE_RECORDER_ENTRY_HOOK_H

#include "recorder/core/call.h"

#define EXPORTED __attribute__((visibility("default")))

enum trait {
    WAITS = 1 << 0,           /* it may wait for the GPU; its stack is captured beforehand */
    SYNCHRONIZES = 1 << 1,    /* its success tells the program that earlier work went well */
    LOOKUP_ONLY = 1 << 2,     /* it only hands out functions, and starts no record */
    TRIVIAL = 1 << 3,         /* called all the time, and of interest only to --trace and --fail */
    MAY_SYNCHRONIZE = 1 << 4, /* an asynchronous copy, which waits if it goes to pageable memory */
    LAUNCHES = 1 << 5,        /* it waits if CUDA_LAUNCH_BLOCKING is set */
};

/* Each is called without the lock, and may be NULL. `before` may answer the call itself, with
 * call_replace(); `done` and `failed` then go by the status that it gave. `out_of_memory` returns
 * whether the driver is to be asked again, and may answer the call too. */
struct observer {
    unsigned traits;
    void (*before)(struct call *call);
    void (*done)(struct call *call);
    void (*failed)(struct call *call);
    bool (*out_of_memory)(struct call *call);
};

struct hook {
    struct symbol *target;
    void *entry;                     /* ours, which calls a shim if there is one */
    void *direct;                    /* ours, which calls the library itself */
    const struct observer *observer; /* or NULL */
};

/* A table for each library that programs open with dlsym(). Each ends with a null target. */
extern const struct hook driver_hooks[];

/* Returns our function in place of the library's one of that name, with or without suffixes, and
 * any other, or one that is not worth watching, as it is. Going by the address gives the caller the
 * very version that it asked for. */
void *hook_replace(const struct hook *hooks, const char *name, void *address);

#endif
