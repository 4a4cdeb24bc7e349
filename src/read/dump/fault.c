#include "read/dump/fault.h"

#include <string.h>

#include "read/code/stack.h"

G_STATIC_ASSERT((int)ORIGIN_MOST_TERMS <= (int)ACCESS_MOST_CANDIDATES);

static bool is_unmapped(uint32_t exception) {
    return exception == DUMP_WARP_ILLEGAL_ADDRESS || exception == DUMP_WARP_MMU_FAULT ||
           exception == DUMP_DEVICE_ILLEGAL_ADDRESS;
}

/* A copy has two addresses, and only the global one can be unmapped. A wild generic address that
 * lands in the window of local memory can be reported as an illegal instruction. */
static bool is_bad_access(uint32_t exception, const struct memory_operands *memory) {
    if (memory->to_shared)
        return is_unmapped(exception);
    if (exception == DUMP_WARP_ILLEGAL_INSTRUCTION)
        return memory->space == SPACE_GENERIC;
    return is_unmapped(exception) || exception == DUMP_WARP_OUT_OF_RANGE_ADDRESS ||
           exception == DUMP_WARP_MISALIGNED_ADDRESS ||
           exception == DUMP_WARP_INVALID_ADDRESS_SPACE ||
           exception == DUMP_CLUSTER_OUT_OF_RANGE_ADDRESS ||
           exception == DUMP_CLUSTER_BLOCK_NOT_PRESENT;
}

static bool is_stack_exception(uint32_t exception) {
    return exception == DUMP_WARP_HARDWARE_STACK_OVERFLOW ||
           exception == DUMP_WARP_API_STACK_ERROR || exception == DUMP_WARP_USER_STACK_OVERFLOW;
}

static bool overflows_stack(uint32_t exception, const struct access_site *site) {
    return (exception == DUMP_WARP_OUT_OF_RANGE_ADDRESS && stack_is_frame_store(site)) ||
           (exception == DUMP_TRAP && stack_is_limit_trap(site));
}

static const struct parameter_term *choose_origin(const struct warp_group *group,
                                                  const struct address_terms *terms) {
    return origin_choose(terms, group->grid ? group->grid->parameters : NULL, group->pc);
}

static void set_origin(struct warp_group *group, const struct address_terms *terms) {
    struct dump_access *access = &group->access;
    const struct parameter_term *chosen = choose_origin(group, terms);
    access->has_origin = chosen != NULL;
    access->origin = chosen ? chosen->offset : 0;
    access->from_memory = origin_is_loaded(terms);
    for (unsigned i = 0; i < terms->count && !chosen; i++)
        if (terms->parameters[i].always)
            access->candidates[access->candidate_count++] = terms->parameters[i].offset;
}

/* What the threads of one warp did. */
struct warp_access {
    GArray *lanes;
    bool complete;
    bool same_origin; /* every lane in `lanes` has this one */
    uint32_t origin;
};

static void add_lane(const struct warp_group *group, const struct stopped_thread *thread,
                     const struct thread_access *made, struct warp_access *found) {
    struct lane_address lane = {.address = made->address,
                                .wrapped = made->wrapped,
                                .unwrapped = made->wrapped ? made->unwrapped : 0};
    memcpy(lane.block, thread->inputs.block, sizeof lane.block);
    memcpy(lane.thread, thread->inputs.thread, sizeof lane.thread);
    const struct parameter_term *origin = choose_origin(group, &made->terms);
    found->same_origin &= origin && (found->lanes->len == 0 || origin->offset == found->origin);
    found->origin = origin ? origin->offset : 0;
    g_array_append_val(found->lanes, lane);
}

/* Returns false if the warp shows nothing. One thread that contradicts the code discredits all. */
static bool examine_warp(const struct warp_group *group, const struct code_place *place,
                         const struct warp_place *warp, struct warp_access *found) {
    g_autoptr(GArray) threads = warp_read_threads(warp, group->grid, place);
    for (unsigned i = 0; threads && i < threads->len; i++) {
        const struct stopped_thread *thread = &g_array_index(threads, struct stopped_thread, i);
        struct thread_access made = address_find(&place->site, thread);
        if (made.verdict == THREAD_CONTRADICTED)
            return false;
        if (made.verdict == THREAD_PROVED)
            add_lane(group, thread, &made, found);
        found->complete &= made.verdict != THREAD_UNKNOWN;
    }
    return found->lanes->len > 0;
}

static void set_lanes(struct warp_group *group, const struct code_place *place,
                      const GArray *warps) {
    struct dump_access *access = &group->access;
    for (unsigned i = 0; i < warps->len && !access->lanes; i++) {
        g_autoptr(GArray) lanes = g_array_new(false, false, sizeof(struct lane_address));
        struct warp_access found = {lanes, .complete = true, .same_origin = true};
        if (!examine_warp(group, place, &g_array_index(warps, struct warp_place, i), &found))
            continue;
        access->lanes = g_steal_pointer(&lanes);
        access->lanes_complete = found.complete;
        if (!access->has_origin && found.complete && found.same_origin) {
            access->has_origin = true;
            access->origin = found.origin;
            access->candidate_count = 0;
        }
    }
}

static void follow_address(struct warp_group *group, struct code_place *place,
                           const GArray *warps) {
    struct address_source source;
    place->site.faulted = true;
    if (address_find_source(&place->site, &source)) {
        set_origin(group, &source.terms);
        group->access.narrow_offset = source.narrow_offset;
    }
    /* In a cluster, a shared address also says which block it belongs to. */
    if (group->grid && !(group->access.space == SPACE_SHARED && group->grid->has_clusters))
        set_lanes(group, place, warps);
}

void fault_explain(struct warp_group *group, modules *loaded, const GArray *warps) {
    group->stack_overflow = is_stack_exception(group->exception);
    struct code_place place;
    if (!group->pc_is_exact || !modules_find_place(loaded, group->pc, &place))
        return;

    group->stack_overflow |= overflows_stack(group->exception, &place.site);
    const struct instruction *access = &place.site.code->instructions[place.site.index];
    if (access->operation != OP_MEMORY || !is_bad_access(group->exception, &access->memory))
        return;
    group->access.kind = access->memory.kind;
    group->access.space = access->memory.space;
    group->access.size = access->memory.size;
    follow_address(group, &place, warps);
}
