/* Managed memory, and advice on where it should lie. */
#include "runtime/runtime.h"

#include "runtime/memory.h"

static bool allocate(void **pointer, size_t size, unsigned flags) {
    *pointer = NULL;
    return size == 0 || try_cuMemAllocManaged((CUdeviceptr *)pointer, size, flags) ||
           explain_allocation(size);
}

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned flags) {
    return FINISH(NEED(pointer) && enter() && allocate(pointer, size, flags));
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t length,
                                     unsigned flags) {
    return FINISH(enter() && try_cuStreamAttachMemAsync(stream, address(pointer), length, flags));
}

cudaError_t cudaMemAdvise(const void *pointer, size_t count, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation location) {
    return FINISH(enter() && try_cuMemAdvise_v2(address(pointer), count, advice, location));
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t count, struct cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
    return FINISH(enter() &&
                  try_cuMemPrefetchAsync_v2(address(pointer), count, location, flags, stream));
}

cudaError_t cudaMemPrefetchBatchAsync(void **pointers, size_t *sizes, size_t count,
                                      struct cudaMemLocation *locations, size_t *location_indices,
                                      size_t num_locations, unsigned long long flags,
                                      cudaStream_t stream) {
    return FINISH(enter() &&
                  try_cuMemPrefetchBatchAsync((CUdeviceptr *)pointers, sizes, count, locations,
                                              location_indices, num_locations, flags, stream));
}

cudaError_t cudaMemDiscardBatchAsync(void **pointers, size_t *sizes, size_t count,
                                     unsigned long long flags, cudaStream_t stream) {
    return FINISH(enter() &&
                  try_cuMemDiscardBatchAsync((CUdeviceptr *)pointers, sizes, count, flags, stream));
}

cudaError_t cudaMemDiscardAndPrefetchBatchAsync(void **pointers, size_t *sizes, size_t count,
                                                struct cudaMemLocation *locations,
                                                size_t *location_indices, size_t num_locations,
                                                unsigned long long flags, cudaStream_t stream) {
    return FINISH(enter() && try_cuMemDiscardAndPrefetchBatchAsync(
                                 (CUdeviceptr *)pointers, sizes, count, locations, location_indices,
                                 num_locations, flags, stream));
}

cudaError_t cudaMemRangeGetAttribute(void *data, size_t data_size,
                                     enum cudaMemRangeAttribute attribute, const void *pointer,
                                     size_t count) {
    return FINISH(enter() &&
                  try_cuMemRangeGetAttribute(data, data_size, attribute, address(pointer), count));
}

cudaError_t cudaMemRangeGetAttributes(void **data, size_t *data_sizes,
                                      enum cudaMemRangeAttribute *attributes, size_t num_attributes,
                                      const void *pointer, size_t count) {
    return FINISH(enter() && try_cuMemRangeGetAttributes(data, data_sizes, attributes,
                                                         num_attributes, address(pointer), count));
}

cudaError_t cudaMemGetLocationInfo(void *pointer, size_t size, size_t summary_granularity,
                                   size_t sampling_granularity, struct cudaMemLocation *locations) {
    return FINISH(enter() && try_cuMemGetLocationInfo(address(pointer), size, summary_granularity,
                                                      sampling_granularity, locations));
}
