#include "recorder/track/launch.h"

#include <string.h>

#include "recorder/core/store.h"
#include "recorder/track/autograd.h"
#include "recorder/track/graph.h"
#include "recorder/track/kernel.h"
#include "recorder/track/stream.h"
#include "recorder/track/tensor.h"

PER_PROCESS static struct { uint64_t ordinal, slack; /* of the last launch */ } grids;

/* On an H100 a transfer took at most one. The rest is for parts that are not aligned. */
enum { GRIDS_PER_TRANSFER = 4 };

/* After such a pause a stream is probed. If it then hangs, the launches before are not blamed. */
enum { PAUSE_US = 50 * 1000 };

static _Thread_local int64_t last_launch;

static void lose(const struct layout_launch *entry) {
    struct layout_stream *stream = layout_find_stream(recorder.file, entry->stream);
    if (stream && entry->returned > stream->lost)
        stream->lost = entry->returned;
}

__attribute__((cold)) static void keep_as_overdue(const struct layout_launch *entry) {
    struct layout *file = recorder.file;
    struct layout_launch copy = *entry, *kept = STORE_NEXT(overdue);
    lose(kept);
    kept->number = copy.number = 0;
    if (entry->work == WORK_KERNEL) {
        const uint8_t *from = layout_arguments(file, entry, false);
        uint8_t *to =
            from && entry->argument_bytes
                ? store_take_bytes(&file->header.overdue_arguments, file->overdue_arguments,
                                   entry->argument_bytes, &copy.arguments)
                : NULL;
        if (to)
            memcpy(to, from, entry->argument_bytes);
        else
            copy.argument_bytes = 0;
    }
    *kept = copy;
    atomic_signal_fence(memory_order_seq_cst);
    kept->number = entry->number;
    STORE_COMMIT(overdue);
}

/* Busy streams must not push out the launches of one that has stopped, which are the likeliest to
 * have gone wrong. Those of a stream that keeps moving have long since run. */
static void evict(const struct layout_launch *entry) {
    const struct layout_table *ring = &recorder.file->header.launches;
    const struct layout_stream *stream = layout_find_stream(recorder.file, entry->stream);
    if (stream && stream->last_launch + ring->capacity / 2 < ring->count &&
        entry->work != WORK_REFUSED &&
        !layout_complete(recorder.file, entry->context, entry->stream, entry->returned))
        keep_as_overdue(entry);
    else
        lose(entry);
}

/* A thread can be held up inside its launch while others fill the ring. */
static struct layout_launch *find_entry(uint64_t number) {
    struct layout_launch *entry = layout_find_launch(recorder.file, number);
    for (uint32_t i = 0; !entry && number && i < layout_used(&recorder.file->header.overdue); i++)
        if (recorder.file->overdue[i].number == number)
            entry = &recorder.file->overdue[i];
    return entry;
}

/* Returns the next entry, filled in but for its work and number. */
static struct layout_launch *open_entry(const struct call *call, CUstream handle,
                                        struct layout_stream *stream) {
    struct layout_launch *entry = STORE_NEXT(launches);
    evict(entry);
    if (stream)
        stream->last_launch = recorder.file->header.launches.count + 1;

    entry->number = 0;
    atomic_signal_fence(memory_order_seq_cst);
    entry->ordinal = 0;
    entry->time = atomic_load_explicit(&self.slot->since, memory_order_relaxed);
    entry->returned = 0;
    entry->context = stream ? stream->context : 0;
    entry->stream = stream ? stream->number : 0;
    entry->stream_handle = (uintptr_t)handle;
    entry->stack = call->stack;
    entry->forward = autograd_forward;
    entry->tensor_clock = tensor_clock;
    entry->thread = self.slot->id;
    return entry;
}

static void close_entry(struct layout_launch *entry, struct call *call) {
    atomic_signal_fence(memory_order_seq_cst);
    call->number = entry->number = recorder.file->header.launches.count + 1;
    STORE_COMMIT(launches);
}

/* Bounds the grid id, which counts through all of a process's contexts, and counts launches that
 * the driver refuses too. Whether it counts through devices is not known. */
static void count_grid(struct layout_launch *entry) {
    grids.ordinal++;
    if (stream_has_one_device())
        entry->ordinal = grids.ordinal;
    entry->slack = grids.slack;
}

/* Records the launch of a kernel or, for NULL, of a graph. */
static void add(struct call *call, const CUDA_KERNEL_NODE_PARAMS *launch) {
    CUstream handle = call_stream(call);
    uint64_t key = stream_key(handle);
    call->capture = stream_capture(handle);
    if (call->capture || call->injected || recorder.faulted) {
        call->kernel = launch ? kernel_find(launch->func) : 0;
        return;
    }

    int64_t now = atomic_load_explicit(&self.slot->since, memory_order_relaxed);
    if (last_launch && now - last_launch > PAUSE_US)
        stream_probe(handle, key);
    last_launch = now;

    recorder_lock();
    call->kernel = launch ? kernel_known(launch->func) : 0;
    struct layout_stream *stream = stream_known(key);
    if ((launch && !call->kernel) || !stream) {
        recorder_unlock();
        call->kernel = launch ? kernel_find(launch->func) : 0;
        if (!stream)
            stream_learn(handle, key);
        recorder_lock();
        stream = stream_known(key);
    }
    struct layout_launch *entry = open_entry(call, handle, stream);
    if (launch) {
        kernel_describe(entry, call->kernel, launch, &recorder.file->header.arguments,
                        recorder.file->arguments);
        count_grid(entry);
    } else {
        graph_describe(entry, call->arguments[0].pointer);
    }
    close_entry(entry, call);
    recorder_unlock();
}

HOT void launch_kernel(struct call *call) {
    CUDA_KERNEL_NODE_PARAMS launch;
    if (kernel_of_call(call, &launch))
        add(call, &launch);
}

void launch_graph(struct call *call) {
    add(call, NULL);
}

/* Launches that overlap in two threads may reach the driver in either order. */
static void allow_for_overlap(struct layout_launch *entry) {
    uint64_t later = recorder.file->header.launches.count - entry->number;
    entry->slack = grids.slack == LAYOUT_UNBOUNDED ? grids.slack : grids.slack + later;
    for (uint64_t i = 1; i <= later; i++) {
        struct layout_launch *other = layout_find_launch(recorder.file, entry->number + i);
        if (other && other->ordinal > 1) {
            other->ordinal--;
            other->slack += other->slack != LAYOUT_UNBOUNDED;
        }
    }
}

HOT void launch_accepted(struct call *call) {
    if (call->capture) {
        graph_captured(call);
        return;
    }
    recorder_lock();
    struct layout_launch *entry = find_entry(call->number);
    if (entry) {
        struct layout_stream *stream = layout_find_stream(recorder.file, entry->stream);
        struct layout_context *context = layout_find_context(recorder.file, entry->context);
        entry->returned = stream_epoch;
        if (stream && context)
            stream->launched = context->launched = entry->returned;
        if (entry->ordinal != 0)
            allow_for_overlap(entry);
    }
    recorder_unlock();
}

static void widen(uint64_t more) {
    grids.slack = more > LAYOUT_UNBOUNDED - grids.slack ? LAYOUT_UNBOUNDED : grids.slack + more;
}

void launch_refused(struct call *call) {
    /* With CUDA_LAUNCH_BLOCKING, the first call to meet a fault is the launch that caused it. */
    if (!call->capture && !call->injected && call_status_is_sticky(call->status) &&
        !recorder.faulted && recorder.file->header.launches_block) {
        launch_accepted(call);
        return;
    }
    recorder_lock();
    struct layout_launch *entry = find_entry(call->number);
    if (entry && entry->work == WORK_KERNEL) { /* it may have been refused before it was counted */
        grids.ordinal--;
        widen(1);
    }
    if (entry)
        entry->work = WORK_REFUSED;
    /* Refused launches in a loop must not push the others out of the ring. */
    if (entry && entry->number == recorder.file->header.launches.count)
        recorder.file->header.launches.count--;
    recorder_unlock();
}

void launch_note_transfer(__attribute__((unused)) struct call *call) {
    recorder_lock();
    widen(GRIDS_PER_TRANSFER);
    recorder_unlock();
}

void launch_note_batch(__attribute__((unused)) struct call *call) {
    recorder_lock();
    widen(LAYOUT_UNBOUNDED);
    recorder_unlock();
}
