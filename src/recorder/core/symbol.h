/* The functions of other libraries that the recorder stands in front of.
 *
 * A shim, such as a GPU quota, may be preloaded after the recorder and define some of the same
 * functions. A call then goes on to the shim exactly if it would have without the recorder. */
#ifndef CURE_RECORDER_CORE_SYMBOL_H
#define CURE_RECORDER_CORE_SYMBOL_H

#include <stdatomic.h>
#include <stdbool.h>

/* The sanitizers call dlsym() before they can run the code that they have instrumented. */
#define EARLY __attribute__((no_sanitize("address", "thread", "undefined")))

struct hooked_library {
    const char *file;
    void *_Atomic handle;  /* once it is found, it stays loaded */
    _Atomic bool resolved; /* all its symbols have been looked up */
};

struct symbol {
    struct hooked_library *library;
    const char *name;
    void *_Atomic next; /* a shim's function, or else the same as `own` */
    void *_Atomic own;  /* the library's, or NULL if it has none */
};

typedef void *dlsym_function(void *handle, const char *name);

/* Returns what a name would be without the recorder. */
void *symbol_after_us(const char *name);

/* Looks a symbol up, which takes the dynamic loader's lock unless its library is `resolved`.
 * Returns `next` or `own`. With `load`, opens the library if nothing stands in for it. */
__attribute__((cold)) void *symbol_resolve(struct symbol *symbol, bool next, bool load);

/* For a library that a process may hold in several versions, or only in a plugin's own scope.
 * `library` is how its file's name starts. The first returns the function that the code at `caller`
 * would reach without the recorder, or NULL. Failing that, the second takes it from any such
 * library that is loaded, and its `caller` may be NULL. Both take the dynamic loader's lock. */
void *symbol_in_scope(const char *library, const char *name, const void *caller);
void *symbol_anywhere(const char *library, const char *name, const void *caller);

/* Returns a function of the library that holds an address, or NULL. Takes that lock too. */
void *symbol_beside(const void *address, const char *name);

/* Tells whether an address lies in a library whose path holds that text. */
bool symbol_lies_in(const void *address, const char *library);

static inline void *symbol_next(struct symbol *symbol) {
    void *next = atomic_load_explicit(&symbol->next, memory_order_relaxed);
    return next ? next : symbol_resolve(symbol, true, true);
}

static inline void *symbol_own(struct symbol *symbol) {
    void *own = atomic_load_explicit(&symbol->own, memory_order_relaxed);
    return own ? own : symbol_resolve(symbol, false, true);
}

#endif
