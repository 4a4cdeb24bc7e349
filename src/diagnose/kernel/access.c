#include "diagnose/kernel/access.h"

#include <inttypes.h>

#include <cure/cuda/types.h>

#include "diagnose/kernel/lane.h"
#include "diagnose/words.h"

/* Memory that is further than this from an address says nothing about it. */
#define NEAR ((uint64_t)4 << 30)

static const struct {
    const char *name, *noun, *verb, *preposition;
} kinds[] = {
    [ACCESS_LOAD] = {"load", "load", "read", "from"},
    [ACCESS_STORE] = {"store", "store", "wrote", "to"},
    [ACCESS_ATOMIC] = {"atomic", "atomic operation", "wrote", "to"},
};

static const char *const spaces[] = {[SPACE_GLOBAL] = "global",
                                     [SPACE_SHARED] = "shared",
                                     [SPACE_LOCAL] = "local",
                                     [SPACE_GENERIC] = "generic"};

static bool is_global(const struct warp_group *group) {
    return (group->access.space == SPACE_GLOBAL || group->access.space == SPACE_GENERIC) &&
           group->exception != DUMP_WARP_OUT_OF_RANGE_ADDRESS;
}

struct bad_access access_examine(const struct warp_group *group, int status,
                                 const struct launched *launched) {
    struct bad_access bad = {group, status, launched};
    if (group->access.kind == ACCESS_UNKNOWN)
        return bad;
    bad.origin = launched ? arguments_find_origin(launched, &group->access) : NULL;
    if (bad.origin)
        bad.base = pointer_inspect(launched->facts, launched->candidate, bad.origin->bits, true, 0);
    bad.lane = lane_find_bad(group, status, launched, &bad.base);
    if (!bad.lane || !is_global(group))
        return bad;
    uint64_t address = bad.lane->address;
    bad.target = launched ? pointer_inspect(launched->facts, launched->candidate, address, true, 0)
                          : (struct pointer){pointer_state_of_value(address), address};
    return bad;
}

/* Wrapping below the start of an array is never meant. Wrapping within 32 bits may be, as in a
 * hash, unless the address would have been right without it. */
static bool has_overflowed(const struct bad_access *bad) {
    const struct pointer *base = &bad->base;
    return bad->lane && bad->lane->wrapped &&
           (bad->lane->unwrapped - base->start < base->size ||
            (bad->origin && bad->lane->address < base->address &&
             bad->lane->unwrapped > base->address));
}

static struct explanation explain_overflow(report *findings, const struct bad_access *bad,
                                           const char *action) {
    bool is_signed = bad->lane->address < bad->base.address;
    return (struct explanation){
        report_string(findings, "%s at a wrong address, since its offset passed 2^%d in 32 bits",
                      action, is_signed ? 31 : 32),
        CAUSE_INT32_OVERFLOW,
        "compute the offset in 64 bits, by widening the index before it is multiplied: "
        "`.to(tl.int64)` in Triton, `(int64_t)` in C++"};
}

static const char *name_of(report *findings, const struct bad_access *bad) {
    const char *memory = pointer_memory(findings, &bad->base);
    return bad->origin->name ? report_string(findings, "`%s`, %s", bad->origin->name, memory)
                             : memory;
}

static struct explanation explain_overrun(report *findings, const struct bad_access *bad,
                                          const char *action) {
    const struct pointer *base = &bad->base;
    /* Without an address, the memory itself must be known to have been there all along. The guard
     * unmaps none under a kernel that was launched before it was freed. */
    bool is_proved = bad->lane ? bad->lane->address - base->start >= base->size
                               : !bad->group->access.lanes_complete &&
                                     (base->allocation->live || base->allocation->guarded) &&
                                     (base->tensor || base->allocation->kind != MEMORY_MAPPED);
    if (!is_proved)
        return (struct explanation){0};
    const char *side = !bad->lane                         ? "outside"
                       : bad->lane->address < base->start ? "before the start of"
                                                          : "past the end of";
    bool may_overflow = !bad->lane && bad->group->access.narrow_offset && base->size > INT32_MAX;
    return (struct explanation){
        report_string(findings, "%s %s %s", action, side, name_of(findings, bad)),
        may_overflow ? NULL : CAUSE_OVERRUN,
        may_overflow ? "the offset is computed in 32 bits, which may be too few for this much "
                       "memory: widen the index before it is multiplied, and check its bounds"
        : pointer_is_tensor(base)
            ? "check the index and its mask against the tensor's shape and strides; if "
              "the kernel takes it to be contiguous, pass it with .contiguous()"
            : "check the index, and what it is computed from, against that size"};
}

static struct explanation explain_pointer(report *findings, const struct bad_access *bad,
                                          const struct pointer *pointer, const char *action) {
    static const char *const what[] = {
        [POINTER_OTHER_GPU] = "the memory of another GPU",
        [POINTER_HOST] = "host memory that the GPU cannot reach",
        [POINTER_NULL] = "through a null pointer",
        [POINTER_WILD] = "through a pointer that is no address",
    };
    bool was_freed = pointer->state == POINTER_FREED || pointer->state == POINTER_CACHED;
    bool is_stale = was_freed && bad->launched && bad->launched->candidate->run->replay;
    const char *memory = pointer_is_tensor(pointer) ? "a tensor" : "memory";
    if (pointer->state < POINTER_NULL)
        action =
            report_string(findings, "%s %s", action, kinds[bad->group->access.kind].preposition);
    return (struct explanation){
        is_stale
            ? report_string(findings, "a graph uses %s that was freed after its capture", memory)
        : was_freed ? report_string(findings, "%s %s that had been freed", action, memory)
                    : report_string(findings, "%s %s", action, what[pointer->state]),
        pointer_cause(pointer->state),
        is_stale ? "a graph keeps the addresses that it was captured with: copy new values into "
                   "the old memory, or capture the graph again"
                 : pointer_fix(pointer->state)};
}

static struct explanation explain_global(report *findings, const struct bad_access *bad,
                                         const char *action) {
    if (bad->base.state > POINTER_MISALIGNED || bad->base.state == POINTER_CACHED)
        return explain_pointer(findings, bad, &bad->base, action);
    if (has_overflowed(bad))
        return explain_overflow(findings, bad, action);
    if (bad->origin && bad->base.state == POINTER_LIVE && bad->base.allocation)
        return explain_overrun(findings, bad, action);
    /* An index that is far off can land anywhere, but hardly on null or on the graph's own tensor.
     */
    bool is_telling =
        bad->target.state == POINTER_NULL || bad->target.tensor || bad->group->access.from_memory;
    return !bad->origin && is_telling && bad->target.state > POINTER_MISALIGNED
               ? explain_pointer(findings, bad, &bad->target, action)
               : (struct explanation){0};
}

struct explanation access_explain(report *findings, const struct bad_access *bad, const char *who) {
    const struct dump_access *access = &bad->group->access;
    if (access->kind == ACCESS_UNKNOWN)
        return (struct explanation){0};
    const char *action = report_string(findings, "%s %s", who, kinds[access->kind].verb);
    if (bad->status == cudaErrorMisalignedAddress)
        return (struct explanation){
            report_string(findings, "%s %u bytes at an address that is not a multiple of %u",
                          action, access->size, access->size),
            CAUSE_MISALIGNED, pointer_fix(POINTER_MISALIGNED)};
    if (access->space == SPACE_SHARED && bad->group->exception == DUMP_WARP_OUT_OF_RANGE_ADDRESS)
        return (struct explanation){
            report_string(findings, "%s outside its block's shared memory", action), CAUSE_OVERRUN,
            "check the index; `extern __shared__` has only as many bytes as the launch's third "
            "parameter gives it"};
    return is_global(bad->group) && pointer_explains(POINTER_WILD, bad->status)
               ? explain_global(findings, bad, action)
               : (struct explanation){0};
}

static uint64_t distance(uint64_t address, uint64_t start, uint64_t size) {
    return address < start ? start - address : address - MIN(address, start + size);
}

static const char *position(report *findings, uint64_t address, const struct pointer *memory) {
    if (address - memory->start < memory->size)
        return report_string(findings, "%s into", words_size(findings, address - memory->start));
    return report_string(findings, "%s %s of",
                         words_size(findings, distance(address, memory->start, memory->size)),
                         address < memory->start ? "before the start" : "past the end");
}

/* Returns a pointer to the start of the live allocation that is nearest, if any is near. */
static struct pointer find_nearest(const struct launched *launched, uint64_t address) {
    struct pointer nearest = {POINTER_NONE};
    uint64_t least = NEAR;
    for (guint i = 0; i < launched->facts->allocations->len; i++) {
        const struct record_allocation *allocation =
            &g_array_index(launched->facts->allocations, struct record_allocation, i);
        uint64_t gap = distance(address, allocation->address, allocation->size);
        if (allocation->live && gap < least) {
            least = gap;
            nearest = (struct pointer){POINTER_LIVE, allocation->address, allocation,
                                       NULL,         allocation->address, allocation->size};
        }
    }
    return nearest;
}

/* Says where the lane's address lies, or returns NULL. */
static const char *locate(report *findings, const struct bad_access *bad) {
    const struct dump_grid *grid = bad->group->grid;
    uint64_t address = bad->lane->address;
    if (bad->group->access.space == SPACE_SHARED && grid && grid->shared_size &&
        address >= grid->shared_size)
        return report_string(findings, "%s past the end of the block's shared memory",
                             words_size(findings, address - grid->shared_size));
    if (bad->base.allocation)
        return report_string(findings, "%s that %s", position(findings, address, &bad->base),
                             pointer_is_tensor(&bad->base) ? "tensor" : "memory");
    if (bad->origin || !bad->launched || !is_global(bad->group))
        return NULL;

    const record *facts = bad->launched->facts;
    const char *target = pointer_describe(findings, facts, &bad->target, true);
    struct pointer nearest = find_nearest(bad->launched, address);
    if (target || !nearest.allocation)
        return target ? report_string(findings, "which is %s", target) : NULL;
    return report_string(findings, "%s the nearest memory, %s",
                         position(findings, address, &nearest),
                         pointer_describe(findings, facts, &nearest, true));
}

void access_describe(report *findings, struct finding *finding, const struct bad_access *bad,
                     const char *name_of_origin) {
    const struct dump_access *decoded = &bad->group->access;
    if (decoded->kind == ACCESS_UNKNOWN)
        return;
    struct access *access = report_alloc(findings, sizeof *access);
    *access = (struct access){
        kinds[decoded->kind].name, spaces[decoded->space], known(decoded->size),
        bad->lane ? report_string(findings, "0x%" PRIx64, bad->lane->address) : NULL,
        bad->origin ? known((int64_t)bad->origin->index) : (struct number){0}};
    finding->access = access;

    g_autoptr(GString) line = g_string_new(decoded->size == 8 ? "an" : "a");
    g_string_append_printf(line, " %u-byte %s", decoded->size, kinds[decoded->kind].noun);
    if (decoded->space == SPACE_SHARED || decoded->space == SPACE_LOCAL)
        g_string_append_printf(line, " in %s memory", access->space);
    const char *where = bad->lane ? locate(findings, bad) : NULL;
    if (name_of_origin)
        g_string_append_printf(line, " through %s%s", name_of_origin, bad->lane ? "," : "");
    if (bad->lane)
        g_string_append_printf(line, " at %s%s%s", access->address, where ? ", " : "",
                               where ? where : "");
    if (decoded->from_memory)
        g_string_append(line, "; the pointer was itself loaded from memory");
    report_say(findings, &finding->evidence, "%s", line->str);
    if (has_overflowed(bad) && bad->base.allocation)
        report_say(findings, &finding->evidence, "in 64 bits, the address would be %s it",
                   position(findings, bad->lane->unwrapped, &bad->base));
}
