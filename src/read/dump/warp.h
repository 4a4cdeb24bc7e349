/* The threads of one warp of a dump, with their registers. */
#ifndef CURE_READ_DUMP_WARP_H
#define CURE_READ_DUMP_WARP_H

#include "read/dump/dump.h"
#include "read/dump/modules.h"

/* Where the tables have a warp. */
struct warp_place {
    struct dump_warp position;
    const tables *tables;
    struct table warps;
    size_t row;
};

/* Fills in the registers of the lane in that row of the warp's lanes, and the uniform ones. */
void warp_read_registers(const struct warp_place *warp, size_t lane_row,
                         struct stopped_thread *thread);

/* Returns a struct stopped_thread for each thread that the warp started with, or NULL if its lanes
 * do not fit the grid. `code` is what their places are counted in. */
GArray *warp_read_threads(const struct warp_place *warp, const struct dump_grid *grid,
                          const struct code_place *code);

#endif
