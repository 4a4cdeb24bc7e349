/* The launches that were running on a device when it was dumped. */
#ifndef CURE_READ_DUMP_GRIDS_H
#define CURE_READ_DUMP_GRIDS_H

#include "read/dump/tables.h"

/* Appends a struct dump_grid to `owner` for each launch of the device in that row. Returns a table
 * from their ids to them. */
GHashTable *grids_read(const tables *all, const struct table *devices, size_t device,
                       GPtrArray *owner);

void grids_free_one(void *grid);

#endif
