/* The memory access at which a group of warps faulted. All that is stated here is proved. */
#ifndef CURE_READ_DUMP_ACCESS_H
#define CURE_READ_DUMP_ACCESS_H

#include <stdbool.h>
#include <stdint.h>

#include <glib.h>

#include "read/code/space.h"

enum { ACCESS_MOST_CANDIDATES = 8 };

struct lane_address {
    uint32_t block[3], thread[3];
    uint64_t address;
    bool wrapped;       /* a 32-bit offset passed 2^31 or 2^32 on the way: proved from the values */
    uint64_t unwrapped; /* then, the address that wider arithmetic gives */
};

/* All zero when nothing is known. */
struct dump_access {
    enum access_kind kind;
    enum access_space space;
    unsigned size;

    /* The byte offset in the kernel's parameters of the one pointer that the address was computed
     * from on every path. Or else on every path that the warp in `lanes` can take, or without lanes
     * the group's first warp. */
    bool has_origin;
    uint32_t origin;
    /* Without an origin: the offsets of the 64-bit parameters that are added to the address,
     * unscaled, on every path. If just one of them is a pointer, it is the origin. */
    uint32_t candidates[ACCESS_MOST_CANDIDATES];
    unsigned candidate_count;
    /* The offset added to that pointer, or a part of it, was computed in signed 32 bits. This is
     * known from the code alone, also when the warp has ended. */
    bool narrow_offset;
    bool from_memory; /* the pointer was itself loaded from memory */

    /* Of struct lane_address, or NULL: every lane of one warp whose address is proved and which is
     * proved to have executed the instruction. The warp is the first with such lanes among the
     * group's first few. */
    GArray *lanes;
    bool lanes_complete; /* no lane that may have executed it is missing from `lanes` */
};

#endif
