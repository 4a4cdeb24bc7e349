/* How calls reach the recorder.
 *
 * The recorder is preloaded. It exports a function of the same name for each one that it watches,
 * which serves programs that are linked to the library. The others get the same functions from
 * dlsym(), and from cuGetProcAddress(). */
#ifndef CURE_RECORDER_ENTRY_HOOK_H
#define CURE_RECORDER_ENTRY_HOOK_H

#include "recorder/core/symbol.h"
#include "recorder/entry/observers.h"

#define EXPORTED __attribute__((visibility("default")))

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
