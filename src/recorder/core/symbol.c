#include "recorder/core/symbol.h"

#include <dlfcn.h>

#ifdef __x86_64__
#define FIRST_GLIBC "GLIBC_2.2.5"
#else
#define FIRST_GLIBC "GLIBC_2.17"
#endif

EARLY static dlsym_function *real_dlsym(void) {
    static dlsym_function *volatile real; /* every thread stores the same value */
    if (!real)
        real = dlvsym(RTLD_NEXT, "dlsym", FIRST_GLIBC);
    return real;
}

EARLY void *symbol_after_us(const char *name) {
    void *volatile next = real_dlsym()(RTLD_NEXT, name); /* volatile, so that it is no jump */
    return next;
}

void *symbol_resolve(struct symbol *symbol, bool next, bool load) {
    struct hooked_library *library = symbol->library;
    if (library->resolved)
        return next ? symbol->next : symbol->own;

    void *other = symbol_after_us(symbol->name);
    if (!library->handle)
        library->handle = dlopen(library->file, RTLD_LAZY | (load && !other ? 0 : RTLD_NOLOAD));
    /* Until the library is loaded, one that stands in for it serves for both. */
    void *own = other;
    if (library->handle) {
        symbol->own = own = real_dlsym()(library->handle, symbol->name);
        symbol->next = other ? other : own;
    }
    dlerror(); /* the program must not find ours */
    return next && other ? other : own;
}
