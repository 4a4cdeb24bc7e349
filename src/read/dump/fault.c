#include "read/dump/fault.h"

#include <string.h>

#include "read/code/stack.h"

G_STATIC_ASSERT((int)ORIGIN_MOST_TERMS <= (int)ACCESS_MOST_CANDIDATES);

/* No further warp is tried once a group has used this part of the budget. */
enum { GROUP_SHARE = 32 };

static bool is_unmapped(uint32_t exception) {
    return exception == DUMP_WARP_ILLEGAL_ADDRESS || exception == DUMP_WARP_MMU_FAULT ||
           exception == DUMP_DEVICE_ILLEGAL_ADDRESS;
}

/* A copy has two addresses, and only these exceptions must come from the global one. A wild generic
 * address that lands in the window of local memory can be reported as an illegal instruction. */
static bool is_bad_access(uint32_t exception, const struct memory_operands *memory) {
    if (is_unmapped(exception) || exception == DUMP_WARP_INVALID_ADDRESS_SPACE)
        return true;
    if (exception == DUMP_WARP_ILLEGAL_INSTRUCTION)
        return memory->space == SPACE_GENERIC;
    return !memory->to_shared && (exception == DUMP_WARP_OUT_OF_RANGE_ADDRESS ||
                                  exception == DUMP_WARP_MISALIGNED_ADDRESS ||
                                  exception == DUMP_CLUSTER_OUT_OF_RANGE_ADDRESS ||
                                  exception == DUMP_CLUSTER_BLOCK_NOT_PRESENT);
}

static bool is_stack_exception(uint32_t exception) {
    enum { CHECKED_STACK_OVERFLOW = 2 }; /* what driver 580 reports for code built with -G */
    return exception == CHECKED_STACK_OVERFLOW || exception == DUMP_WARP_HARDWARE_STACK_OVERFLOW ||
           exception == DUMP_WARP_API_STACK_ERROR || exception == DUMP_WARP_USER_STACK_OVERFLOW;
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

void fault_find_access(struct warp_group *group, modules *loaded) {
    group->stack_overflow = is_stack_exception(group->exception);
    struct code_place place;
    if (!group->pc_is_exact || !modules_find_place(loaded, group->pc, &place))
        return;
    const struct instruction *access = &place.site.code->instructions[place.site.index];
    if (access->operation != OP_MEMORY || !is_bad_access(group->exception, &access->memory))
        return;

    group->access.kind = access->memory.kind;
    group->access.space = access->memory.space;
    group->access.size = access->memory.size;
    group->stack_overflow =
        group->exception == DUMP_WARP_OUT_OF_RANGE_ADDRESS && stack_is_frame_store(&place.site);
    struct address_source source;
    if (address_find_source(&place.site, &source)) {
        set_origin(group, &source.terms);
        group->access.narrow_offset = source.narrow_offset;
    }
}

/* What the threads of one warp did. */
struct warp_access {
    GArray *lanes;
    unsigned involved; /* how many may have made the access */
    unsigned agreeing; /* and how many of those have the origin of the first */
    uint32_t origin;
};

static void add_thread(const struct warp_group *group, const struct stopped_thread *thread,
                       const struct thread_access *made, struct warp_access *found) {
    const struct parameter_term *origin = choose_origin(group, &made->terms);
    if (found->involved++ == 0 && origin)
        found->origin = origin->offset;
    found->agreeing += origin && origin->offset == found->origin;
    if (made->verdict != THREAD_PROVED)
        return;
    struct lane_address lane = {.address = made->address,
                                .wrapped = made->wrapped,
                                .unwrapped = made->wrapped ? made->unwrapped : 0};
    memcpy(lane.block, thread->inputs.block, sizeof lane.block);
    memcpy(lane.thread, thread->inputs.thread, sizeof lane.thread);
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
        if (made.verdict != THREAD_ABSENT)
            add_thread(group, thread, &made, found);
    }
    return found->involved > 0;
}

/* The indices of a warp and the values of the parameters can rule out all origins but one. */
static void narrow_origin(struct dump_access *access, const struct warp_access *found) {
    if (access->has_origin || found->agreeing != found->involved)
        return;
    access->has_origin = true;
    access->origin = found->origin;
    access->candidate_count = 0;
}

void fault_find_lanes(struct warp_group *group, modules *loaded, const GArray *warps) {
    struct dump_access *access = &group->access;
    struct code_place place;
    /* In a cluster, a shared address also says which block it belongs to. */
    if (access->kind == ACCESS_UNKNOWN || !group->grid ||
        (access->space == SPACE_SHARED && group->grid->has_clusters) ||
        !modules_find_place(loaded, group->pc, &place))
        return;
    place.site.faulted = true;

    const int64_t *budget = place.site.code->budget;
    int64_t enough = *budget - *budget / GROUP_SHARE;
    struct warp_access shown = {0}; /* the first warp that has lanes, or else the first of all */
    for (unsigned i = 0; i < warps->len && !access->lanes && *budget > enough; i++) {
        g_autoptr(GArray) lanes = g_array_new(false, false, sizeof(struct lane_address));
        struct warp_access found = {.lanes = lanes};
        if (!examine_warp(group, &place, &g_array_index(warps, struct warp_place, i), &found))
            continue;
        if (i == 0 || lanes->len > 0)
            shown = found;
        access->lanes_complete = lanes->len == found.involved;
        access->lanes = lanes->len > 0 ? g_steal_pointer(&lanes) : NULL;
    }
    if (shown.involved > 0)
        narrow_origin(access, &shown);
}
