#include "recorder/intervene/guard/order.h"

#include <stdlib.h>
#include <unistd.h>

#include "recorder/intervene/fault.h"
#include "recorder/intervene/guard/guard.h"
#include "recorder/track/stream.h"

enum { SPIN_US = 200, NAP_US = 50, HIGHEST_PRIORITY = -1000 /* which the driver cuts down */ };

/* One that was destroyed serves again once its points have passed. Its tickets go on. */
static struct guard_stream *add_stream(struct heap *heap, CUstream handle,
                                       struct layout_context context) {
    struct guard_stream *stream = heap->streams;
    while (stream && (stream->handle || stream->passed < stream->issued ||
                      (stream->event && stream->context.number != context.number)))
        stream = stream->next;
    if (!stream && (stream = calloc(1, sizeof *stream))) {
        stream->next = heap->streams;
        heap->streams = stream;
    }
    if (stream) {
        stream->handle = handle;
        stream->context = context;
    }
    return stream;
}

struct guard_stream *order_stream(struct heap *heap, CUstream handle) {
    uint64_t key = stream_key(handle);
    struct guard_stream *stream = (struct guard_stream *)map_get(&heap->stream_keys, key);
    CUcontext owner;
    if (stream || DRIVER(cuStreamGetCtx, handle, &owner) != CUDA_SUCCESS)
        return stream;
    stream = add_stream(heap, handle, stream_find_context(owner));
    map_set(&heap->stream_keys, key, (uintptr_t)stream);
    return stream;
}

struct guard_stream *order_own_stream(struct heap *heap) {
    if (heap->own_stream || !heap->owner)
        return heap->own_stream;
    struct saved_context saved;
    CUstream handle;
    if (driver_enter_context(&heap->context, &saved) == CUDA_SUCCESS &&
        DRIVER(cuStreamCreateWithPriority, &handle, cudaStreamNonBlocking, HIGHEST_PRIORITY) ==
            CUDA_SUCCESS)
        heap->own_stream = add_stream(heap, handle, heap->context);
    driver_leave_context(&saved);
    return heap->own_stream;
}

struct guard_stream *order_all_streams(struct heap *heap) {
    if (!heap->all_streams)
        heap->all_streams = calloc(1, sizeof *heap->all_streams);
    return heap->all_streams;
}

static void record(struct guard_stream *stream) {
    struct saved_context saved;
    if (driver_enter_context(&stream->context, &saved) == CUDA_SUCCESS &&
        (stream->event || !DRIVER(cuEventCreate, &stream->event, cudaEventDisableTiming)) &&
        DRIVER(cuEventRecord, stream->event, stream->handle) == CUDA_SUCCESS)
        stream->recorded = stream->issued;
    driver_leave_context(&saved);
}

struct stream_point order_now(struct guard_stream *stream) {
    stream->issued++;
    if (stream->handle == cudaStreamPerThread) /* no other thread could do it later */
        record(stream);
    return (struct stream_point){stream, stream->issued};
}

static bool can_record(const struct guard_stream *stream) {
    return stream->recorded < stream->issued && stream->handle &&
           stream->handle != cudaStreamPerThread;
}

static void record_if_safe(const struct heap *heap, struct guard_stream *stream) {
    if (can_record(stream) && (stream == heap->own_stream || !stream_captures))
        record(stream);
}

/* Returns false if the context has failed. */
static bool query(struct guard_stream *stream) {
    if (stream->passed >= stream->recorded)
        return true;
    struct saved_context saved;
    driver_enter_context(&stream->context, &saved);
    CUresult status = DRIVER(cuEventQuery, stream->event);
    driver_leave_context(&saved);
    if (status == CUDA_SUCCESS)
        stream->passed = stream->recorded;
    return status == CUDA_SUCCESS || status == CUDA_ERROR_NOT_READY;
}

void order_advance(struct heap *heap) {
    for (struct guard_stream *stream = heap->streams; stream; stream = stream->next) {
        query(stream);
        /* An event that is always moved on would never be seen to pass. */
        if (stream->passed >= stream->recorded)
            record_if_safe(heap, stream);
    }
}

bool order_await(const struct heap *heap, struct stream_point point, int64_t longest_us) {
    if (order_has_passed(point))
        return true;
    if (point.stream->recorded < point.ticket)
        record_if_safe(heap, point.stream);
    int64_t start = recorder_time(CLOCK_MONOTONIC);
    while (point.stream->recorded >= point.ticket && !fault_holds_calls() && query(point.stream)) {
        int64_t waited = recorder_time(CLOCK_MONOTONIC) - start;
        if (order_has_passed(point) || waited >= longest_us)
            break;
        if (waited > SPIN_US)
            usleep(NAP_US);
    }
    return order_has_passed(point);
}

void order_forget(struct heap *heap) {
    for (struct guard_stream *stream = heap->streams; stream; stream = stream->next)
        *stream = (struct guard_stream){.issued = stream->issued,
                                        .recorded = stream->issued,
                                        .passed = stream->issued,
                                        .next = stream->next};
    if (heap->all_streams)
        order_pass(order_now(heap->all_streams));
    heap->own_stream = NULL;
    map_clear(&heap->stream_keys);
}

void guard_will_destroy_stream(struct call *call) {
    uint64_t key = call->arguments[0].number;
    FOR_EACH_HEAP (heap) {
        struct guard_stream *stream = (struct guard_stream *)map_get(&heap->stream_keys, key);
        if (stream && stream->recorded < stream->issued && !stream_capture(stream->handle))
            record(stream);
        if (stream)
            stream->handle = NULL;
        map_set(&heap->stream_keys, key, 0);
    }
}

/* The capture is already counted, so no other thread is at work on a stream once this returns. */
void guard_will_capture(__attribute__((unused)) struct call *call) {
    FOR_EACH_HEAP (heap) {
        for (struct guard_stream *stream = heap->streams; stream; stream = stream->next)
            if (stream_captures == 1 && can_record(stream))
                record(stream);
    }
}
