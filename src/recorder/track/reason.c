#include "recorder/track/reason.h"

#include <inttypes.h>

#include "recorder/track/kernel.h"
#include "recorder/track/memory.h"

static int device_attribute(CUdevice_attribute attribute, CUdevice device) {
    int value = -1;
    DRIVER(cuDeviceGetAttribute, &value, attribute, device);
    return value;
}

static bool explain_extents(struct text *text, const char *what, const char *unit,
                            const unsigned extents[3], CUdevice_attribute limit_x,
                            CUdevice device) {
    for (int axis = 0; axis < 3; axis++) {
        int limit = device_attribute(limit_x + axis, device);
        if (extents[axis] == 0)
            text_add(text, "the %s is empty: it has 0 %s in %c", what, unit, "xyz"[axis]);
        else if (limit > 0 && extents[axis] > (unsigned)limit)
            text_add(text, "the %s has %u %s in %c, the limit is %d", what, extents[axis], unit,
                     "xyz"[axis], limit);
        if (text->length)
            return true;
    }
    return false;
}

static bool explain_threads(struct text *text, const CUDA_KERNEL_NODE_PARAMS *launch,
                            CUdevice device) {
    double threads = (double)launch->blockDimX * launch->blockDimY * launch->blockDimZ;
    int most = device_attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, device);
    int own = kernel_attribute(launch->func, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, device);
    if (most > 0 && threads > most)
        text_add(text, "%.0f threads a block, the limit is %d", threads, most);
    else if (own > 0 && threads > own)
        text_add(text,
                 "%.0f threads a block, the limit is %d for this kernel, by its __launch_bounds__ "
                 "or its %d registers a thread",
                 threads, own, kernel_attribute(launch->func, CU_FUNC_ATTRIBUTE_NUM_REGS, device));
    return text->length > 0;
}

static void explain_launch(struct text *text, const CUDA_KERNEL_NODE_PARAMS *launch,
                           CUdevice device) {
    const unsigned grid[] = {launch->gridDimX, launch->gridDimY, launch->gridDimZ};
    const unsigned block[] = {launch->blockDimX, launch->blockDimY, launch->blockDimZ};
    if (explain_threads(text, launch, device) ||
        explain_extents(text, "block", "threads", block, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X,
                        device) ||
        explain_extents(text, "grid", "blocks", grid, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, device))
        return;

    int limit =
        kernel_attribute(launch->func, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, device);
    if (limit >= 0 && launch->sharedMemBytes > (unsigned)limit)
        text_add(text,
                 "%u bytes of dynamic shared memory, the limit is %d for this kernel; "
                 "cudaFuncSetAttribute can raise it to at most %d",
                 launch->sharedMemBytes, limit,
                 device_attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, device) -
                     kernel_attribute(launch->func, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, device));
}

/* One end of a copy. */
struct end {
    const char *name, *preposition;
    uint64_t address;
    bool on_device;
};

static void explain_end(struct text *text, struct end end, uint64_t size) {
    const struct layout_allocation *allocation = memory_at(end.address);
    uint64_t offset = allocation ? end.address - allocation->address : 0;
    if (end.address == 0) {
        text_add(text, "the %s is null", end.name);
    } else if (allocation && allocation->live && size > allocation->size - offset) {
        text_add(text, "%" PRIu64 " bytes %s a %" PRIu64 "-byte allocation", size, end.preposition,
                 allocation->size);
        if (offset)
            text_add(text, ", starting at its byte %" PRIu64, offset);
    } else if (allocation && !allocation->live && end.on_device) {
        text_add(text, "the %s is in a %" PRIu64 "-byte allocation that was freed", end.name,
                 allocation->size);
    }
}

/* `source` is the index of that argument, or 0 for a fill. */
static void explain_transfer(struct text *text, const struct call *call, int source,
                             size_t element_size) {
    enum function id = call->function;
    bool to_host = id == ID_cuMemcpyDtoH_v2 || id == ID_cuMemcpyDtoHAsync_v2;
    bool from_host = id == ID_cuMemcpyHtoD_v2 || id == ID_cuMemcpyHtoDAsync_v2;
    uint64_t size = call_argument(call, KIND_SIZE).number * element_size;
    explain_end(text, (struct end){"destination", "into", call->arguments[0].number, !to_host},
                size);
    if (source && !text->length)
        explain_end(text,
                    (struct end){"source", "out of", call->arguments[source].number, !from_host},
                    size);
}

static void explain_free(struct text *text, const struct call *call) {
    uint64_t address = call->arguments[0].number;
    const struct layout_allocation *allocation = memory_at(address);
    if (!allocation)
        return;
    if (!allocation->live)
        text_add(text, "the %" PRIu64 "-byte allocation was already freed", allocation->size);
    else if (address != allocation->address)
        text_add(text, "the pointer is %" PRIu64 " bytes into a %" PRIu64 "-byte allocation",
                 address - allocation->address, allocation->size);
    else if ((allocation->kind == MEMORY_PINNED) != (call->function == ID_cuMemFreeHost))
        text_add(text, "the pointer is to %s memory, which another function frees",
                 allocation->kind == MEMORY_PINNED ? "pinned host" : "device");
}

static void explain_memory(struct text *text, const struct call *call) {
    switch (call->function) {
    case ID_cuMemcpy:
    case ID_cuMemcpyAsync:
    case ID_cuMemcpyHtoD_v2:
    case ID_cuMemcpyHtoDAsync_v2:
    case ID_cuMemcpyDtoH_v2:
    case ID_cuMemcpyDtoHAsync_v2:
    case ID_cuMemcpyDtoD_v2:
    case ID_cuMemcpyDtoDAsync_v2:
        explain_transfer(text, call, 1, 1);
        break;
    case ID_cuMemcpyPeer:
    case ID_cuMemcpyPeerAsync:
        explain_transfer(text, call, 2, 1);
        break;
    case ID_cuMemsetD8_v2:
    case ID_cuMemsetD8Async:
        explain_transfer(text, call, 0, sizeof(uint8_t));
        break;
    case ID_cuMemsetD16_v2:
    case ID_cuMemsetD16Async:
        explain_transfer(text, call, 0, sizeof(uint16_t));
        break;
    case ID_cuMemsetD32_v2:
    case ID_cuMemsetD32Async:
        explain_transfer(text, call, 0, sizeof(uint32_t));
        break;
    case ID_cuMemFree_v2:
    case ID_cuMemFreeAsync:
    case ID_cuMemFreeHost:
        explain_free(text, call);
        break;
    default:
        break;
    }
}

void reason_for(struct text *text, const struct call *call, CUdevice device) {
    CUDA_KERNEL_NODE_PARAMS launch;
    if (call->status != CUDA_ERROR_INVALID_VALUE &&
        call->status != CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES)
        return;
    if (!kernel_of_call(call, &launch)) {
        recorder_lock();
        explain_memory(text, call);
        recorder_unlock();
    } else if (launch.func && device >= 0) {
        explain_launch(text, &launch, device);
    }
}
