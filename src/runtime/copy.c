/* Copies of one run of bytes. */
#include "runtime/copy.h"

#include "runtime/pointer.h"
#include "runtime/runtime.h"

static const struct kind {
    const char *name;
    CUmemorytype dst, src;
} kinds[] = {
    [cudaMemcpyHostToHost] = {"cudaMemcpyHostToHost", CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_HOST},
    [cudaMemcpyHostToDevice] = {"cudaMemcpyHostToDevice", CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST},
    [cudaMemcpyDeviceToHost] = {"cudaMemcpyDeviceToHost", CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_DEVICE},
    [cudaMemcpyDeviceToDevice] = {"cudaMemcpyDeviceToDevice", CU_MEMORYTYPE_DEVICE,
                                  CU_MEMORYTYPE_DEVICE},
    [cudaMemcpyDefault] = {"cudaMemcpyDefault", CU_MEMORYTYPE_UNIFIED, CU_MEMORYTYPE_UNIFIED},
};

static bool check_kind(enum cudaMemcpyKind kind) {
    return kind < COUNT(kinds) ||
           fail(cudaErrorInvalidMemcpyDirection, "%d is no cudaMemcpyKind; they run from 0 to %zu",
                (int)kind, COUNT(kinds) - 1);
}

bool memory_types(CUmemorytype *dst, CUmemorytype *src, enum cudaMemcpyKind kind) {
    if (!check_kind(kind))
        return false;
    *dst = kinds[kind].dst;
    *src = kinds[kind].src;
    return true;
}

bool check_to_device(enum cudaMemcpyKind kind, const char *what) {
    return check_kind(kind) &&
           (kinds[kind].dst != CU_MEMORYTYPE_HOST ||
            fail(cudaErrorInvalidMemcpyDirection,
                 "%s copies to the host, but the destination is %s on the device", kinds[kind].name,
                 what));
}

bool check_from_device(enum cudaMemcpyKind kind, const char *what) {
    return check_kind(kind) && (kinds[kind].src != CU_MEMORYTYPE_HOST ||
                                fail(cudaErrorInvalidMemcpyDirection,
                                     "%s copies from the host, but the source is %s on the device",
                                     kinds[kind].name, what));
}

bool check_pitch(const char *role, size_t pitch, size_t width) {
    return width <= pitch ||
           fail(cudaErrorInvalidPitchValue, "a row of %zu bytes exceeds the %s's pitch of %zu",
                width, role, pitch);
}

static bool submit(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                   const cudaStream_t *stream) {
    switch (kind) {
    case cudaMemcpyHostToDevice:
        return stream ? try_cuMemcpyHtoDAsync_v2(address(dst), src, count, *stream)
                      : try_cuMemcpyHtoD_v2(address(dst), src, count);
    case cudaMemcpyDeviceToHost:
        return stream ? try_cuMemcpyDtoHAsync_v2(dst, address(src), count, *stream)
                      : try_cuMemcpyDtoH_v2(dst, address(src), count);
    case cudaMemcpyDeviceToDevice:
        return stream ? try_cuMemcpyDtoDAsync_v2(address(dst), address(src), count, *stream)
                      : try_cuMemcpyDtoD_v2(address(dst), address(src), count);
    default:
        return stream ? try_cuMemcpyAsync(address(dst), address(src), count, *stream)
                      : try_cuMemcpy(address(dst), address(src), count);
    }
}

bool copy_bytes(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                const cudaStream_t *stream) {
    return count == 0 || (check_kind(kind) && (submit(dst, src, count, kind, stream) ||
                                               explain_copy(dst, count, src, count, kind)));
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind) {
    return FINISH(enter() && copy_bytes(dst, src, count, kind, BLOCKING));
}

HOT cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                                cudaStream_t stream) {
    return FINISH(ENTERED(copy_bytes(dst, src, count, kind, &stream)));
}

static bool copy_between(void *dst, int dst_device, const void *src, int src_device, size_t count,
                         const cudaStream_t *stream) {
    CUcontext to, from;
    if (count == 0)
        return enter();
    if (!enter() || !primary_context(&to, dst_device) || !primary_context(&from, src_device))
        return false;
    return (stream ? try_cuMemcpyPeerAsync(address(dst), to, address(src), from, count, *stream)
                   : try_cuMemcpyPeer(address(dst), to, address(src), from, count)) ||
           explain_copy(dst, count, src, count, cudaMemcpyDeviceToDevice);
}

cudaError_t cudaMemcpyPeer(void *dst, int dst_device, const void *src, int src_device,
                           size_t count) {
    return FINISH(copy_between(dst, dst_device, src, src_device, count, BLOCKING));
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dst_device, const void *src, int src_device,
                                size_t count, cudaStream_t stream) {
    return FINISH(copy_between(dst, dst_device, src, src_device, count, &stream));
}

cudaError_t cudaMemcpyBatchAsync(void *const *dsts, const void *const *srcs, const size_t *sizes,
                                 size_t count, struct cudaMemcpyAttributes *attrs,
                                 size_t *attrs_idxs, size_t num_attrs, cudaStream_t stream) {
    return FINISH(enter() && try_cuMemcpyBatchAsync_v2((CUdeviceptr *)dsts, (CUdeviceptr *)srcs,
                                                       (size_t *)sizes, count, attrs, attrs_idxs,
                                                       num_attrs, stream));
}

cudaError_t cudaMemcpyWithAttributesAsync(void *dst, const void *src, size_t size,
                                          struct cudaMemcpyAttributes *attributes,
                                          cudaStream_t stream) {
    return FINISH(enter() && try_cuMemcpyWithAttributesAsync(address(dst), address(src), size,
                                                             attributes, stream));
}
