/* Finding a shared library as glibc's dynamic loader does. */
#ifndef CURE_READ_BINARY_SEARCH_H
#define CURE_READ_BINARY_SEARCH_H

#include <glib.h>

#include "read/binary/binary.h"

/* How a file came to be in a process. From FOUND_RPATH on, in the order of search. */
enum found_by {
    FOUND_GIVEN, /* named by the user, by LD_PRELOAD or by a path */
    FOUND_RPATH,
    FOUND_LIBRARY_PATH,
    FOUND_RUNPATH,
    FOUND_NEARBY, /* in the same folder or Python environment, whose packages load it themselves */
    FOUND_SYSTEM, /* by /etc/ld.so.cache, or in a standard folder */
};

struct loaded {
    const struct binary *binary;
    const struct loaded *needed_by; /* NULL for what was given */
    enum found_by found_by;
    const struct binary *shadowed; /* its own copy, which LD_LIBRARY_PATH came before, or NULL */

    /* Set by link_map_finish(), or NULL. */
    struct loaded *opened_driver;    /* the one that its runtime would open */
    const struct loaded *incomplete; /* a library of CUDA from elsewhere, which lacks... */
    char *lacking;                   /* ...this symbol that the file needs */
};

/* Holds each file that it has read, once. */
typedef struct library_search library_search;

/* Searches by this process's LD_LIBRARY_PATH and this machine's cache. */
library_search *search_new(void);
void search_free(library_search *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(library_search, search_free)

/* As binary_read(), but the result belongs to the search. */
const struct binary *search_read(library_search *self, const char *path, GError **error);

/* Offers a library as FOUND_NEARBY. The first of each file name counts. */
void search_offer(library_search *self, const char *path);

/* Says that a process has loaded that library, so that no other of its name is found. */
void search_pin(library_search *self, const struct binary *library);

/* Finds what `user` means by `name`, or with no user what any program does. Returns false if there
 * is no such library, and then sets `error` if the loader would stop at a damaged one. */
bool search_find(library_search *self, const struct loaded *user, const char *name,
                 struct loaded *found, GError **error);

/* Returns the paths of that library's other versions where `user` would look. */
GPtrArray *search_other_versions(library_search *self, const struct loaded *user, const char *name);

#endif
