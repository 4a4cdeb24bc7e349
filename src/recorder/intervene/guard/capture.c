#include "recorder/intervene/guard/capture.h"

#include "recorder/intervene/guard/cache.h"
#include "recorder/intervene/guard/guard.h"
#include "recorder/intervene/guard/order.h"

PER_PROCESS static struct {
    _Atomic uint64_t last_capture; /* that was made to hold the memory */
    _Atomic int count;             /* of holds that have not ended */
} holds;

static uint64_t ask(CUstream stream, CUgraph *graph) {
    CUstreamCaptureStatus status = cudaStreamCaptureStatusNone;
    uint64_t id = 0;
    if (stream_captures)
        DRIVER(cuStreamGetCaptureInfo_v2, stream, &status, &id, graph, NULL, NULL);
    return status == cudaStreamCaptureStatusActive ? id + 1 : 0;
}

uint64_t capture_of(CUstream stream) {
    return ask(stream, &(CUgraph){NULL});
}

/* The driver calls it when the graph, its copies and its last replay are all gone. */
static void end_hold(__attribute__((unused)) void *unused) {
    holds.count--;
}

bool capture_hold(CUstream stream) {
    CUgraph graph = NULL;
    CUuserObject hold;
    uint64_t capture = ask(stream, &graph);
    if (holds.last_capture == capture)
        return true;
    if (DRIVER(cuUserObjectCreate, &hold, &holds, end_hold, 1, cudaUserObjectNoDestructorSync))
        return false;
    holds.count++;
    if (DRIVER(cuGraphRetainUserObject, graph, hold, 1, cudaGraphUserObjectMove)) {
        DRIVER(cuUserObjectRelease, hold, 1);
        return false;
    }
    holds.last_capture = capture;
    return true;
}

void capture_put(struct heap *heap, struct slot *slot, uint64_t capture, CUstream stream) {
    slot->capture = capture;
    slot->capture_stream = stream;
    TAILQ_INSERT_HEAD(&heap->kept_for_graphs, slot, in_list);
}

struct slot *capture_take(struct heap *heap, size_t size, uint64_t capture, CUstream stream) {
    struct slot *slot;
    TAILQ_FOREACH (slot, &heap->kept_for_graphs, in_list) {
        if (slot->size == size && slot->capture == capture && slot->capture_stream == stream)
            break;
    }
    if (slot)
        TAILQ_REMOVE(&heap->kept_for_graphs, slot, in_list);
    return slot;
}

void capture_release(struct heap *heap) {
    for (struct slot *slot; holds.count == 0 && (slot = TAILQ_FIRST(&heap->kept_for_graphs));) {
        TAILQ_REMOVE(&heap->kept_for_graphs, slot, in_list);
        heap->spent -= slot->cost;
        slot->is_last = true;
        cache_put(heap, slot);
    }
}

/* The driver knows nothing of the allocation, so the node only keeps its place in the graph. */
void guard_add_free_node(struct call *call) {
    const union word *in = call->arguments;
    if (!call->replaced && heap_around(in[4].number))
        call_replace(call, DRIVER(cuGraphAddEmptyNode, in[0].pointer, in[1].pointer, in[2].pointer,
                                  in[3].number));
}
