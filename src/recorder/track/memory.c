#include "recorder/track/memory.h"

#include "recorder/core/queue.h"
#include "recorder/core/store.h"
#include "recorder/stack/stack.h"
#include "recorder/track/stream.h"
#include "recorder/track/tensor.h"

PER_PROCESS static struct {
    struct map allocations;         /* slots of the live ones, plus 1, by address */
    struct queue recent, of_graphs; /* of freed ones */
    uint64_t allocation_count;
    bool has_variables;
} memory;

/* How many freed ones are kept: ordinary ones, and guarded ones that a graph may use. */
enum { RECENT_KEPT = 4096, GRAPH_KEPT = 16384 };

/* Tensors come and go too often for the exact time. */
static struct layout_moment now(const struct layout_allocation *allocation,
                                struct layout_stack stack) {
    return (struct layout_moment){
        recorder_time(allocation->is_tensor ? CLOCK_REALTIME_COARSE : CLOCK_REALTIME), tensor_clock,
        recorder.file->header.launches.count, stack};
}

static struct layout_allocation *slot_plus_one(uint64_t index) {
    return index ? &recorder.file->allocations[index - 1] : NULL;
}

static struct layout_allocation *live_at(uint64_t address) {
    return slot_plus_one(map_get(&memory.allocations, address));
}

static uint32_t *link_of(uint32_t slot) {
    return &slot_plus_one(slot)->next_freed;
}

static void release(struct layout_allocation *allocation, struct layout_stack stack) {
    uint32_t index = (uint32_t)(allocation - recorder.file->allocations) + 1;
    map_set(&memory.allocations, allocation->address, 0);
    allocation->freed = now(allocation, stack);
    atomic_signal_fence(memory_order_seq_cst);
    allocation->live = false;
    bool is_kept = allocation->guarded && tensor_graph_may_use(allocation->allocated.tensor_clock);
    queue_push(is_kept ? &memory.of_graphs : &memory.recent, index, link_of);
}

/* Returns a new slot, or that of an allocation that was freed long ago, or NULL. */
static struct layout_allocation *take_slot(void) {
    if (memory.recent.count >= RECENT_KEPT)
        return slot_plus_one(queue_pop(&memory.recent, link_of));
    if (memory.of_graphs.count >= GRAPH_KEPT)
        return slot_plus_one(queue_pop(&memory.of_graphs, link_of));
    struct layout_allocation *slot = STORE_NEXT_UNLESS_FULL(allocations);
    if (slot)
        STORE_COMMIT(allocations);
    return slot || memory.recent.count == 0 ? slot
                                            : slot_plus_one(queue_pop(&memory.recent, link_of));
}

static enum memory_kind kind_of(const struct call *call) {
    switch (call->function) {
    case ID_cuMemAllocManaged:
        return MEMORY_MANAGED;
    case ID_cuMemAllocHost_v2:
    case ID_cuMemHostAlloc:
    case ID_cuMemHostRegister_v2:
        return MEMORY_PINNED;
    case ID_cuMemAllocAsync:
    case ID_cuMemAllocFromPoolAsync:
        return MEMORY_POOL;
    case ID_cuMemMap:
        return MEMORY_MAPPED;
    case ID_cuModuleGetGlobal_v2:
    case ID_cuLibraryGetGlobal:
    case ID_cuLibraryGetManaged:
        return MEMORY_VARIABLE;
    case ID_cuIpcOpenMemHandle_v2:
    case ID_cuMemPoolImportPointer:
    case ID_cuExternalMemoryGetMappedBuffer:
        return MEMORY_IMPORTED;
    default:
        return MEMORY_DEVICE;
    }
}

uint64_t memory_requested(const struct call *call) {
    switch (call->function) {
    case ID_cuMemAllocPitch_v2:
        return call->arguments[2].number * call->arguments[3].number;
    case ID_cuMemAlloc_v2:
    case ID_cuMemAllocManaged:
    case ID_cuMemAllocAsync:
    case ID_cuMemAllocFromPoolAsync:
    case ID_cuMemCreate:
        return call->arguments[1].number;
    default:
        return 0;
    }
}

static void ask_pointer(CUpointer_attribute attribute, void *value, uint64_t address) {
    DRIVER(cuPointerGetAttributes, 1, &attribute, &value, address);
}

static uint64_t size_of(const struct call *call, enum memory_kind kind, uint64_t address) {
    const union word *in = call->arguments;
    size_t size = 0;
    if (call->function == ID_cuMemAllocPitch_v2)
        size = *(size_t *)in[1].pointer * in[3].number;
    else if (kind == MEMORY_VARIABLE)
        size = in[1].pointer ? *(size_t *)in[1].pointer : 1;
    else if (kind == MEMORY_IMPORTED)
        ask_pointer(CU_POINTER_ATTRIBUTE_RANGE_SIZE, &size, address);
    else
        size = in[1].number;
    return size;
}

static struct layout_allocation describe(const struct call *call) {
    const union word *in = call->arguments;
    struct layout_context context = stream_current_context();
    bool is_stored = call->kinds[0] == KIND_ADDRESS_OUT && in[0].pointer;
    struct layout_allocation allocation = {.address = is_stored ? *(uint64_t *)in[0].pointer
                                                                : in[0].number,
                                           .device = context.device,
                                           .kind = kind_of(call),
                                           .live = true};
    allocation.size = size_of(call, allocation.kind, allocation.address);
    allocation.owner = allocation.kind == MEMORY_VARIABLE ? in[2].number : context.number;

    /* These belong to no context, and their device need not be the current one. */
    if (allocation.kind == MEMORY_POOL || allocation.kind == MEMORY_MAPPED) {
        int device = -1;
        ask_pointer(CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, &device, allocation.address);
        allocation.device = device < 0 ? -1 : device;
        allocation.owner = 0;
    }
    return allocation;
}

/* Returns false if the program has only asked for the same variable again. */
static bool make_way_for(const struct layout_allocation *allocation) {
    uint64_t index = map_get(&memory.allocations, allocation->address);
    if (!index)
        return true;
    struct layout_allocation *earlier = slot_plus_one(index);
    if (earlier->kind == MEMORY_VARIABLE && earlier->owner == allocation->owner)
        return false;
    /* Another thread has freed it, and not yet said so. */
    release(earlier, (struct layout_stack){0});
    return true;
}

static void add(const struct layout_allocation *allocation) {
    struct layout_allocation *slot = take_slot();
    memory.allocation_count++;
    if (!slot) {
        recorder_omit(OMITTED_ALLOCATIONS);
        return;
    }
    if (memory.recent.count > 0) /* it is likely to be the next */
        __builtin_prefetch(slot_plus_one(memory.recent.first), 1);
    slot->number = 0;
    atomic_signal_fence(memory_order_seq_cst);
    *slot = *allocation;
    atomic_signal_fence(memory_order_seq_cst);
    slot->number = memory.allocation_count;
    map_set(&memory.allocations, slot->address, slot - recorder.file->allocations + 1);
}

/* Calls that seldom wait have had no stack captured. */
static struct layout_stack stack_of(const struct call *call) {
    return call->stack.native || call->stack.python ? call->stack : stack_capture(&call->entry);
}

void memory_allocated(struct call *call) {
    struct layout_allocation allocation = describe(call);
    if (allocation.address == 0)
        return;
    struct layout_stack stack = stack_of(call);
    recorder_lock();
    allocation.allocated = now(&allocation, stack);
    memory.has_variables |= allocation.kind == MEMORY_VARIABLE;
    if (make_way_for(&allocation))
        add(&allocation);
    recorder_unlock();
}

HOT uint64_t memory_add_guarded(struct layout_allocation allocation, struct layout_stack stack) {
    allocation.live = allocation.guarded = true;
    recorder_lock();
    tensor_clock++;
    allocation.allocated = now(&allocation, stack);
    add(&allocation);
    uint64_t number = memory.allocation_count;
    recorder_unlock();
    return number;
}

HOT void memory_free_guarded(uint64_t address, struct layout_stack stack) {
    recorder_lock();
    struct layout_allocation *allocation = live_at(address);
    if (allocation)
        release(allocation, stack);
    recorder_unlock();
}

void memory_will_free(struct call *call) {
    recorder_lock();
    call->number = memory.allocation_count;
    recorder_unlock();
}

void memory_freed(struct call *call) {
    uint64_t address = call->arguments[0].number;
    /* One call may unmap several mappings that lie in a row. */
    uint64_t end = address + (call->function == ID_cuMemUnmap ? call->arguments[1].number : 1);
    struct layout_stack stack = stack_of(call);
    recorder_lock();
    while (address < end) {
        struct layout_allocation *allocation = live_at(address);
        if (!allocation || allocation->number > call->number)
            break;
        address += allocation->size;
        release(allocation, stack);
    }
    recorder_unlock();
}

static void free_owned(uint64_t owner, const struct call *call) {
    for (uint32_t i = 0; i < layout_used(&recorder.file->header.allocations); i++) {
        struct layout_allocation *allocation = &recorder.file->allocations[i];
        if (allocation->live && allocation->owner == owner)
            release(allocation, call->stack);
    }
}

void memory_context_ended(struct call *call) {
    recorder_lock();
    if (call->number)
        free_owned(call->number, call);
    recorder_unlock();
}

void memory_code_unloaded(struct call *call) {
    recorder_lock();
    if (memory.has_variables && call->arguments[0].number)
        free_owned(call->arguments[0].number, call);
    recorder_unlock();
}

void memory_peers_enabled(__attribute__((unused)) struct call *call) {
    recorder.file->header.reaches_peers = true;
}

bool memory_copy_waited(const struct call *call) {
    unsigned type = 0;
    ask_pointer(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, &type, call->arguments[0].number);
    return type == 0;
}

const struct layout_allocation *memory_at(uint64_t address) {
    const struct layout_allocation *found = NULL;
    for (uint32_t i = 0; i < layout_used(&recorder.file->header.allocations); i++) {
        const struct layout_allocation *allocation = &recorder.file->allocations[i];
        if (address - allocation->address < allocation->size &&
            (!found || allocation->number > found->number))
            found = allocation;
    }
    return found;
}

const struct layout_allocation *memory_numbered(uint64_t number) {
    for (uint32_t i = 0; i < layout_used(&recorder.file->header.allocations); i++)
        if (recorder.file->allocations[i].number == number)
            return &recorder.file->allocations[i];
    return NULL;
}
