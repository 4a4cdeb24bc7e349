#include "stand_in_memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

enum { TOTAL = 1 << 30, PAGE = 2 << 20, RESERVED_PAGES = 1 << 19, CANARY = 0xa5 };

#define POOL ((CUmemoryPool)0xb0)

/* A handle is a file's descriptor, with this added if the memory is the host's. */
#define ON_HOST (1ULL << 32)

static _Atomic CUdeviceptr reserved;
static struct {
    unsigned long long handle; /* or 0 */
    CUmemAccess_flags access;
} pages[RESERVED_PAGES];
static _Atomic size_t used;
static _Atomic(CUstream) stalled;
static _Atomic(CUevent) pending;
static _Atomic(CUhostFn) end_graph;
static _Atomic int graphs;

static bool is_reserved(CUdeviceptr address) {
    return reserved && (address - reserved) / PAGE < RESERVED_PAGES;
}

#define PAGE_AT(address) pages[((address)-reserved) / PAGE]

static void check_canaries(unsigned blocks, void **arguments) {
    uint64_t *board = *(uint64_t **)arguments[0];
    for (const uint64_t *range = arguments[1]; blocks-- > 0; range += 3) {
        uint8_t *first = NULL, *last = NULL;
        for (uint8_t *byte = (uint8_t *)range[0]; byte < (uint8_t *)range[0] + range[1]; byte++) {
            first = first || *byte == CANARY ? first : byte;
            last = *byte == CANARY ? last : byte;
            *byte = CANARY;
        }
        if (!first)
            continue;
        uint64_t report[] = {(uintptr_t)first, (uintptr_t)last, range[2], board[0] + 1};
        memcpy(board + 4 + board[0]++ % 256 * 4, report, sizeof report);
    }
}

bool memory_run_kernel(const char *name, unsigned blocks, CUstream stream, void **arguments) {
    bool writes = strcmp(name, "poke") == 0;
    if (strcmp(name, "cure_check_canaries") == 0)
        check_canaries(blocks, arguments);
    if (strcmp(name, "stall") == 0)
        stalled = stream;
    if (!writes && strcmp(name, "peek") != 0)
        return true;
    CUdeviceptr address = *(CUdeviceptr *)arguments[0] + *(int *)arguments[1];
    if (!is_reserved(address))
        return true;
    CUmemAccess_flags access = PAGE_AT(address).access;
    if (writes && access == cudaMemAccessFlagsProtReadWrite)
        *(uint8_t *)address = 1;
    return writes ? access == cudaMemAccessFlagsProtReadWrite : access != 0;
}

void memory_record(CUevent event, CUstream stream) {
    if (stream && stream == stalled)
        pending = event;
}

bool memory_is_pending(CUevent event) {
    return event == pending;
}

size_t memory_free(void) {
    return TOTAL - used;
}

void stand_in_release(void) {
    stalled = NULL;
    pending = NULL;
    for (; graphs > 0; graphs--)
        ((CUhostFn)end_graph)(NULL);
}

CUresult cuUserObjectCreate(CUuserObject *object, void *pointer, CUhostFn destroy,
                            unsigned initial_refcount, unsigned flags) {
    end_graph = destroy;
    graphs++;
    return CUDA_SUCCESS;
}

CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned count,
                                 unsigned flags) {
    return CUDA_SUCCESS;
}

CUresult cuCtxRecordEvent(CUcontext context, CUevent event) {
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice device) {
    *bytes = TOTAL;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device) {
    *pool = POOL;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device) {
    return cuDeviceGetDefaultMemPool(pool, device);
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    return cuModuleGetFunction((CUfunction *)module, NULL, ""); /* a module holds one kernel */
}

CUresult cuMemHostAlloc(void **pointer, size_t size, unsigned flags) {
    *pointer = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr dst_device, const void *src_host, size_t size,
                              CUstream stream) {
    memcpy((void *)dst_device, src_host, size);
    return CUDA_SUCCESS;
}

CUresult cuMemAddressReserve(CUdeviceptr *address, size_t size, size_t alignment,
                             CUdeviceptr wanted, unsigned long long flags) {
    void *range = mmap(NULL, size + PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (range == MAP_FAILED)
        return CUDA_ERROR_OUT_OF_MEMORY;
    reserved = *address = ((uintptr_t)range + PAGE - 1) / PAGE * PAGE;
    return CUDA_SUCCESS;
}

CUresult cuMemCreate(unsigned long long *handle, size_t size, const void *properties,
                     unsigned long long flags) {
    bool on_host =
        ((const CUmemAllocationProp *)properties)->location.type != cudaMemLocationTypeDevice;
    if (!on_host && size > memory_free())
        return CUDA_ERROR_OUT_OF_MEMORY;
    int file = memfd_create("gpu", MFD_CLOEXEC);
    *handle = (unsigned)file | (on_host ? ON_HOST : 0);
    return ftruncate(file, (off_t)size) == 0 ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemRelease(unsigned long long handle) {
    close((int)handle);
    return CUDA_SUCCESS;
}

/* Outside the reserved range, it only pretends. */
CUresult cuMemMap(CUdeviceptr address, size_t size, size_t offset, unsigned long long handle,
                  unsigned long long flags) {
    if (!is_reserved(address))
        return CUDA_SUCCESS;
    if (mmap((void *)address, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, (int)handle,
             0) == MAP_FAILED)
        return CUDA_ERROR_INVALID_VALUE;
    unsigned long long own = (unsigned)dup((int)handle) | (handle & ON_HOST);
    for (size_t at = 0; at < size; at += PAGE)
        PAGE_AT(address + at).handle = own;
    used += handle & ON_HOST ? 0 : size;
    return CUDA_SUCCESS;
}

CUresult cuMemSetAccess(CUdeviceptr address, size_t size, const CUmemAccessDesc *access,
                        size_t count) {
    for (size_t at = 0; at < size; at += PAGE)
        PAGE_AT(address + at).access = access->flags;
    return CUDA_SUCCESS;
}

CUresult cuMemUnmap(CUdeviceptr address, size_t size) {
    if (!is_reserved(address))
        return CUDA_SUCCESS;
    for (size_t at = 0; at < size; at += PAGE) {
        unsigned long long handle = PAGE_AT(address + at).handle;
        if (at + PAGE == size || PAGE_AT(address + at + PAGE).handle != handle)
            close((int)handle);
        used -= handle & ON_HOST ? 0 : PAGE;
        memset(&PAGE_AT(address + at), 0, sizeof *pages);
    }
    void *range =
        mmap((void *)address, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    return range == MAP_FAILED ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange_v2(CUdeviceptr *base, size_t *size, CUdeviceptr address) {
    *base = address / PAGE * PAGE;
    *size = PAGE;
    return is_reserved(address) && PAGE_AT(address).handle ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuMemRetainAllocationHandle(unsigned long long *handle, void *address) {
    *handle = (unsigned)dup((int)PAGE_AT((CUdeviceptr)address).handle);
    return CUDA_SUCCESS;
}

CUresult cuMemExportToShareableHandle(void *shareable, unsigned long long handle,
                                      CUmemAllocationHandleType type, unsigned long long flags) {
    *(int *)shareable = dup((int)handle);
    return CUDA_SUCCESS;
}

CUresult cuMemImportFromShareableHandle(unsigned long long *handle, void *shareable,
                                        CUmemAllocationHandleType type) {
    *handle = (unsigned)dup((int)(intptr_t)shareable);
    return CUDA_SUCCESS;
}

/* What only the guard answers. */

CUresult cuMemAllocPitch_v2(CUdeviceptr *address, size_t *pitch, size_t width, size_t height,
                            unsigned element_size) {
    return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address) {
    return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuIpcOpenMemHandle_v2(CUdeviceptr *address, CUipcMemHandle handle, unsigned flags) {
    return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuIpcCloseMemHandle(CUdeviceptr address) {
    return CUDA_ERROR_NOT_SUPPORTED;
}
