#include "recorder/track/tensor.h"

#include "recorder/core/queue.h"
#include "recorder/core/store.h"

/* How many freed tensors are kept: ordinary ones, and those that lived while a graph was made. */
enum { RECENT_KEPT = 8192, GRAPH_KEPT = 16384 };

PER_PROCESS uint64_t tensor_clock;

PER_PROCESS static struct {
    struct map live;                /* their slots, by address */
    struct queue recent, of_graphs; /* of freed ones */
    uint64_t last_capture;          /* on the tensor clock */
} tensors;

static struct layout_tensor *tensor_in(uint32_t slot) {
    return &recorder.file->tensors[slot - 1];
}

static uint32_t *link_of(uint32_t slot) {
    return &tensor_in(slot)->next_freed;
}

static uint32_t forget_oldest(struct queue *queue) {
    uint32_t slot = queue_pop(queue, link_of);
    const struct layout_tensor *oldest = tensor_in(slot);
    _Atomic uint64_t *forgotten = &recorder.file->header.tensors_forgotten;
    if (oldest->freed > atomic_load_explicit(forgotten, memory_order_relaxed))
        atomic_store_explicit(forgotten, oldest->freed, memory_order_relaxed);
    if (queue->count > 0)
        __builtin_prefetch(tensor_in(queue->first), 1);
    return slot;
}

/* Returns a slot, or 0. Only a new tensor takes the place of a freed one, so a program that frees
 * all its tensors as it dies loses none. */
static uint32_t take_slot(void) {
    if (tensors.recent.count >= RECENT_KEPT)
        return forget_oldest(&tensors.recent);
    if (tensors.of_graphs.count >= GRAPH_KEPT)
        return forget_oldest(&tensors.of_graphs);
    if (STORE_NEXT_UNLESS_FULL(tensors)) {
        STORE_COMMIT(tensors);
        return (uint32_t)recorder.file->header.tensors.count;
    }
    return tensors.recent.count > 0 ? forget_oldest(&tensors.recent) : 0;
}

static void release(uint64_t address, struct layout_stack stack) {
    uint32_t slot = (uint32_t)map_get(&tensors.live, address);
    if (!slot)
        return;
    struct layout_tensor *tensor = tensor_in(slot);
    map_set(&tensors.live, address, 0);
    tensor->freed_at = stack;
    atomic_signal_fence(memory_order_seq_cst);
    tensor->freed = ++tensor_clock;
    queue_push(tensor_graph_may_use(tensor->made) ? &tensors.of_graphs : &tensors.recent, slot,
               link_of);
}

HOT void tensor_made(uint64_t address, uint64_t size, int device, struct layout_stack stack) {
    recorder_lock();
    release(address, (struct layout_stack){0}); /* if its free was not seen */
    uint32_t slot = take_slot();
    if (slot) {
        struct layout_tensor *tensor = tensor_in(slot);
        tensor->made = 0;
        atomic_signal_fence(memory_order_seq_cst);
        *tensor = (struct layout_tensor){
            .address = address, .size = size, .device = device, .made_at = stack};
        atomic_signal_fence(memory_order_seq_cst);
        tensor->made = ++tensor_clock;
        map_set(&tensors.live, address, slot);
    } else {
        recorder_omit(OMITTED_TENSORS);
    }
    recorder_unlock();
}

HOT void tensor_freed(uint64_t address, struct layout_stack stack) {
    recorder_lock();
    release(address, stack);
    recorder_unlock();
}

void tensor_keep_live(void) {
    tensors.last_capture = tensor_clock;
}

bool tensor_graph_may_use(uint64_t made) {
    return made <= tensors.last_capture;
}
