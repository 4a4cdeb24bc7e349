/* The process's memory, as the kernel lists it. */
#ifndef CURE_RECORDER_CORE_MAPS_H
#define CURE_RECORDER_CORE_MAPS_H

#include <stdbool.h>
#include <stdint.h>

struct mapping {
    uint64_t start, end;
    uint64_t offset, inode; /* of its file */
    bool readable;
    const char *name; /* a file's path, "[stack]", "[heap]" or "" */
};

/* Calls `visit` with each mapping, in order of address, until it returns true. */
void maps_search(bool (*visit)(const struct mapping *mapping, void *data), void *data);

#endif
