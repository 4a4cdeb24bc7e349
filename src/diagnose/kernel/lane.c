#include "diagnose/kernel/lane.h"

#include <cure/cuda/types.h>

/* No memory is mapped in smaller pieces than the first, and the GPU's is in those of the second. */
enum { SMALLEST_PAGE = 4096, GPU_PAGE = 2 << 20 };

enum verdict {
    ADDRESS_GOOD,
    ADDRESS_UNEXPLAINED, /* no memory is known there, but cure does not see all */
    ADDRESS_OUTSIDE,     /* of what it was computed from, though perhaps in the same page */
    ADDRESS_BAD,
};

static enum verdict judge_global(uint64_t address, const struct launched *launched,
                                 const struct pointer *origin) {
    enum pointer_state state =
        launched ? pointer_inspect(launched->facts, launched->candidate, address, true, 0).state
                 : pointer_state_of_value(address);
    if (state != POINTER_UNKNOWN)
        return state > POINTER_MISALIGNED ? ADDRESS_BAD : ADDRESS_GOOD;
    if (origin->state > POINTER_MISALIGNED)
        return ADDRESS_BAD;
    if (!origin->allocation || address - origin->start < origin->size)
        return ADDRESS_UNEXPLAINED;
    bool is_near = address - (origin->start - GPU_PAGE) < origin->size + 2 * (uint64_t)GPU_PAGE;
    return is_near ? ADDRESS_OUTSIDE : ADDRESS_BAD;
}

static enum verdict judge(const struct warp_group *group, uint64_t address, int status,
                          const struct launched *launched, const struct pointer *origin) {
    const struct dump_access *access = &group->access;
    uint32_t shared_size = group->grid ? group->grid->shared_size : 0;
    if (status == cudaErrorMisalignedAddress)
        return access->size && address % access->size ? ADDRESS_BAD : ADDRESS_GOOD;
    if (access->space == SPACE_SHARED && shared_size > 0 && !group->grid->has_clusters)
        return address + access->size > shared_size ? ADDRESS_BAD : ADDRESS_GOOD;
    if (access->space == SPACE_SHARED || access->space == SPACE_LOCAL ||
        group->exception == DUMP_WARP_OUT_OF_RANGE_ADDRESS)
        return ADDRESS_UNEXPLAINED;
    return judge_global(address, launched, origin);
}

const struct lane_address *lane_find_bad(const struct warp_group *group, int status,
                                         const struct launched *launched,
                                         const struct pointer *origin) {
    const GArray *lanes = group->access.lanes;
    bool is_paged = group->access.space != SPACE_SHARED && group->access.space != SPACE_LOCAL &&
                    group->exception != DUMP_WARP_OUT_OF_RANGE_ADDRESS;
    uint64_t unit = is_paged ? SMALLEST_PAGE : 1;
    const struct lane_address *worst = NULL;
    enum verdict worst_verdict = ADDRESS_GOOD;
    bool stand_together = true;
    for (guint i = 0; lanes && i < lanes->len; i++) {
        const struct lane_address *lane = &g_array_index(lanes, struct lane_address, i);
        enum verdict verdict = judge(group, lane->address, status, launched, origin);
        if (worst && verdict != ADDRESS_GOOD)
            stand_together &= lane->address / unit == worst->address / unit;
        bool says_more = worst && verdict == ADDRESS_BAD && lane->wrapped && !worst->wrapped;
        if (verdict > worst_verdict || says_more) {
            worst = lane;
            worst_verdict = verdict;
        }
    }
    /* One of the lanes has faulted, so if all that can have are alike, each has. */
    bool is_proved =
        worst_verdict > ADDRESS_UNEXPLAINED || (stand_together && group->access.lanes_complete);
    return is_proved ? worst : NULL;
}
