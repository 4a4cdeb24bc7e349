#include "recorder/core/symbol.h"

#include <dlfcn.h>
#include <string.h>

#include "recorder/core/maps.h"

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

bool symbol_lies_in(const void *address, const char *library) {
    Dl_info found;
    return dladdr(address, &found) && found.dli_fname && strstr(found.dli_fname, library);
}

static bool is_ours(const void *address) {
    Dl_info found, ours;
    return dladdr(address, &found) && dladdr(is_ours, &ours) && found.dli_fbase == ours.dli_fbase;
}

/* Looks in a file that is loaded, and in the libraries that it needs. */
static void *find_through(const char *path, const char *name) {
    void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle)
        return NULL;
    void *address = real_dlsym()(handle, name);
    ((int (*)(void *))symbol_after_us("dlclose"))(handle);
    return address && !is_ours(address) ? address : NULL;
}

void *symbol_beside(const void *address, const char *name) {
    Dl_info found;
    void *function = dladdr(address, &found) ? find_through(found.dli_fname, name) : NULL;
    dlerror(); /* the program must not find ours */
    return function;
}

void *symbol_in_scope(const char *library, const char *name, const void *caller) {
    void *global = symbol_after_us(name);
    bool is_shim = global && !symbol_lies_in(global, library);
    void *own = is_shim ? NULL : symbol_beside(caller, name);
    dlerror(); /* the program must not find ours */
    return own ? own : global;
}

struct symbol_search {
    const char *library, *name;
    void *found;
};

static bool try_library(const struct mapping *mapping, void *data) {
    struct symbol_search *search = data;
    if (mapping->offset == 0 && strstr(mapping->name, search->library))
        search->found = find_through(mapping->name, search->name);
    return search->found != NULL;
}

void *symbol_anywhere(const char *library, const char *name, const void *caller) {
    struct symbol_search search = {library, name, symbol_in_scope(library, name, caller)};
    if (!search.found)
        maps_search(try_library, &search);
    dlerror();
    return search.found;
}
