/* Streams. */
#include "runtime/runtime.h"

static bool create(cudaStream_t *stream, unsigned flags, int priority) {
    return NEED(stream) && KNOWN_FLAGS(flags, cudaStreamNonBlocking) && enter() &&
           try_cuStreamCreateWithPriority(stream, flags, priority);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    return FINISH(create(stream, cudaStreamDefault, 0));
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    return FINISH(create(stream, flags, 0));
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
    return FINISH(create(stream, flags, priority));
}

static bool is_destroyable(cudaStream_t stream) {
    return (stream && stream != cudaStreamLegacy && stream != cudaStreamPerThread) ||
           fail(cudaErrorInvalidResourceHandle,
                "stream %zu is a default stream, which cannot be destroyed", (size_t)stream);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return FINISH(enter() && is_destroyable(stream) && try_cuStreamDestroy_v2(stream));
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return FINISH_QUERY(enter() && try_cuStreamQuery(stream));
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return FINISH(enter() && try_cuStreamSynchronize(stream));
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    return FINISH(ENTERED(try_cuStreamWaitEvent(stream, event, flags)));
}

/* The statuses that a callback can be given have the same values in both APIs. */
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void *user_data, unsigned flags) {
    return FINISH(NEED(callback) && KNOWN_FLAGS(flags, 0) && enter() &&
                  try_cuStreamAddCallback(stream, callback, user_data, flags));
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *user_data) {
    return FINISH(NEED(function) && enter() && try_cuLaunchHostFunc(stream, function, user_data));
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
    CUcontext context;
    return FINISH(NEED(device) && enter() && try_cuStreamGetCtx(stream, &context) &&
                  device_of_context(device, context));
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
    return FINISH(enter() && try_cuStreamGetFlags(stream, flags));
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *stream_id) {
    return FINISH(enter() && try_cuStreamGetId(stream, stream_id));
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
    return FINISH(enter() && try_cuStreamGetPriority(stream, priority));
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   cudaLaunchAttributeValue *value) {
    return FINISH(enter() && try_cuStreamGetAttribute(stream, attribute, value));
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue *value) {
    return FINISH(enter() && try_cuStreamSetAttribute(stream, attribute, value));
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t dst, cudaStream_t src) {
    return FINISH(enter() && try_cuStreamCopyAttributes(dst, src));
}

cudaError_t cudaLaunchHostFunc_v2(cudaStream_t stream, cudaHostFn_t function, void *user_data,
                                  unsigned sync_mode) {
    return FINISH(NEED(function) && enter() &&
                  try_cuLaunchHostFunc_v2(stream, function, user_data, sync_mode));
}
