#include "recorder/intervene/guard/check.h"

#include "recorder/intervene/fault.h"
#include "recorder/intervene/fence.h"
#include "recorder/intervene/guard/cache.h"
#include "recorder/intervene/guard/canary.h"
#include "recorder/intervene/guard/guard.h"
#include "recorder/intervene/guard/order.h"
#include "recorder/track/stream.h"

/* The checks after the program's waits take at most this part of its time. */
enum { TIME_SHARE = 200 };

static bool gpu_is_sound(void) {
    return !recorder.faulted && (fault_state == FAULT_UNARMED || fault_state == FAULT_ARMED);
}

static void add_list(struct canary_batch *batch, const struct slot_list *list) {
    struct slot *slot;
    TAILQ_FOREACH (slot, list, in_list) {
        if (canary_fits(slot) && order_follows(batch->stream, slot->touched))
            canary_add(batch, slot);
    }
}

static void start_check(struct heap *heap) {
    struct canary_batch batch = {heap, order_own_stream(heap)};
    add_list(&batch, &heap->live);
    add_list(&batch, &heap->kept_for_graphs);
    canary_check(&batch);
    cache_check(heap);
}

static void check_heap(struct heap *heap, uint64_t launch) {
    int64_t longest_us = ORDER_SHORT_WAIT_US;
    for (struct guard_stream *stream = heap->streams; stream; stream = stream->next)
        if (!order_await(heap, (struct stream_point){stream, stream->issued}, longest_us))
            longest_us = 0;
    canary_collect(heap, 0);
    if (!gpu_is_sound() || !order_own_stream(heap))
        return;
    start_check(heap);
    order_await(heap, order_now(heap->own_stream), ORDER_SHORT_WAIT_US);
    canary_collect(heap, launch);
}

void check_now(uint64_t launch) {
    fault_note_call(true);
    FOR_EACH_HEAP (heap) {
        if (gpu_is_sound())
            check_heap(heap, launch);
        else
            canary_collect(heap, 0);
    }
    fault_note_call(false);
}

void guard_check_everything(void) {
    if (!heap_numbered(0))
        return;
    /* What is still running may yet damage one, or fault. */
    struct layout_context context;
    fault_settle();
    for (uint32_t i = 0; gpu_is_sound() && !stream_captures && stream_next_context(&i, &context);)
        if (stream_is_busy(&context) && fault_state == FAULT_UNARMED)
            fence_drain(&context, fault_holds_calls);
    check_now(0);
}

static uint64_t count_launches(void) {
    return recorder.file->header.launches.count;
}

/* What it finds is collected in a later call. */
static void check_if_due(struct heap *heap) {
    int64_t start = recorder_time(CLOCK_MONOTONIC);
    if (start < heap->next_check || heap->launches_checked == count_launches() || !heap->owner)
        return;
    order_advance(heap);
    start_check(heap);
    heap->launches_checked = count_launches();
    heap->next_check = start + (recorder_time(CLOCK_MONOTONIC) - start) * TIME_SHARE;
}

void guard_after_waiting(const struct call *call) {
    fault_note_call(true);
    FOR_EACH_HEAP (heap) {
        canary_collect(heap, 0);
        if (call->status == CUDA_SUCCESS && gpu_is_sound())
            check_if_due(heap);
    }
    fault_note_call(false);
}
