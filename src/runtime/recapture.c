/* Capturing into a graph once more, with a callback for each node whose parameters have changed. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "runtime/node.h"
#include "runtime/runtime.h"

/* Nothing tells when the driver has done with a callback. So each distinct one is kept for good. */
struct callback {
    SLIST_ENTRY(callback) link;
    struct cudaGraphRecaptureCallbackData users;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static SLIST_HEAD(, callback) callbacks;

static bool keep(struct callback **kept, const struct cudaGraphRecaptureCallbackData *users) {
    pthread_mutex_lock(&lock);
    struct callback *entry = SLIST_FIRST(&callbacks);
    while (entry && (entry->users.callbackFunc != users->callbackFunc ||
                     entry->users.userData != users->userData))
        entry = SLIST_NEXT(entry, link);
    if (!entry && (entry = malloc(sizeof *entry))) {
        entry->users = *users;
        SLIST_INSERT_HEAD(&callbacks, entry, link);
    }
    pthread_mutex_unlock(&lock);
    *kept = entry;
    return entry || fail(cudaErrorMemoryAllocation, "the host is out of memory");
}

static CUresult relay(void *data, CUgraphNode node, const CUgraphNodeParams *original,
                      const CUgraphNodeParams *recaptured, CUgraphRecaptureStatus status) {
    const struct cudaGraphRecaptureCallbackData *users = &((struct callback *)data)->users;
    struct cudaGraphNodeParams before, after;
    if ((original && !node_from_driver(&before, original)) ||
        (recaptured && !node_from_driver(&after, recaptured)))
        return CUDA_ERROR_INVALID_VALUE;
    return (CUresult)users->callbackFunc(users->userData, node, original ? &before : NULL,
                                         recaptured ? &after : NULL, status);
}

cudaError_t cudaStreamBeginRecaptureToGraph(cudaStream_t stream, enum cudaStreamCaptureMode mode,
                                            cudaGraph_t graph,
                                            struct cudaGraphRecaptureCallbackData *callback) {
    struct callback *kept = NULL;
    return FINISH(
        enter() && (!callback || !callback->callbackFunc || keep(&kept, callback)) &&
        try_cuStreamBeginRecaptureToGraph(stream, mode, graph, kept ? relay : NULL, kept) &&
        note_new_capture());
}
