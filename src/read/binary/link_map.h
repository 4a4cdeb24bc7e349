/* The files that a process would load, worked out without starting it. */
#ifndef CURE_READ_BINARY_LINK_MAP_H
#define CURE_READ_BINARY_LINK_MAP_H

#include <glib.h>

#include "read/binary/search.h"

struct missing {
    char *name;
    const struct loaded *needed_by;
    bool on_demand;    /* opened when first used, not when the process starts */
    GError *damage;    /* why the file that was found is of no use, or NULL */
    GPtrArray *others; /* the paths of its other versions, after link_map_finish() */
};

typedef struct link_map {
    library_search *search;
    GPtrArray *files;   /* of struct loaded, in the order of loading */
    GPtrArray *missing; /* of struct missing */
    GHashTable *names;  /* of struct loaded, or NULL for a missing one */
} link_map;

/* The search must outlive the map. */
link_map *link_map_new(library_search *search);
void link_map_free(link_map *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(link_map, link_map_free)

/* Adds a file, what it needs, and the parts that cuDNN and NVRTC open later. Does nothing if a
 * library of that soname is there already. */
void link_map_add(link_map *self, const struct binary *file);

/* Sorts an array of struct binary into the likeliest order of loading, and adds each. */
void link_map_add_all(link_map *self, GPtrArray *libraries);

/* Reads what diagnosis needs beyond the order of loading. Call it once all files are added. */
void link_map_finish(link_map *self);

/* Returns the library that was loaded for that soname, or NULL. */
const struct loaded *link_map_find(const link_map *self, const char *soname);

#endif
