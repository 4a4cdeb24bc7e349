/* Copies in three dimensions. The runtime counts an array's elements, and the driver bytes. */
#include "runtime/copy.h"

#include "runtime/format.h"
#include "runtime/runtime.h"

/* Widths and places at both ends count an array's elements, or bytes if there is none. NVIDIA's
 * reference says that a place in plain memory always counts bytes, but its runtime does this. */
static bool find_unit(struct element *unit, cudaArray_t dst, cudaArray_t src) {
    struct array_shape to = {.element = {.size = 1, .side = 1}}, from;
    if ((dst && !array_shape(&to, dst)) || (src && !array_shape(&from, src)))
        return false;
    *unit = src ? from.element : to.element;
    return !dst || to.element.size == unit->size ||
           fail(cudaErrorInvalidValue,
                "the source's elements are %u bytes, and the destination's %u", unit->size,
                to.element.size);
}

static size_t blocks(size_t count, struct element unit) {
    return (count + unit.side - 1) / unit.side;
}

static bool check_end(const char *role, cudaArray_t array, const struct cudaPitchedPtr *memory) {
    return !array != !memory->ptr ||
           fail(cudaErrorInvalidValue, "the %s needs either an array or a pointer, and has %s",
                role, array ? "both" : "neither");
}

/* NVIDIA's runtime blames the pitch only if it is less than the width as given, in elements. */
static bool check_memory(const char *role, const struct cudaPitchedPtr *memory,
                         const CUDA_MEMCPY3D *copy, size_t width) {
    if (!memory->ptr)
        return true;
    if (copy->Depth > 1 && copy->Height > memory->ysize)
        return fail(cudaErrorInvalidPitchValue, "a slice of %zu rows exceeds the %s's ysize of %zu",
                    copy->Height, role, memory->ysize);
    if ((copy->Height <= 1 && copy->Depth <= 1) ||
        check_pitch(role, memory->pitch, copy->WidthInBytes))
        return true;
    if (width <= memory->pitch)
        draft_status(cudaErrorInvalidValue);
    return false;
}

/* Unlike a copy of rows, this has no status for a kind that does not suit an array. */
static bool check_arrays(const struct cudaMemcpy3DParms *params) {
    if ((!params->dstArray || check_to_device(params->kind, "an array")) &&
        (!params->srcArray || check_from_device(params->kind, "an array")))
        return true;
    draft_status(cudaErrorInvalidValue);
    return false;
}

bool copy_to_driver(CUDA_MEMCPY3D *copy, const struct cudaMemcpy3DParms *params) {
    struct element unit;
    if (!check_end("destination", params->dstArray, &params->dstPtr) ||
        !check_end("source", params->srcArray, &params->srcPtr) ||
        !find_unit(&unit, params->dstArray, params->srcArray))
        return false;
    *copy = (CUDA_MEMCPY3D){
        .dstXInBytes = params->dstPos.x / unit.side * unit.size,
        .dstY = params->dstPos.y / unit.side,
        .dstZ = params->dstPos.z,
        .dstHost = params->dstPtr.ptr,
        .dstDevice = address(params->dstPtr.ptr),
        .dstArray = params->dstArray,
        .dstPitch = params->dstPtr.pitch,
        .dstHeight = params->dstPtr.ysize,
        .srcXInBytes = params->srcPos.x / unit.side * unit.size,
        .srcY = params->srcPos.y / unit.side,
        .srcZ = params->srcPos.z,
        .srcHost = params->srcPtr.ptr,
        .srcDevice = address(params->srcPtr.ptr),
        .srcArray = params->srcArray,
        .srcPitch = params->srcPtr.pitch,
        .srcHeight = params->srcPtr.ysize,
        .WidthInBytes = blocks(params->extent.width, unit) * unit.size,
        .Height = blocks(params->extent.height, unit),
        .Depth = params->extent.depth,
    };
    if (!memory_types(&copy->dstMemoryType, &copy->srcMemoryType, params->kind))
        return false;
    if (params->dstArray)
        copy->dstMemoryType = CU_MEMORYTYPE_ARRAY;
    if (params->srcArray)
        copy->srcMemoryType = CU_MEMORYTYPE_ARRAY;
    return check_arrays(params) &&
           check_memory("destination", &params->dstPtr, copy, params->extent.width) &&
           check_memory("source", &params->srcPtr, copy, params->extent.width);
}

static enum cudaMemcpyKind kind_of(CUmemorytype dst, CUmemorytype src) {
    if (dst == CU_MEMORYTYPE_UNIFIED || src == CU_MEMORYTYPE_UNIFIED)
        return cudaMemcpyDefault;
    if (src == CU_MEMORYTYPE_HOST)
        return dst == CU_MEMORYTYPE_HOST ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice;
    return dst == CU_MEMORYTYPE_HOST ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice;
}

static struct cudaPitchedPtr memory_of(CUmemorytype type, const void *host, CUdeviceptr device,
                                       size_t pitch, size_t height) {
    if (type == CU_MEMORYTYPE_ARRAY)
        return (struct cudaPitchedPtr){0};
    return (struct cudaPitchedPtr){.ptr = type == CU_MEMORYTYPE_HOST ? (void *)host
                                                                     : pointer_at(device),
                                   .pitch = pitch,
                                   .ysize = height};
}

bool copy_from_driver(struct cudaMemcpy3DParms *params, const CUDA_MEMCPY3D *copy) {
    cudaArray_t dst_array = copy->dstMemoryType == CU_MEMORYTYPE_ARRAY ? copy->dstArray : NULL;
    cudaArray_t src_array = copy->srcMemoryType == CU_MEMORYTYPE_ARRAY ? copy->srcArray : NULL;
    struct element unit;
    if (!find_unit(&unit, dst_array, src_array))
        return false;
    *params = (struct cudaMemcpy3DParms){
        .dstArray = dst_array,
        .dstPos = {copy->dstXInBytes / unit.size * unit.side, copy->dstY * unit.side, copy->dstZ},
        .dstPtr = memory_of(copy->dstMemoryType, copy->dstHost, copy->dstDevice, copy->dstPitch,
                            copy->dstHeight),
        .srcArray = src_array,
        .srcPos = {copy->srcXInBytes / unit.size * unit.side, copy->srcY * unit.side, copy->srcZ},
        .srcPtr = memory_of(copy->srcMemoryType, copy->srcHost, copy->srcDevice, copy->srcPitch,
                            copy->srcHeight),
        .extent = {copy->WidthInBytes / unit.size * unit.side, copy->Height * unit.side,
                   copy->Depth},
        .kind = kind_of(copy->dstMemoryType, copy->srcMemoryType),
    };
    return true;
}

static bool is_empty(struct cudaExtent extent) {
    return !extent.width || !extent.height || !extent.depth;
}

static bool explain_box(const CUDA_MEMCPY3D *copy) {
    if (failed_with(cudaErrorInvalidValue))
        return because("%zu bytes x %zu rows x %zu slices, from (%zu bytes, %zu, %zu) to (%zu "
                       "bytes, %zu, %zu), do not fit the source or the destination",
                       copy->WidthInBytes, copy->Height, copy->Depth, copy->srcXInBytes, copy->srcY,
                       copy->srcZ, copy->dstXInBytes, copy->dstY, copy->dstZ);
    return false;
}

static bool copy_box(const struct cudaMemcpy3DParms *params, const cudaStream_t *stream) {
    CUDA_MEMCPY3D copy;
    if (!NEED(params) || !enter())
        return false;
    return is_empty(params->extent) ||
           (copy_to_driver(&copy, params) &&
            ((stream ? try_cuMemcpy3DAsync_v2(&copy, *stream) : try_cuMemcpy3D_v2(&copy)) ||
             explain_box(&copy)));
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *params) {
    return FINISH(copy_box(params, BLOCKING));
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *params, cudaStream_t stream) {
    return FINISH(copy_box(params, &stream));
}

static bool copy_box_between(const struct cudaMemcpy3DPeerParms *params,
                             const cudaStream_t *stream) {
    struct cudaMemcpy3DParms box = {
        params->srcArray, params->srcPos, params->srcPtr, params->dstArray,
        params->dstPos,   params->dstPtr, params->extent, cudaMemcpyDeviceToDevice,
    };
    CUDA_MEMCPY3D_PEER copy;
    return enter() && copy_to_driver(&copy, &box) &&
           primary_context(&copy.dstContext, params->dstDevice) &&
           primary_context(&copy.srcContext, params->srcDevice) &&
           (is_empty(box.extent) ||
            (stream ? try_cuMemcpy3DPeerAsync(&copy, *stream) : try_cuMemcpy3DPeer(&copy)) ||
            explain_box(&copy));
}

cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *params) {
    return FINISH(NEED(params) && copy_box_between(params, BLOCKING));
}

cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *params, cudaStream_t stream) {
    return FINISH(NEED(params) && copy_box_between(params, &stream));
}

cudaError_t cudaMemcpy3DBatchAsync(size_t num_ops, struct cudaMemcpy3DBatchOp *op_list,
                                   unsigned long long flags, cudaStream_t stream) {
    return FINISH(enter() && try_cuMemcpy3DBatchAsync_v2(num_ops, op_list, flags, stream));
}

cudaError_t cudaMemcpy3DWithAttributesAsync(struct cudaMemcpy3DBatchOp *op,
                                            unsigned long long flags, cudaStream_t stream) {
    return FINISH(enter() && try_cuMemcpy3DWithAttributesAsync(op, flags, stream));
}
