#include "runtime/execution.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "runtime/runtime.h"

struct cudaExecutionContext_st {
    LIST_ENTRY(cudaExecutionContext_st) link;
    CUcontext context;
    CUgreenCtx green; /* NULL for a primary context */
    int device;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, cudaExecutionContext_st) live;

/* Finds an entry by either of these. Needs the lock. */
static cudaExecutionContext_t find(cudaExecutionContext_t handle, CUcontext context) {
    cudaExecutionContext_t entry = LIST_FIRST(&live);
    while (entry && entry != handle && entry->context != context)
        entry = LIST_NEXT(entry, link);
    return entry;
}

/* Gives out the handle of a context, which is the same each time. */
static bool publish(cudaExecutionContext_t *handle, struct cudaExecutionContext_st described) {
    pthread_mutex_lock(&lock);
    cudaExecutionContext_t entry = find(NULL, described.context);
    if (!entry && (entry = malloc(sizeof *entry))) {
        *entry = described;
        LIST_INSERT_HEAD(&live, entry, link);
    }
    pthread_mutex_unlock(&lock);
    *handle = entry;
    return entry || fail(cudaErrorMemoryAllocation, "the host is out of memory");
}

static bool check(cudaExecutionContext_t ctx) {
    if (!NEED(ctx) || !start())
        return false;
    pthread_mutex_lock(&lock);
    bool is_live = find(ctx, NULL) != NULL;
    pthread_mutex_unlock(&lock);
    return is_live || fail(cudaErrorInvalidValue,
                           "%p is no execution context, or one that was destroyed", (void *)ctx);
}

bool execution_context(CUcontext *context, cudaExecutionContext_t handle) {
    if (!check(handle))
        return false;
    *context = handle->context;
    return handle->green || primary_context(context, handle->device); /* it may have been reset */
}

cudaExecutionContext_t execution_handle(CUcontext context) {
    pthread_mutex_lock(&lock);
    cudaExecutionContext_t handle = find(NULL, context);
    pthread_mutex_unlock(&lock);
    return handle;
}

cudaError_t cudaDeviceGetExecutionCtx(cudaExecutionContext_t *ctx, int device) {
    struct cudaExecutionContext_st primary = {.device = device};
    return FINISH(NEED(ctx) && primary_context(&primary.context, device) && publish(ctx, primary));
}

/* Drivers before CUDA 13.1 insist on a default stream, which the runtime has no way to name. */
static bool create_green(cudaExecutionContext_t *ctx, cudaDevResourceDesc_t desc, int device) {
    struct cudaExecutionContext_st made = {.device = device};
    if (!try_cuGreenCtxCreate(&made.green, desc, device, CU_GREEN_CTX_DEFAULT_STREAM))
        return false;
    if (try_cuCtxFromGreenCtx(&made.context, made.green) && publish(ctx, made))
        return true;
    driver.cuGreenCtxDestroy(made.green);
    return false;
}

cudaError_t cudaGreenCtxCreate(cudaExecutionContext_t *ctx, cudaDevResourceDesc_t desc, int device,
                               unsigned flags) {
    return FINISH(NEED(ctx) && NEED(desc) && KNOWN_FLAGS(flags, 0) && check_device(device) &&
                  create_green(ctx, desc, device));
}

static bool destroy(cudaExecutionContext_t ctx) {
    if (!ctx->green)
        return fail(cudaErrorInvalidValue,
                    "this is the primary context of device %d, which cannot be destroyed",
                    ctx->device);
    pthread_mutex_lock(&lock);
    LIST_REMOVE(ctx, link);
    pthread_mutex_unlock(&lock);
    CUgreenCtx green = ctx->green;
    free(ctx);
    return try_cuGreenCtxDestroy(green);
}

cudaError_t cudaExecutionCtxDestroy(cudaExecutionContext_t ctx) {
    return FINISH(check(ctx) && destroy(ctx));
}

cudaError_t cudaExecutionCtxGetDevice(int *device, cudaExecutionContext_t ctx) {
    bool known = NEED(device) && check(ctx);
    if (known)
        *device = ctx->device;
    return FINISH(known);
}

cudaError_t cudaExecutionCtxGetId(cudaExecutionContext_t ctx, unsigned long long *id) {
    CUcontext context;
    return FINISH(NEED(id) && execution_context(&context, ctx) &&
                  (ctx->green ? try_cuGreenCtxGetId(ctx->green, id) : try_cuCtxGetId(context, id)));
}

cudaError_t cudaExecutionCtxGetDevResource(cudaExecutionContext_t ctx, cudaDevResource *resource,
                                           enum cudaDevResourceType type) {
    CUcontext context;
    return FINISH(NEED(resource) && execution_context(&context, ctx) &&
                  (ctx->green ? try_cuGreenCtxGetDevResource(ctx->green, resource, type)
                              : try_cuCtxGetDevResource(context, resource, type)));
}

static bool create_stream_in(CUcontext context, cudaStream_t *stream, unsigned flags,
                             int priority) {
    if (!try_cuCtxPushCurrent_v2(context))
        return false;
    bool created = try_cuStreamCreateWithPriority(stream, flags, priority);
    return try_cuCtxPopCurrent_v2(&context) && created;
}

cudaError_t cudaExecutionCtxStreamCreate(cudaStream_t *stream, cudaExecutionContext_t ctx,
                                         unsigned flags, int priority) {
    CUcontext context;
    return FINISH(NEED(stream) && KNOWN_FLAGS(flags, cudaStreamNonBlocking) &&
                  execution_context(&context, ctx) &&
                  (ctx->green ? try_cuGreenCtxStreamCreate(stream, ctx->green,
                                                           cudaStreamNonBlocking, priority)
                              : create_stream_in(context, stream, flags, priority)));
}

cudaError_t cudaExecutionCtxSynchronize(cudaExecutionContext_t ctx) {
    CUcontext context;
    return FINISH(execution_context(&context, ctx) && try_cuCtxSynchronize_v2(context));
}

cudaError_t cudaExecutionCtxRecordEvent(cudaExecutionContext_t ctx, cudaEvent_t event) {
    CUcontext context;
    return FINISH(execution_context(&context, ctx) &&
                  (ctx->green ? try_cuGreenCtxRecordEvent(ctx->green, event)
                              : try_cuCtxRecordEvent(context, event)));
}

cudaError_t cudaExecutionCtxWaitEvent(cudaExecutionContext_t ctx, cudaEvent_t event) {
    CUcontext context;
    return FINISH(execution_context(&context, ctx) &&
                  (ctx->green ? try_cuGreenCtxWaitEvent(ctx->green, event)
                              : try_cuCtxWaitEvent(context, event)));
}
