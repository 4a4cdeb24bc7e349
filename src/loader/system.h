/* Where each operating system keeps a CUDA runtime, and how to look there. */
#ifndef CURE_LOADER_SYSTEM_H
#define CURE_LOADER_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>

enum { PATH_SIZE = 4096 };

/* Folders that may hold a runtime: those that `pattern` matches below each path in a variable. */
struct search_place {
    const char *variable; /* NULL for a pattern that starts at the root */
    const char *pattern;
};

/* The runtime's file names, newest first. Ends with NULL. */
extern const char *const cure__runtime_names[];

/* The places that the user chose, and then those that installers choose. Each ends with zeros. */
extern const struct search_place cure__chosen_places[], cure__usual_places[];

/* What separates the paths in a variable. */
extern const char cure__path_separator[];

/* Is called with one path after another, until it returns true. */
typedef bool visitor(const char *path, void *data);

/* Each returns whether the visitor ended the walk. */
bool cure__visit_held_runtimes(visitor *visit, void *data);
bool cure__visit_folders(const char *root, const char *pattern, visitor *visit, void *data);
bool cure__visit_own_runtimes(visitor *visit, void *data);

/* Returns the variable's value, or NULL if it is not set or the process must not trust it. */
const char *cure__variable(const char *name);

/* Makes a path absolute and free of links, in place. */
void cure__resolve_path(char path[PATH_SIZE]);

#endif
