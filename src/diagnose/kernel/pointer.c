#include "diagnose/kernel/pointer.h"

#include <inttypes.h>

#include <cure/cuda/types.h>

#include "diagnose/stack.h"
#include "diagnose/words.h"
#include "finding/cause.h"

/* The widest access of a thread, and so the most alignment that one needs. */
enum { WIDEST_ACCESS = 16 };

/* No system maps the first page, so an address there is null plus an offset. */
enum { NULL_PAGE = 4096 };

/* No system maps an address with more bits than this. */
enum { ADDRESS_BITS = 57 };

/* PyTorch rounds a tensor up to 512 bytes, which shows in sizes below this. */
enum { ROUNDING_SHOWS = 1 << 20 };

#define KEEP_IT "keep the memory until the last kernel that uses it has been launched"

static const struct {
    const char *name, *cause, *fix;
} states[] = {
    [POINTER_LIVE] = {"live"},
    [POINTER_UNKNOWN] = {"unknown"},
    [POINTER_CACHED] = {"freed", CAUSE_USE_AFTER_FREE, KEEP_IT},
    [POINTER_MISALIGNED] = {"misaligned", CAUSE_MISALIGNED,
                            "align the pointer to the size of what is read or written through it: "
                            "4 bytes for a float, 16 for a float4"},
    [POINTER_OTHER_GPU] = {"other-gpu", CAUSE_OTHER_GPU,
                           "launch on the GPU that holds the memory (cudaSetDevice), copy it over, "
                           "or call cudaDeviceEnablePeerAccess"},
    [POINTER_FREED] = {"freed", CAUSE_USE_AFTER_FREE, KEEP_IT},
    [POINTER_HOST] = {"host", CAUSE_HOST_POINTER,
                      "copy the data to memory from cudaMalloc, or allocate it with "
                      "cudaMallocManaged or cudaHostAlloc"},
    [POINTER_NULL] = {"null", CAUSE_NULL_POINTER,
                      "check that the allocation behind the null pointer was made, and worked"},
    [POINTER_WILD] = {"wild", CAUSE_WILD_POINTER,
                      "check that the pointer was initialised, and the offset added to it"},
};

const char *pointer_state_name(enum pointer_state state) {
    return states[state].name;
}

const char *pointer_cause(enum pointer_state state) {
    return states[state].cause;
}

const char *pointer_fix(enum pointer_state state) {
    return states[state].fix;
}

static bool was_freed(const struct record_allocation *allocation,
                      const struct candidate *candidate) {
    return !allocation->live && allocation->freed.after_launch < candidate->run->number;
}

static enum pointer_state state_of_valid(uint64_t address, int status) {
    return status == cudaErrorMisalignedAddress && address % WIDEST_ACCESS ? POINTER_MISALIGNED
                                                                           : POINTER_LIVE;
}

static enum pointer_state state_in(const record *facts, const struct pointer *pointer,
                                   const struct candidate *candidate, int status) {
    const struct record_allocation *allocation = pointer->allocation;
    bool on_a_gpu = allocation->kind == MEMORY_DEVICE || allocation->kind == MEMORY_POOL;
    int device = candidate->run->device;
    /* A graph may allocate its own memory at each replay. Of guarded memory, that is known. */
    bool may_be_renewed = allocation->kind == MEMORY_POOL && candidate->run->replay;
    if (was_freed(allocation, candidate) && !allocation->of_graph)
        return may_be_renewed && !allocation->guarded ? POINTER_UNKNOWN : POINTER_FREED;
    if (on_a_gpu && !facts->process.reaches_peers && device >= 0 && allocation->device >= 0 &&
        allocation->device != device)
        return POINTER_OTHER_GPU;
    enum pointer_state state = state_of_valid(pointer->address, status);
    /* A graph keeps using the tensors that were freed during its capture, as it should. */
    bool is_cached =
        pointer->tensor && !record_tensor_lives(pointer->tensor, candidate->kernel->tensor_clock);
    return state == POINTER_LIVE && is_cached ? POINTER_CACHED : state;
}

/* Within a capture, one guarded allocation can follow another at the same address. */
static const struct record_allocation *find_captured(const record *facts, uint64_t address,
                                                     uint64_t clock) {
    for (guint i = facts->allocations->len; i-- > 0;) {
        const struct record_allocation *allocation =
            &g_array_index(facts->allocations, struct record_allocation, i);
        if (allocation->allocated.tensor_clock <= clock &&
            address - allocation->address < allocation->size)
            return allocation;
    }
    return NULL;
}

/* A kernel in a graph was given the tensor that had the address at the capture. */
static void find_memory(const record *facts, const struct candidate *candidate,
                        struct pointer *pointer) {
    const struct record_launch *kernel = candidate->kernel;
    const struct record_tensor *tensor =
        record_tensor_at(facts, pointer->address, kernel->tensor_clock);
    const struct record_allocation *allocation =
        record_allocation_at(facts, pointer->address, candidate->run->number);
    /* Pages of an expandable segment come and go under a graph's pool, and keep their address. */
    if (tensor && candidate->run->replay && allocation && allocation->kind != MEMORY_MAPPED)
        allocation = record_allocation_at(facts, pointer->address, kernel->number + 1);
    if (allocation && allocation->of_graph)
        allocation = find_captured(facts, pointer->address, kernel->tensor_clock);
    if (!allocation)
        return;
    pointer->allocation = allocation;
    pointer->tensor = tensor && allocation->allocated.tensor_clock < tensor->made ? tensor : NULL;
    pointer->start = pointer->tensor ? tensor->address : allocation->address;
    pointer->size = pointer->tensor ? tensor->size : allocation->size;
}

enum pointer_state pointer_state_of_value(uint64_t address) {
    /* The driver has memory of its own, such as the heap of a kernel's malloc(). */
    return address < NULL_PAGE       ? POINTER_NULL
           : address >> ADDRESS_BITS ? POINTER_WILD
                                     : POINTER_UNKNOWN;
}

struct pointer pointer_inspect(const record *facts, const struct candidate *candidate,
                               uint64_t address, bool is_pointer, int status) {
    struct pointer pointer = {POINTER_NONE, address};
    find_memory(facts, candidate, &pointer);
    if (pointer.allocation)
        pointer.state = state_in(facts, &pointer, candidate, status);
    else if (record_mapping_at(facts, address) && (is_pointer || address > UINT32_MAX))
        pointer.state = facts->process.reaches_host ? state_of_valid(address, status)
                        : facts->allocations_lost   ? POINTER_UNKNOWN
                                                    : POINTER_HOST;
    else if (is_pointer)
        pointer.state = pointer_state_of_value(address);
    return pointer;
}

bool pointer_explains(enum pointer_state state, int status) {
    bool is_bad_address =
        status == cudaErrorIllegalAddress || status == cudaErrorInvalidAddressSpace;
    return state == POINTER_MISALIGNED || (state > POINTER_MISALIGNED && is_bad_address);
}

static const char *memory_words(report *findings, const struct pointer *pointer,
                                const char *state) {
    static const char *const kinds[] = {
#define X(name, key, words) words,
        MEMORY_KINDS(X)
#undef X
    };
    const char *size = words_size(findings, pointer->size);
    if (pointer->allocation->guarded)
        return report_string(findings, "%s of %s",
                             pointer_is_tensor(pointer) ? "a tensor" : "an allocation",
                             words_bytes(findings, pointer->size));
    if (pointer->tensor)
        return report_string(findings, "a tensor of %s%s",
                             pointer->size < ROUNDING_SHOWS ? "at most " : "", size);
    return report_string(
        findings, "a %s%s %s", state,
        pointer->size < 1024 ? report_string(findings, "%" PRIu64 "-byte", pointer->size) : size,
        kinds[pointer->allocation->kind]);
}

const char *pointer_memory(report *findings, const struct pointer *pointer) {
    return memory_words(findings, pointer, "");
}

static const char *describe_memory(report *findings, const record *facts,
                                   const struct pointer *pointer, bool in_full) {
    const struct record_allocation *allocation = pointer->allocation;
    const struct record_tensor *tensor = pointer->tensor;
    bool is_live = pointer->state == POINTER_LIVE;
    g_autoptr(GString) text = g_string_new(NULL);
    if (pointer->address > pointer->start)
        g_string_append_printf(text, "%s into ",
                               words_size(findings, pointer->address - pointer->start));
    g_string_append(text, memory_words(findings, pointer, is_live ? "live " : ""));

    if (pointer->state == POINTER_OTHER_GPU)
        g_string_append_printf(text, " on another GPU, number %d,", allocation->device);
    record_stack_id made = tensor ? tensor->made_at : allocation->allocated.stack;
    record_stack_id freed = tensor && tensor->freed ? tensor->freed_at : allocation->freed.stack;
    if (!is_live || in_full)
        g_string_append_printf(text, " made at %s", stack_where(findings, facts, made));
    if (pointer->state == POINTER_FREED || pointer->state == POINTER_CACHED)
        g_string_append_printf(text, " and freed at %s", stack_where(findings, facts, freed));
    return report_copy(findings, text->str);
}

const char *pointer_describe(report *findings, const record *facts, const struct pointer *pointer,
                             bool in_full) {
    switch (pointer->state) {
    case POINTER_NONE:
    case POINTER_UNKNOWN:
        return NULL;
    case POINTER_NULL:
        return pointer->address ? report_string(findings, "null plus %" PRIu64, pointer->address)
                                : "null";
    case POINTER_HOST:
        return "host memory that the GPU cannot reach";
    case POINTER_WILD:
        return report_string(findings, "0x%" PRIx64 ", which is no address", pointer->address);
    default:
        return pointer->allocation ? describe_memory(findings, facts, pointer, in_full)
                                   : "host memory that this GPU can reach";
    }
}
