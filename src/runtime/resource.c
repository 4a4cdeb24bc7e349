/* The parts of a GPU, from which green contexts are made. */
#include "runtime/runtime.h"

cudaError_t cudaDeviceGetDevResource(int device, cudaDevResource *resource,
                                     enum cudaDevResourceType type) {
    return FINISH(NEED(resource) && check_device(device) &&
                  try_cuDeviceGetDevResource(device, resource, type));
}

cudaError_t cudaStreamGetDevResource(cudaStream_t stream, cudaDevResource *resource,
                                     enum cudaDevResourceType type) {
    return FINISH(NEED(resource) && enter() && try_cuStreamGetDevResource(stream, resource, type));
}

cudaError_t cudaDevSmResourceSplitByCount(cudaDevResource *result, unsigned *num_groups,
                                          const cudaDevResource *input, cudaDevResource *remainder,
                                          unsigned flags, unsigned min_count) {
    return FINISH(
        NEED(num_groups) && NEED(input) && start() &&
        try_cuDevSmResourceSplitByCount(result, num_groups, input, remainder, flags, min_count));
}

cudaError_t cudaDevSmResourceSplit(cudaDevResource *result, unsigned num_groups,
                                   const cudaDevResource *input, cudaDevResource *remainder,
                                   unsigned flags, cudaDevSmResourceGroupParams *group_params) {
    return FINISH(
        NEED(input) && NEED(group_params) && start() &&
        try_cuDevSmResourceSplit(result, num_groups, input, remainder, flags, group_params));
}

cudaError_t cudaDevResourceGenerateDesc(cudaDevResourceDesc_t *desc, cudaDevResource *resources,
                                        unsigned num_resources) {
    return FINISH(NEED(desc) && NEED(resources) && start() &&
                  try_cuDevResourceGenerateDesc(desc, resources, num_resources));
}
