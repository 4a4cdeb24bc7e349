/* Looks at the pointers that a kernel is given, and prepares their slots.
 *
 * - A freed slot is unmapped. If the kernel really uses it, it faults; a stale word does no harm.
 * - NVIDIA's kernels may read past an end by design, so their slots get a readable page there.
 * - Any other kernel has that page taken away again.
 *
 * The first and the last wait for the GPU. So each is done only once for each line, kernel and
 * argument, and for the last each size. */
#include "recorder/intervene/fault.h"
#include "recorder/intervene/fence.h"
#include "recorder/intervene/guard/cache.h"
#include "recorder/intervene/guard/check.h"
#include "recorder/intervene/guard/guard.h"
#include "recorder/intervene/guard/order.h"
#include "recorder/intervene/guard/pages.h"
#include "recorder/stack/stack.h"
#include "recorder/track/kernel.h"

enum {
    MOST_TRIES = 1 << 16,
    FIRST_TO_PREFETCH = 10, /* from this compute capability on, TMA touches memory past a tensor */
    PREFETCH_BYTES = 128 << 10,
};

PER_PROCESS static _Atomic unsigned launching; /* how many threads are */
static _Thread_local bool launches_alone;

struct given_to {
    const struct call *call;
    layout_text kernel;
    bool in_graph, is_nvidias;
    bool is_drained; /* all earlier work has ended */
};

static bool is_first_try(struct heap *heap, const struct given_to *launch, uint64_t what) {
    uint64_t key = hash_bytes(hash_word(launch->kernel, what), &launch->call->stack,
                              sizeof launch->call->stack);
    if (map_get(&heap->tried, key))
        return false;
    if (heap->tried.count == MOST_TRIES)
        map_clear(&heap->tried);
    map_set(&heap->tried, key, 1);
    return true;
}

/* A kernel that needs the page may be running, or be about to be launched by another thread. */
static void unpad(struct heap *heap, struct slot *slot, struct given_to *launch) {
    if (launching > 1 || stream_captures || heap->peers ||
        !is_first_try(heap, launch, hash_word(slot->size, 0)))
        return;
    launch->is_drained = launch->is_drained || fence_drain(&heap->context, fault_holds_calls);
    if (launch->is_drained)
        pages_unpad(slot);
}

static void prepare_slot(struct heap *heap, struct slot *slot, size_t word,
                         struct given_to *launch) {
    if (!slot->is_live && !slot->of_graph) {
        if (is_first_try(heap, launch, word))
            cache_unmap(heap, slot, ORDER_SHORT_WAIT_US);
        return;
    }
    if (launch->in_graph) {
        slot->in_graph = slot->is_last = true;
        slot->stays_padded |= launch->is_nvidias;
    }
    if (launch->is_nvidias && !slot->is_padded)
        pages_pad(heap, slot);
    else if (!launch->is_nvidias && slot->is_padded && !slot->stays_padded)
        unpad(heap, slot, launch);
}

static void prepare_kernel(struct given_to launch, const CUDA_KERNEL_NODE_PARAMS *parameters) {
    uint64_t words[LAYOUT_MAX_ARGUMENT_BYTES / sizeof(uint64_t)];
    size_t count = kernel_copy_arguments(words, launch.kernel, parameters) / sizeof *words;
    struct heap *locked = NULL;
    launch.is_nvidias = stack_caller(&launch.call->entry) & FRAME_NVIDIA;
    for (size_t i = 0; i < count; i++) {
        struct heap *heap = heap_around(words[i]);
        if (!heap)
            continue;
        if (locked && locked != heap)
            heap_unlock(locked);
        if (locked != heap)
            heap_lock(locked = heap);
        struct slot *slot = heap_slot_at(heap, words[i]);
        if (slot)
            prepare_slot(heap, slot, i, &launch);
    }
    if (locked)
        heap_unlock(locked);
}

/* Unmaps what was freed since a graph was given it. */
static void prepare_replay(const struct call *call) {
    const struct given_to launch = {call};
    FOR_EACH_HEAP (heap) {
        struct slot *slot = heap->cached_last ? TAILQ_FIRST(&heap->cached) : NULL;
        for (struct slot *next; slot; slot = next) {
            next = TAILQ_NEXT(slot, in_list);
            if (slot->in_graph)
                cache_unmap(heap, slot,
                            is_first_try(heap, &launch, slot->size) ? ORDER_SHORT_WAIT_US : 0);
        }
    }
}

static bool checks_each(const struct call *call) {
    return recorder.file->header.launches_block && !call->capture;
}

HOT void guard_before_launch(struct call *call) {
    launches_alone = ++launching == 1;
    if (call->replaced || recorder.faulted)
        return;
    CUDA_KERNEL_NODE_PARAMS parameters;
    if (kernel_of_call(call, &parameters))
        prepare_kernel((struct given_to){call, call->kernel, call->capture != NULL}, &parameters);
    else if (!call->capture)
        prepare_replay(call);
    if (checks_each(call))
        check_now(0);
    if (fault_holds_calls())
        fault_await_dump();
}

void guard_after_launch(const struct call *call) {
    if (checks_each(call) && call->status == CUDA_SUCCESS)
        check_now(launches_alone && recorder.file->header.launches.count == call->number
                      ? call->number
                      : 0);
    launching--;
}

void guard_node_added(struct call *call) {
    if (!guard_enabled)
        return;
    const CUDA_KERNEL_NODE_PARAMS *node = call->arguments[4].pointer;
    layout_text kernel = kernel_find(node->func ? (void *)node->func : (void *)node->kern);
    prepare_kernel((struct given_to){call, kernel, .in_graph = true}, node);
}

void guard_tensor_map_made(struct call *call) {
    struct heap *heap;
    uint64_t address = call->arguments[3].number;
    struct slot *slot = heap_lock_allocation(address, &heap);
    if (!slot)
        return;
    int major = 0;
    DRIVER(cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
           heap->context.device);
    slot->stays_padded |= major >= FIRST_TO_PREFETCH && slot_end(slot) - address < PREFETCH_BYTES;
    if (slot->stays_padded && !slot->is_padded)
        pages_pad(heap, slot);
    heap_unlock(heap);
}
