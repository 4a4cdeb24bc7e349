#include "diagnose/kernel/arguments.h"

#include <inttypes.h>
#include <string.h>

#include <cure/cuda/types.h>

#include "diagnose/stack.h"
#include "diagnose/words.h"
#include "read/demangle.h"

/* The widest access of a thread, and so the most alignment that one needs. */
enum { WIDEST_ACCESS = 16 };

/* No system maps the first page, so an address there is null plus an offset. */
enum { NULL_PAGE = 4096 };

/* No system maps an address with more bits than this. */
enum { ADDRESS_BITS = 57 };

enum state { NO_POINTER, LIVE, UNKNOWN, MISALIGNED, OTHER_GPU, FREED, HOST, NULLISH, WILD };

static const struct {
    const char *name;
    const char *fix;
} states[] = {
    [LIVE] = {"live", NULL},
    [UNKNOWN] = {"unknown", NULL},
    [MISALIGNED] = {"misaligned", "align the pointer to the size of what is read or written "
                                  "through it: 4 bytes for a float, 16 for a float4"},
    [OTHER_GPU] = {"other-gpu", "launch on the GPU that holds the memory (cudaSetDevice), copy it "
                                "over, or call cudaDeviceEnablePeerAccess"},
    [FREED] = {"freed", "keep the memory until the last kernel that uses it has been launched"},
    [HOST] = {"host", "copy the data to memory from cudaMalloc, or allocate it with "
                      "cudaMallocManaged or cudaHostAlloc"},
    [NULLISH] = {"null", "check that the allocation behind the null pointer was made, and worked"},
    [WILD] = {"wild", "check that the pointer was initialised, and the offset added to it"},
};

struct pointer {
    enum state state;
    uint64_t address;
    const struct record_allocation *allocation;
    const struct record_mapping *mapping;
};

static bool was_freed(const struct record_allocation *allocation,
                      const struct candidate *candidate) {
    return !allocation->live && allocation->freed.after_launch < candidate->run->number;
}

static enum state state_of_valid(uint64_t address, int status) {
    return status == cudaErrorMisalignedAddress && address % WIDEST_ACCESS ? MISALIGNED : LIVE;
}

static enum state state_in(const record *facts, const struct record_allocation *allocation,
                           uint64_t address, const struct candidate *candidate, int status) {
    bool on_a_gpu = allocation->kind == MEMORY_DEVICE || allocation->kind == MEMORY_POOL;
    int device = candidate->run->device;
    /* A graph may allocate its own memory at each replay. */
    if (was_freed(allocation, candidate))
        return allocation->kind == MEMORY_POOL && candidate->run->replay ? UNKNOWN : FREED;
    if (on_a_gpu && !facts->process.reaches_peers && device >= 0 && allocation->device >= 0 &&
        allocation->device != device)
        return OTHER_GPU;
    return state_of_valid(address, status);
}

/* `type` is NULL for a kernel whose name does not give it; then only memory makes a pointer. */
static struct pointer inspect(const record *facts, const struct candidate *candidate,
                              const struct record_argument *argument, const char *type,
                              int status) {
    struct pointer pointer = {NO_POINTER};
    if (!argument->bytes || argument->size != sizeof pointer.address ||
        (type && !g_str_has_suffix(type, "*")))
        return pointer;

    memcpy(&pointer.address, argument->bytes, sizeof pointer.address);
    pointer.allocation = record_allocation_at(facts, pointer.address, candidate->run->number);
    pointer.mapping = record_mapping_at(facts, pointer.address);
    if (pointer.allocation)
        pointer.state = state_in(facts, pointer.allocation, pointer.address, candidate, status);
    else if (pointer.mapping && (type || pointer.address > UINT32_MAX))
        pointer.state = facts->process.reaches_host ? state_of_valid(pointer.address, status)
                        : facts->allocations_lost   ? UNKNOWN
                                                    : HOST;
    else if (type && pointer.address < NULL_PAGE)
        pointer.state = NULLISH;
    else if (type) /* the driver has memory of its own, such as the heap of a kernel's malloc() */
        pointer.state = pointer.address >> ADDRESS_BITS ? WILD : UNKNOWN;
    return pointer;
}

static bool is_bad_address(int status) {
    return status == cudaErrorIllegalAddress || status == cudaErrorInvalidAddressSpace;
}

static bool explains(enum state state, int status) {
    return state == MISALIGNED || (state > MISALIGNED && is_bad_address(status));
}

/* Returns the types of the arguments, or NULL. */
static char **types_of(const struct record_launch *launch) {
    g_auto(GStrv) types = launch->kernel ? demangle_parameters(launch->kernel) : NULL;
    return types && g_strv_length(types) == launch->argument_count ? g_steal_pointer(&types) : NULL;
}

bool arguments_explain(const record *facts, const struct candidate *candidate, int status) {
    const struct record_launch *launch = candidate->kernel;
    g_auto(GStrv) types = types_of(launch);
    for (size_t i = 0; i < launch->argument_count; i++) {
        enum state state =
            inspect(facts, candidate, &launch->arguments[i], types ? types[i] : NULL, status).state;
        /* Healthy kernels too get null for what is optional, and the end of an array. */
        if (state != NULLISH && state != WILD && explains(state, status))
            return true;
    }
    return false;
}

static const char *describe_allocation(report *findings, const record *facts,
                                       const struct pointer *pointer) {
    static const char *const kinds[] = {
#define X(name, key, words) words,
        MEMORY_KINDS(X)
#undef X
    };
    const struct record_allocation *allocation = pointer->allocation;
    uint64_t offset = pointer->address - allocation->address;
    g_autoptr(GString) text = g_string_new(NULL);
    if (offset > 0)
        g_string_append_printf(text, "%s into ", words_size(findings, offset));
    g_string_append_printf(text, "a %s%s %s", pointer->state == LIVE ? "live " : "",
                           allocation->size < 1024
                               ? report_string(findings, "%" PRIu64 "-byte", allocation->size)
                               : words_size(findings, allocation->size),
                           kinds[allocation->kind]);

    if (pointer->state == OTHER_GPU)
        g_string_append_printf(text, " on another GPU, number %d,", allocation->device);
    if (pointer->state != LIVE)
        g_string_append_printf(text, " made at %s",
                               stack_where(findings, facts, allocation->allocated.stack));
    if (pointer->state == FREED)
        g_string_append_printf(text, " and freed at %s",
                               stack_where(findings, facts, allocation->freed.stack));
    return report_copy(findings, text->str);
}

static const char *describe(report *findings, const record *facts, const struct pointer *pointer) {
    switch (pointer->state) {
    case NO_POINTER:
    case UNKNOWN:
        return NULL;
    case NULLISH:
        return pointer->address ? report_string(findings, "null plus %" PRIu64, pointer->address)
                                : "null";
    case HOST:
        return "host memory that the GPU cannot reach";
    case WILD:
        return report_string(findings, "0x%" PRIx64 ", which is no address", pointer->address);
    default:
        return pointer->allocation ? describe_allocation(findings, facts, pointer)
                                   : "host memory that this GPU can reach";
    }
}

static const char *value_of(report *findings, const struct record_argument *argument,
                            const char *type, bool is_pointer) {
    union {
        uint64_t u64;
        int64_t i64;
        int32_t i32;
        float f32;
        double f64;
    } value = {0};
    if (!argument->bytes || argument->size > sizeof value)
        return NULL;
    memcpy(&value, argument->bytes, argument->size);

    if (is_pointer || !type)
        return report_string(findings, "0x%" PRIx64, value.u64);
    if (strcmp(type, "float") == 0 || strcmp(type, "double") == 0)
        return report_string(findings, "%g", type[0] == 'f' ? value.f32 : value.f64);
    if (strcmp(type, "int") == 0 || g_str_has_prefix(type, "long"))
        return report_string(findings, "%" PRId64, type[0] == 'i' ? value.i32 : value.i64);
    return report_string(findings, g_str_has_prefix(type, "unsigned") ? "%" PRIu64 : "0x%" PRIx64,
                         value.u64);
}

void arguments_describe(report *findings, struct finding *finding, const record *facts,
                        const struct candidate *candidate) {
    const struct record_launch *launch = candidate->kernel;
    int status = (int)finding->value.value;
    g_auto(GStrv) types = types_of(launch);
    unsigned seen = 0; /* a bit for each state */
    for (size_t i = 0; i < launch->argument_count; i++) {
        const char *type = types ? types[i] : NULL;
        struct pointer pointer = inspect(facts, candidate, &launch->arguments[i], type, status);
        struct argument *argument = report_alloc(findings, sizeof *argument);
        *argument = (struct argument){
            .index = known((int64_t)i),
            .type = report_copy(findings, type),
            .value = value_of(findings, &launch->arguments[i], type, pointer.state != NO_POINTER),
            .state = states[pointer.state].name,
            .description = describe(findings, facts, &pointer),
            .at_fault = explains(pointer.state, status),
        };
        report_append(findings, &finding->arguments, argument);
        if (argument->at_fault && !(seen & 1U << pointer.state))
            report_append(findings, &finding->fixes, states[pointer.state].fix);
        seen |= 1U << pointer.state;
    }
    if (is_bad_address(status) && (seen & ~(1U << NO_POINTER)) == 1U << LIVE)
        report_say(findings, &finding->fixes,
                   "every pointer argument is a live allocation, so check the indices used %s",
                   finding->source ? "on this line" : "in the kernel");
}
