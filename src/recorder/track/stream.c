#include "recorder/track/stream.h"

#include "recorder/core/store.h"

PER_PROCESS static struct {
    struct map contexts, streams, primary_contexts, event_streams, event_epochs;
    struct map greens; /* the primary context of each green one */
    int devices;       /* a bit for each one that has had a context, modulo 31 */
} known;

_Atomic layout_epoch stream_epoch = 1;
PER_PROCESS _Atomic int stream_captures;

/* A green context shares its memory and its faults with the primary one, so both count as that. */
static CUcontext whole_context(CUcontext handle) {
    uint64_t primary = map_get(&known.greens, (uintptr_t)handle);
    return primary ? (CUcontext)primary : handle;
}

static struct layout_context *known_context(CUcontext handle) {
    return layout_find_context(recorder.file,
                               map_get(&known.contexts, (uintptr_t)whole_context(handle)));
}

static struct layout_context describe_context(CUcontext handle) {
    struct layout_context context = {.handle = (uintptr_t)handle, .device = -1};
    if (DRIVER(cuCtxPushCurrent_v2, handle) == CUDA_SUCCESS) {
        DRIVER(cuCtxGetDevice, &context.device);
        int pageable = 0;
        DRIVER(cuDeviceGetAttribute, &pageable, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS,
               context.device);
        recorder.file->header.reaches_host |= pageable == 1;
        DRIVER(cuCtxPopCurrent_v2, &handle);
    }
    return context;
}

/* Needs the lock. */
static void add_context(struct layout_context described) {
    struct layout_context *context = STORE_NEXT(contexts);
    *context = described;
    context->number = recorder.file->header.contexts.count + 1;
    STORE_COMMIT(contexts);
    map_set(&known.contexts, context->handle, context->number);
    known.devices |= 1 << context->device % 31;
}

struct layout_context stream_find_context(CUcontext handle) {
    recorder_lock();
    handle = whole_context(handle);
    bool is_new = handle && !known_context(handle);
    recorder_unlock();
    struct layout_context context =
        is_new ? describe_context(handle) : (struct layout_context){.device = -1};

    recorder_lock();
    if (context.device >= 0 && !known_context(handle))
        add_context(context);
    const struct layout_context *found = known_context(handle);
    context = found ? *found : (struct layout_context){.device = -1};
    recorder_unlock();
    return context;
}

bool stream_has_one_device(void) {
    return (known.devices & (known.devices - 1)) == 0;
}

static CUcontext current(void) {
    CUcontext context = NULL;
    DRIVER(cuCtxGetCurrent, &context);
    return context;
}

struct layout_context stream_current_context(void) {
    return stream_find_context(current());
}

uint64_t stream_key(CUstream handle) {
    if (handle == cudaStreamLegacy)
        return (uintptr_t)current() + 1;
    if (handle == cudaStreamPerThread)
        return hash_word((uintptr_t)current(), self.slot->id);
    return (uintptr_t)handle;
}

struct layout_stream *stream_known(uint64_t key) {
    struct layout_stream *stream = layout_find_stream(recorder.file, map_get(&known.streams, key));
    const struct layout_context *context =
        stream ? layout_find_context(recorder.file, stream->context) : NULL;
    return context && context->handle ? stream : NULL;
}

/* Needs the lock. */
static void add_stream(uint64_t context, uint64_t key) {
    struct layout_stream *stream = STORE_NEXT(streams);
    if (map_get(&known.streams, stream->key) == stream->number)
        map_set(&known.streams, stream->key, 0);
    *stream = (struct layout_stream){.number = recorder.file->header.streams.count + 1,
                                     .context = context,
                                     .key = key,
                                     .completed = 1};
    STORE_COMMIT(streams);
    map_set(&known.streams, key, stream->number);
}

__attribute__((cold)) void stream_learn(CUstream handle, uint64_t key) {
    CUcontext owner = NULL;
    DRIVER(cuStreamGetCtx, handle, &owner);
    uint64_t context = stream_find_context(owner).number;
    recorder_lock();
    if (context && !stream_known(key))
        add_stream(context, key);
    recorder_unlock();
}

void stream_will_capture(__attribute__((unused)) struct call *call) {
    stream_captures++;
}

void stream_capture_ended(struct call *call) {
    if (call->function != ID_cuStreamEndCapture || call->status == CUDA_SUCCESS ||
        call->status == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
        call->status == CUDA_ERROR_STREAM_CAPTURE_UNJOINED)
        stream_captures--;
}

CUgraph stream_capture(CUstream stream) {
    CUstreamCaptureStatus status = cudaStreamCaptureStatusNone;
    CUgraph graph = NULL;
    if (stream_captures)
        DRIVER(cuStreamGetCaptureInfo_v2, stream, &status, NULL, &graph, NULL, NULL);
    return status == cudaStreamCaptureStatusActive ? graph : NULL;
}

bool stream_next_context(uint32_t *slot, struct layout_context *context) {
    context->handle = 0;
    recorder_lock();
    while (!context->handle && *slot < layout_used(&recorder.file->header.contexts))
        *context = recorder.file->contexts[(*slot)++];
    recorder_unlock();
    return context->handle != 0;
}

bool stream_context_of(const struct call *call, struct layout_context *context) {
    bool of_event = call->function == ID_cuEventSynchronize || call->function == ID_cuEventQuery;
    CUcontext named = call->function == ID_cuCtxSynchronize_v2 ? call->arguments[0].pointer : NULL;
    CUcontext handle = named ? named : current();
    recorder_lock();
    const struct layout_stream *stream = of_event ? layout_find_stream(recorder.file, call->number)
                                                  : stream_known((uintptr_t)call_stream(call));
    const struct layout_context *found =
        stream ? layout_find_context(recorder.file, stream->context) : known_context(handle);
    *context = found ? *found : (struct layout_context){0};
    recorder_unlock();
    return context->handle != 0;
}

bool stream_is_busy(const struct layout_context *context) {
    bool busy = false;
    recorder_lock();
    for (uint32_t i = layout_used(&recorder.file->header.streams); i-- > 0 && !busy;) {
        const struct layout_stream *stream = &recorder.file->streams[i];
        busy = stream->context == context->number && stream->launched >= stream->completed &&
               stream->launched >= context->completed;
    }
    recorder_unlock();
    return busy;
}

void stream_complete(struct layout_stream *stream, layout_epoch epoch) {
    if (!stream || epoch <= stream->completed)
        return;
    if (stream->launched >= stream->completed)
        recorder.file->header.completions++;
    stream->completed = epoch;
}

static void complete_context(struct layout_context *context, layout_epoch epoch) {
    if (!context || epoch <= context->completed)
        return;
    if (context->launched != 0 && context->launched >= context->completed)
        recorder.file->header.completions++;
    context->completed = epoch;
}

__attribute__((cold)) void stream_probe(CUstream handle, uint64_t key) {
    layout_epoch epoch = ++stream_epoch;
    if (stream_captures || DRIVER(cuStreamQuery, handle) != CUDA_SUCCESS)
        return;
    recorder_lock();
    struct layout_stream *stream = stream_known(key);
    if (stream)
        stream->drained = epoch;
    recorder_unlock();
}

void stream_await(struct call *call) {
    call->epoch = ++stream_epoch;
}

void stream_idle(struct call *call) {
    uint64_t key = stream_key(call_stream(call));
    recorder_lock();
    stream_complete(stream_known(key), call->epoch);
    recorder_unlock();
}

static CUcontext awaited_context(const struct call *call) {
    return call->arguments[0].pointer ? call->arguments[0].pointer : current();
}

bool stream_waited_for_all(const struct call *call) {
    if (call->function != ID_cuCtxSynchronize && call->function != ID_cuCtxSynchronize_v2)
        return false;
    CUcontext context = awaited_context(call);
    recorder_lock();
    bool is_whole = whole_context(context) == context;
    recorder_unlock();
    return is_whole;
}

void stream_context_idle(struct call *call) {
    CUcontext context = awaited_context(call);
    recorder_lock();
    if (whole_context(context) == context)
        complete_context(known_context(context), call->epoch);
    recorder_unlock();
}

void stream_event_recorded(struct call *call) {
    CUstream handle = call_stream(call);
    uint64_t event = call->arguments[0].number;
    uint64_t key = stream_capture(handle) ? 0 : stream_key(handle);
    recorder_lock();
    const struct layout_stream *stream = stream_known(key);
    map_set(&known.event_streams, event, stream ? stream->number : 0);
    map_set(&known.event_epochs, event, stream ? call->epoch : 0);
    recorder_unlock();
}

/* Another thread may record the event anew while this one waits. */
void stream_await_event(struct call *call) {
    recorder_lock();
    call->number = map_get(&known.event_streams, call->arguments[0].number);
    call->epoch = map_get(&known.event_epochs, call->arguments[0].number);
    recorder_unlock();
}

void stream_event_reached(struct call *call) {
    recorder_lock();
    stream_complete(layout_find_stream(recorder.file, call->number), call->epoch);
    recorder_unlock();
}

/* Handles are forgotten before the driver can give them to another thread. */
void stream_will_destroy(struct call *call) {
    recorder_lock();
    map_set(&known.streams, call->arguments[0].number, 0);
    recorder_unlock();
}

void stream_forget_event(struct call *call) {
    uint64_t event = call->arguments[call->function == ID_cuEventDestroy_v2 ? 0 : 1].number;
    recorder_lock();
    map_set(&known.event_streams, event, 0);
    map_set(&known.event_epochs, event, 0);
    recorder_unlock();
}

/* Returns the number that the context had, or 0. */
static uint64_t retire(CUcontext handle) {
    struct layout_context *context = known_context(handle);
    if (!context)
        return 0;
    /* Its launches cannot cause a later fault, but may have caused an earlier one. */
    if (!recorder.faulted && !recorder.file->header.dump.status)
        complete_context(context, ++stream_epoch);
    map_set(&known.contexts, context->handle, 0);
    context->handle = 0;
    return context->number;
}

void stream_context_destroyed(struct call *call) {
    recorder_lock();
    call->number = retire(call->arguments[0].pointer);
    recorder_unlock();
}

static void note_primary(CUdevice device, CUcontext primary) {
    recorder_lock();
    map_set(&known.primary_contexts, (uint64_t)device + 1, (uintptr_t)primary);
    recorder_unlock();
}

void stream_primary_retained(struct call *call) {
    note_primary((CUdevice)call->arguments[1].number, *(CUcontext *)call->arguments[0].pointer);
}

void stream_green_created(struct call *call) {
    CUdevice device = (CUdevice)call->arguments[2].number;
    CUcontext green, primary;
    if (DRIVER(cuCtxFromGreenCtx, &green, *(CUgreenCtx *)call->arguments[0].pointer) ||
        DRIVER(cuDevicePrimaryCtxRetain, &primary, device))
        return;
    DRIVER(cuDevicePrimaryCtxRelease_v2, device); /* the green context holds it */
    note_primary(device, primary);
    recorder_lock();
    map_set(&known.greens, (uintptr_t)green, (uintptr_t)primary);
    recorder_unlock();
}

void stream_will_destroy_green(struct call *call) {
    CUcontext green = NULL;
    DRIVER(cuCtxFromGreenCtx, &green, call->arguments[0].pointer);
    call->number = (uint64_t)stream_find_context(green).device;
    recorder_lock();
    map_set(&known.greens, (uintptr_t)green, 0);
    recorder_unlock();
}

bool stream_primary_released(struct call *call) {
    uint64_t device =
        call->function == ID_cuGreenCtxDestroy ? call->number : call->arguments[0].number;
    unsigned flags;
    int active = 1;
    DRIVER(cuDevicePrimaryCtxGetState, (CUdevice)device, &flags, &active);
    if (active)
        return false;
    recorder_lock();
    call->number = retire((CUcontext)map_get(&known.primary_contexts, device + 1));
    recorder_unlock();
    return true;
}
