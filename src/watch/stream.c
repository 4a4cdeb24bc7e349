#include "stream.h"

#include "graph.h"
#include "memory.h"
#include "progress.h"
#include "store.h"

static struct layout_context *known_context(CUcontext handle) {
    return layout_find_context(watch.file, map_get(&watch.contexts, (uintptr_t)handle));
}

static struct layout_context describe_context(CUcontext handle) {
    struct layout_context context = {.handle = (uintptr_t)handle, .device = -1};
    if (DRIVER(cuCtxPushCurrent_v2, handle) == CUDA_SUCCESS) {
        if (DRIVER(cuCtxGetDevice, &context.device) == CUDA_SUCCESS)
            progress_prepare(&context);
        int pageable = 0;
        DRIVER(cuDeviceGetAttribute, &pageable, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS,
               context.device);
        watch.file->header.reaches_host |= pageable == 1;
        DRIVER(cuCtxPopCurrent_v2, &handle);
    }
    return context;
}

/* Lets go of the lock for a context that is new. */
static struct layout_context *find_context(CUcontext handle) {
    struct layout_context *context = known_context(handle);
    if (context || !handle)
        return context;
    watch_unlock();
    struct layout_context described = describe_context(handle);
    watch_lock();
    context = known_context(handle);
    if (context || described.device < 0)
        return context;

    context = STORE_NEXT(contexts);
    *context = described;
    context->number = watch.file->header.contexts.count + 1;
    STORE_COMMIT(contexts);
    map_set(&watch.contexts, context->handle, context->number);
    watch.devices |= 1 << context->device % 31;
    return context;
}

static CUcontext current(void) {
    CUcontext context = NULL;
    DRIVER(cuCtxGetCurrent, &context);
    return context;
}

struct layout_context stream_current_context(void) {
    CUcontext handle = current();
    watch_lock();
    const struct layout_context *found = find_context(handle);
    struct layout_context context = found ? *found : (struct layout_context){.device = -1};
    watch_unlock();
    return context;
}

uint64_t stream_key(CUstream handle) {
    if (handle == cudaStreamLegacy)
        return (uintptr_t)current() + 1;
    if (handle == cudaStreamPerThread)
        return hash_word((uintptr_t)current(), self.slot->id);
    return (uintptr_t)handle;
}

static struct layout_stream *known_stream(uint64_t key) {
    struct layout_stream *stream = layout_find_stream(watch.file, map_get(&watch.streams, key));
    const struct layout_context *context =
        stream ? layout_find_context(watch.file, stream->context) : NULL;
    return context && context->handle ? stream : NULL;
}

__attribute__((cold)) static struct layout_stream *add_stream(CUstream handle, uint64_t key) {
    CUcontext owner = NULL;
    watch_unlock();
    DRIVER(cuStreamGetCtx, handle, &owner);
    watch_lock();
    const struct layout_context *context = find_context(owner);
    struct layout_stream *stream = known_stream(key);
    if (stream || !context)
        return stream;

    stream = STORE_NEXT(streams);
    if (map_get(&watch.streams, stream->key) == stream->number)
        map_set(&watch.streams, stream->key, 0);
    *stream = (struct layout_stream){.number = watch.file->header.streams.count + 1,
                                     .context = context->number,
                                     .key = key,
                                     .completed = 1};
    STORE_COMMIT(streams);
    map_set(&watch.streams, key, stream->number);
    return stream;
}

struct layout_stream *stream_find(CUstream handle, uint64_t key) {
    struct layout_stream *stream = known_stream(key);
    return stream ? stream : add_stream(handle, key);
}

bool stream_next_context(uint32_t *slot, struct layout_context *context) {
    context->handle = 0;
    watch_lock();
    while (!context->handle && *slot < layout_used(&watch.file->header.contexts))
        *context = watch.file->contexts[(*slot)++];
    watch_unlock();
    return context->handle != 0;
}

bool stream_context_of(const struct call *call, struct layout_context *context) {
    bool of_event = call->function == ID_cuEventSynchronize || call->function == ID_cuEventQuery;
    CUcontext named = call->function == ID_cuCtxSynchronize_v2 ? call->arguments[0].pointer : NULL;
    CUcontext handle = named ? named : current();
    watch_lock();
    const struct layout_stream *stream = of_event ? layout_find_stream(watch.file, call->number)
                                                  : known_stream((uintptr_t)call_stream(call));
    const struct layout_context *found =
        stream ? layout_find_context(watch.file, stream->context) : known_context(handle);
    *context = found ? *found : (struct layout_context){0};
    watch_unlock();
    return context->handle != 0;
}

bool stream_is_busy(const struct layout_context *context) {
    bool busy = false;
    watch_lock();
    for (uint32_t i = layout_used(&watch.file->header.streams); i-- > 0 && !busy;) {
        const struct layout_stream *stream = &watch.file->streams[i];
        busy = stream->context == context->number && stream->launched >= stream->completed &&
               stream->launched >= context->completed;
    }
    watch_unlock();
    return busy;
}

void stream_complete(struct layout_stream *stream, layout_epoch epoch) {
    if (!stream || epoch <= stream->completed)
        return;
    if (stream->launched >= stream->completed)
        watch.file->header.completions++;
    stream->completed = epoch;
}

static void complete_context(struct layout_context *context, layout_epoch epoch) {
    if (!context || epoch <= context->completed)
        return;
    if (context->launched != 0 && context->launched >= context->completed)
        watch.file->header.completions++;
    context->completed = epoch;
}

void stream_await(struct call *call) {
    call->epoch = ++watch.epoch;
}

void stream_idle(struct call *call) {
    uint64_t key = stream_key(call_stream(call));
    watch_lock();
    stream_complete(known_stream(key), call->epoch);
    watch_unlock();
}

void stream_context_idle(struct call *call) {
    CUcontext context = call->arguments[0].pointer ? call->arguments[0].pointer : current();
    watch_lock();
    complete_context(known_context(context), call->epoch);
    watch_unlock();
}

void stream_event_recorded(struct call *call) {
    CUstream handle = call_stream(call);
    uint64_t event = call->arguments[0].number;
    uint64_t key = graph_capturing(handle) ? 0 : stream_key(handle);
    watch_lock();
    const struct layout_stream *stream = known_stream(key);
    map_set(&watch.event_streams, event, stream ? stream->number : 0);
    map_set(&watch.event_epochs, event, stream ? call->epoch : 0);
    watch_unlock();
}

/* Another thread may record the event anew while this one waits. */
void stream_await_event(struct call *call) {
    watch_lock();
    call->number = map_get(&watch.event_streams, call->arguments[0].number);
    call->epoch = map_get(&watch.event_epochs, call->arguments[0].number);
    watch_unlock();
}

void stream_event_reached(struct call *call) {
    watch_lock();
    stream_complete(layout_find_stream(watch.file, call->number), call->epoch);
    watch_unlock();
}

/* Handles are forgotten before the driver can give them to another thread. */
void stream_will_destroy(struct call *call) {
    watch_lock();
    map_set(&watch.streams, call->arguments[0].number, 0);
    watch_unlock();
}

void stream_will_destroy_event(struct call *call) {
    watch_lock();
    map_set(&watch.event_streams, call->arguments[0].number, 0);
    map_set(&watch.event_epochs, call->arguments[0].number, 0);
    watch_unlock();
}

static void retire(CUcontext handle, const struct call *call) {
    struct layout_context *context = known_context(handle);
    map_clear(&watch.kernels);
    if (!context)
        return;
    /* Its launches cannot cause a later fault, but stay under suspicion of an earlier one. */
    if (!watch.faulted && !watch.file->header.dump.status)
        complete_context(context, ++watch.epoch);
    progress_release(context);
    memory_free_owned(context->number, call);
    map_set(&watch.contexts, context->handle, 0);
    context->handle = 0;
}

void stream_context_destroyed(struct call *call) {
    watch_lock();
    retire(call->arguments[0].pointer, call);
    watch_unlock();
}

void stream_primary_retained(struct call *call) {
    watch_lock();
    map_set(&watch.primary_contexts, call->arguments[1].number + 1,
            (uintptr_t) * (CUcontext *)call->arguments[0].pointer);
    watch_unlock();
}

void stream_primary_released(struct call *call) {
    unsigned flags;
    int active = 1;
    DRIVER(cuDevicePrimaryCtxGetState, (CUdevice)call->arguments[0].number, &flags, &active);
    if (active)
        return;
    watch_lock();
    retire((CUcontext)map_get(&watch.primary_contexts, call->arguments[0].number + 1), call);
    watch_unlock();
}
