#include "recorder/track/launch.h"

#include <string.h>

#include "recorder/core/store.h"
#include "recorder/track/autograd.h"
#include "recorder/track/graph.h"
#include "recorder/track/kernel.h"
#include "recorder/track/stream.h"
#include "recorder/track/tensor.h"

/* Bounds on how many grid ids the driver has given out. It counts through all of a process's
 * contexts, and may count a launch that it refuses. Whether it counts through devices is not known.
 * Calls that overlap reach the driver in any order, so `most` grows before a call and `least`
 * after. */
PER_PROCESS static struct { uint64_t least, most; } grids;

/* On an H100 a transfer took at most one. The rest is for parts that are not aligned. */
enum { GRIDS_PER_TRANSFER = 4 };

/* After such a pause a stream is probed. If it then hangs, the launches before are not blamed. */
enum { PAUSE_US = 50 * 1000 };

enum { USUAL_ARGUMENT_BYTES = 256 };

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

static void widen(uint64_t more) {
    grids.most = more > LAYOUT_UNBOUNDED - grids.most ? LAYOUT_UNBOUNDED : grids.most + more;
}

static void update_slack(struct layout_launch *entry) {
    entry->slack = grids.most == LAYOUT_UNBOUNDED ? LAYOUT_UNBOUNDED : grids.most - entry->ordinal;
}

static void count_grid(struct layout_launch *entry) {
    widen(1);
    if (stream_has_one_device())
        entry->ordinal = grids.least + 1;
    update_slack(entry);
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
    store_prefetch(STORE_TABLE(launches), sizeof *entry);
    store_prefetch(STORE_TABLE(arguments), USUAL_ARGUMENT_BYTES);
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
        grids.least += entry->work == WORK_KERNEL;
        update_slack(entry);
    }
    recorder_unlock();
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
