#include "recorder/intervene/fence.h"

#include <unistd.h>

/* The GPU has only a few queues for all streams, so a fence can end up behind work that waits for
 * the very thread that waits for the fence. Giving up on it proves nothing, and says so. In an idle
 * context it can only be held up by a dump, such as another process's, which is worth waiting for.
 */
enum { SPIN_US = 200, NAP_US = 50, BUSY_WAIT_US = 1000 * 1000, IDLE_WAIT_US = 60 * 1000 * 1000 };

/* One for each slot of the table of contexts. */
PER_PROCESS static struct fence {
    pthread_mutex_t lock;
    uint64_t context; /* its number */
    CUstream stream;
    CUevent event;
    _Atomic uint64_t begun; /* how many times it has been recorded */
    uint64_t passed;        /* the last of those that has passed */
    bool stuck;
} fences[LAYOUT_CAPACITY(contexts)];

static struct fence *fence_of(const struct layout_context *context) {
    return &fences[(context->number - 1) % LAYOUT_CAPACITY(contexts)];
}

static CUresult create(struct fence *fence, const struct layout_context *context) {
    CUresult status = DRIVER(cuStreamCreate, &fence->stream, cudaStreamNonBlocking);
    /* The driver does not send an event to an idle stream unless it has to be timed. */
    if (status == CUDA_SUCCESS)
        status = DRIVER(cuEventCreate, &fence->event, cudaEventDefault);
    if (status == CUDA_SUCCESS)
        fence->context = context->number;
    fence->stuck = false;
    return status;
}

static CUresult await(CUevent event, int64_t longest, bool (*interrupted)(void)) {
    int64_t start = recorder_time(CLOCK_MONOTONIC);
    while (!interrupted()) {
        CUresult status = DRIVER(cuEventQuery, event);
        if (status != CUDA_ERROR_NOT_READY)
            return status;
        int64_t waited = recorder_time(CLOCK_MONOTONIC) - start;
        if (waited > longest)
            break;
        if (waited > SPIN_US)
            usleep(NAP_US);
    }
    return CUDA_ERROR_NOT_READY;
}

static CUresult pass(struct fence *fence, bool is_idle, bool (*interrupted)(void)) {
    if (fence->stuck && !is_idle && DRIVER(cuEventQuery, fence->event) == CUDA_ERROR_NOT_READY)
        return CUDA_ERROR_NOT_READY;
    uint64_t number = ++fence->begun;
    CUresult status = DRIVER(cuEventRecord, fence->event, fence->stream);
    if (status == CUDA_SUCCESS)
        status = await(fence->event, is_idle ? IDLE_WAIT_US : BUSY_WAIT_US, interrupted);
    if (status == CUDA_SUCCESS)
        fence->passed = number;
    fence->stuck = status == CUDA_ERROR_NOT_READY && !interrupted();
    return status;
}

CUresult fence_pass(const struct layout_context *context, bool is_idle, bool (*interrupted)(void)) {
    struct fence *fence = fence_of(context);
    uint64_t too_early = fence->begun;
    CUresult status = CUDA_SUCCESS;
    pthread_mutex_lock(&fence->lock);
    /* Threads that come together share one fence. */
    if (interrupted()) {
        status = CUDA_ERROR_NOT_READY;
    } else if (fence->passed <= too_early) {
        struct saved_context saved;
        status = driver_enter_context(context, &saved);
        if (status == CUDA_SUCCESS && fence->context != context->number)
            status = create(fence, context);
        if (status == CUDA_SUCCESS)
            status = pass(fence, is_idle, interrupted);
        driver_leave_context(&saved);
    }
    pthread_mutex_unlock(&fence->lock);
    return status;
}

bool fence_drain(const struct layout_context *context, bool (*interrupted)(void)) {
    struct saved_context saved;
    CUevent event = NULL;
    bool ended = driver_enter_context(context, &saved) == CUDA_SUCCESS &&
                 DRIVER(cuEventCreate, &event, cudaEventDisableTiming) == CUDA_SUCCESS &&
                 DRIVER(cuCtxRecordEvent, (CUcontext)context->handle, event) == CUDA_SUCCESS &&
                 await(event, BUSY_WAIT_US, interrupted) == CUDA_SUCCESS;
    if (ended) /* otherwise a dump may have begun, and the event ends with its context */
        DRIVER(cuEventDestroy_v2, event);
    driver_leave_context(&saved);
    return ended;
}

CUresult fence_query(const struct layout_context *context) {
    struct saved_context saved;
    CUresult status = driver_enter_context(context, &saved);
    if (status == CUDA_SUCCESS)
        status = DRIVER(cuStreamQuery, cudaStreamPerThread); /* the legacy one joins captures */
    driver_leave_context(&saved);
    return status;
}
