/* Answers the calls that free guarded memory. */
#include "recorder/intervene/guard/cache.h"
#include "recorder/intervene/guard/canary.h"
#include "recorder/intervene/guard/capture.h"
#include "recorder/intervene/guard/guard.h"
#include "recorder/intervene/guard/order.h"
#include "recorder/intervene/guard/pages.h"
#include "recorder/intervene/guard/share.h"
#include "recorder/stack/stack.h"
#include "recorder/track/memory.h"
#include "recorder/track/stream.h"

static void end_allocation(struct heap *heap, struct slot *slot) {
    TAILQ_REMOVE(&heap->live, slot, in_list);
    slot->is_live = false;
    if (slot->pool)
        slot->pool->used -= slot->size;
    if (!slot->of_graph)
        heap->spent -= slot->cost;
    if (slot->is_last)
        share_forget(slot);
}

/* A slot that is freed without a stream is unmapped as soon as may be, so that any use faults. */
static CUresult free_slot(struct call *call, struct heap *heap, struct slot *slot,
                          struct layout_stack stack) {
    CUstream handle = call->function == ID_cuMemFreeAsync ? call_stream(call) : NULL;
    uint64_t capture = handle ? capture_of(handle) : 0;
    if (slot->start != call->arguments[0].number || (capture && !slot->of_graph) ||
        slot->is_imported != (call->function == ID_cuIpcCloseMemHandle))
        return CUDA_ERROR_INVALID_VALUE;
    struct guard_stream *stream = capture  ? NULL
                                  : handle ? order_stream(heap, handle)
                                           : order_all_streams(heap);
    if (capture ? !capture_hold(handle) : !stream)
        return CUDA_ERROR_INVALID_HANDLE;

    memory_free_guarded(slot->start, stack);
    end_allocation(heap, slot);
    slot->freed = stream ? order_now(stream) : (struct stream_point){0};
    slot->is_last |= !handle;
    call->number = handle ? 0 : slot->freed.ticket;
    if (slot->of_graph)
        capture_put(heap, slot, capture, handle);
    else
        cache_put(heap, slot);
    return CUDA_SUCCESS;
}

/* As the driver's own cuMemFree() does, and for the devices that can reach the memory too. */
static CUresult wait_for_work(CUcontext owner, uint64_t peers) {
    CUresult status = CUDA_SUCCESS;
    struct layout_context context;
    for (uint32_t i = 0; status == CUDA_SUCCESS && stream_next_context(&i, &context);) {
        if ((CUcontext)context.handle != owner && !(peers >> context.device % 64 & 1))
            continue;
        struct saved_context saved;
        status = driver_enter_context(&context, &saved);
        if (status == CUDA_SUCCESS)
            status = DRIVER(cuCtxSynchronize);
        driver_leave_context(&saved);
    }
    return status;
}

HOT void guard_free(struct call *call) {
    uint64_t address = call->arguments[0].number;
    if (call->replaced || !heap_around(address))
        return;
    bool is_ordered = call->function == ID_cuMemFreeAsync;
    struct layout_stack stack = is_ordered ? stack_capture_brief(&call->entry) : call->stack;
    struct heap *heap;
    struct slot *slot =
        is_ordered || call->function == ID_cuMemFree_v2 || call->function == ID_cuIpcCloseMemHandle
            ? heap_lock_allocation(address, &heap)
            : NULL;
    call_replace(call, slot ? free_slot(call, heap, slot, stack) : CUDA_ERROR_INVALID_VALUE);
    if (!slot)
        return;
    uint64_t peers = heap->peers;
    heap_unlock(heap);

    /* To wait would spoil a capture, so the memory then stays until the next such call. */
    if (stream_captures)
        call->number = 0;
    if (call->number)
        call->status = wait_for_work(heap->owner, peers);
}

/* It comes after the check for a fault that a dump hides. */
void guard_freed(struct call *call) {
    struct heap *heap = call->number ? heap_around(call->arguments[0].number) : NULL;
    if (!heap)
        return;
    heap_lock(heap);
    order_pass((struct stream_point){heap->all_streams, call->number});
    cache_unmap_all(heap, true, ORDER_SHORT_WAIT_US);
    heap_unlock(heap);
}

void guard_trim(struct call *call) {
    FOR_EACH_HEAP (heap) {
        const struct guard_pool *pool = heap_pool(heap, call->arguments[0].pointer);
        capture_release(heap);
        if (pool && pool->is_ordinary && call->arguments[1].number == 0)
            cache_unmap_all(heap, false, ORDER_SHORT_WAIT_US);
    }
}

static void end_heap(struct heap *heap) {
    heap->owner = NULL;
    heap->context.number = heap->context.handle = 0;
    heap->peers = 0;
    order_forget(heap);
    canary_forget(heap);
    cache_unmap_all(heap, false, 0);
    for (struct slot *slot = TAILQ_FIRST(&heap->live), *next; slot; slot = next) {
        next = TAILQ_NEXT(slot, in_list);
        if (slot->pool)
            continue;
        end_allocation(heap, slot);
        pages_unmap(heap, slot);
    }
}

void guard_context_ended(struct call *call) {
    FOR_EACH_HEAP (heap) {
        if (call->number && heap->context.number == call->number)
            end_heap(heap);
    }
}
