/* How calls reach the recorder, and how it reaches the driver.
 *
 * The recorder is preloaded. It exports the driver's functions, for programs that are linked to
 * the driver, and hands out the same ones from dlsym() and cuGetProcAddress(), for the rest.
 *
 * A shim, such as a GPU quota, may be preloaded after it and define some of the same functions. A
 * call then goes on to the shim exactly if it would have reached it without the recorder. */
#ifndef CURE_WATCH_HOOK_H
#define CURE_WATCH_HOOK_H

#include <stdatomic.h>
#include <stdbool.h>

#include "driver/driver.h"
#include "format/functions.h"

#define EXPORTED __attribute__((visibility("default")))

/* Each function of the driver, in its plain form and in that for per-thread default streams. */
extern const struct hook {
    const char *name;       /* without a suffix */
    const char *parameters; /* their names, in parentheses */
    struct hook_form {
        const char *symbol;
        void *entry;  /* ours, which calls the shim if there is one */
        void *direct; /* ours, which calls the driver */
    } forms[2];
} hooks[FUNCTION_COUNT];

extern struct hook_targets { void *_Atomic next, *_Atomic driver; } hook_targets[FUNCTION_COUNT][2];

__attribute__((cold)) void *hook_resolve(enum function function, bool per_thread, bool next);

/* Looks up every function now, so that no later call needs the dynamic loader's lock. */
void hook_resolve_all(void);

/* Returns the driver's own function, or NULL if it has none. */
static inline void *hook_target(enum function function, bool per_thread) {
    void *target =
        atomic_load_explicit(&hook_targets[function][per_thread].driver, memory_order_relaxed);
    return target ? target : hook_resolve(function, per_thread, false);
}

/* Returns a shim's function, or else the same. */
static inline void *hook_next(enum function function, bool per_thread) {
    void *target =
        atomic_load_explicit(&hook_targets[function][per_thread].next, memory_order_relaxed);
    return target ? target : hook_resolve(function, per_thread, true);
}

/* Returns what a symbol would be without the recorder. */
void *hook_next_symbol(const char *name);

/* Returns our function in place of the driver's one of that name, with or without suffixes, and
 * any other, or one that is not worth watching, as it is. Going by the address gives the caller the
 * very version that it asked for. */
void *hook_replace(const char *name, void *address);

/* Calls the driver, unwatched. The lock must not be held. */
#define DRIVER(symbol, ...)                                                                        \
    (hook_target(ID_##symbol, false)                                                               \
         ? ((__typeof__(((cure__driver *)0)->symbol))hook_target(ID_##symbol, false))(__VA_ARGS__) \
         : CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER)

#endif
