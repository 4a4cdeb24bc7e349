#include "recorder/intervene/guard/pages.h"

#include <stdlib.h>

#include "recorder/intervene/guard/guard.h"
#include "recorder/track/stream.h"

/* Unmapped pages between two slots. An address is used again only after all the others. */
enum { GAP = 16, MOST_DEVICES = 64 };

/* Returns the first of that many pages with a gap on each side, or 0. */
static uint32_t find_room(struct heap *heap, uint32_t pages) {
    uint32_t vacant = 0;
    for (uint32_t step = 0; step < 2 * HEAP_PAGES; step++) {
        uint32_t page = (heap->next_page + step) % HEAP_PAGES;
        vacant = heap->slots[page] || page == 0 ? 0 : vacant + 1;
        if (vacant == pages + 2 * GAP) {
            heap->next_page = page + 1 - GAP;
            return heap->next_page - pages;
        }
    }
    return 0;
}

static bool allow(const struct heap *heap, CUdeviceptr address, size_t size,
                  CUmemAccess_flags flags) {
    CUmemAccessDesc access[MOST_DEVICES];
    size_t count = 0;
    for (int device = 0; device < MOST_DEVICES; device++)
        if (device == heap->context.device || heap->peers >> device & 1)
            access[count++] = (CUmemAccessDesc){{cudaMemLocationTypeDevice, device}, flags};
    return DRIVER(cuMemSetAccess, address, size, access, count) == CUDA_SUCCESS;
}

static bool map(const struct heap *heap, CUdeviceptr address, size_t size,
                unsigned long long handle, CUmemAccess_flags flags) {
    if (DRIVER(cuMemMap, address, size, 0, handle, 0) != CUDA_SUCCESS)
        return false;
    bool allowed = allow(heap, address, size, flags);
    if (!allowed)
        DRIVER(cuMemUnmap, address, size);
    return allowed;
}

static bool device_has(const struct heap *heap, CUdevice_attribute attribute) {
    int value = 0;
    DRIVER(cuDeviceGetAttribute, &value, attribute, heap->context.device);
    return value != 0;
}

/* Like the driver's own memory, it can be shared with a process and reached by a network card. */
static CUmemAllocationProp on_device(const struct heap *heap) {
    bool can_share =
        device_has(heap, CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED);
    return (CUmemAllocationProp){
        cudaMemAllocationTypePinned,
        can_share ? cudaMemHandleTypePosixFileDescriptor : cudaMemHandleTypeNone,
        {cudaMemLocationTypeDevice, heap->context.device},
        .allocFlags.gpuDirectRDMACapable =
            device_has(heap, CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED)};
}

static bool map_new(const struct heap *heap, CUdeviceptr address, size_t size,
                    CUmemAllocationProp properties) {
    unsigned long long handle;
    if (size == 0)
        return true;
    if (DRIVER(cuMemCreate, &handle, size, &properties, 0) != CUDA_SUCCESS)
        return false;
    bool mapped = map(heap, address, size, handle, cudaMemAccessFlagsProtReadWrite);
    DRIVER(cuMemRelease, handle); /* the mapping holds the memory */
    return mapped;
}

static struct slot *open_slot(struct heap *heap, uint32_t pages) {
    uint32_t first = find_room(heap, pages);
    struct slot *slot = first ? malloc(sizeof *slot) : NULL;
    if (slot)
        *slot = (struct slot){.base = heap->base + (uint64_t)first * HEAP_PAGE, .pages = pages};
    return slot;
}

static void set_pages(struct heap *heap, const struct slot *slot, struct slot *value) {
    for (uint32_t i = 0; i < slot->pages; i++)
        heap->slots[(slot->base - heap->base) / HEAP_PAGE + i] = value;
}

static struct slot *close_slot(struct heap *heap, struct slot *slot, bool mapped) {
    if (!mapped) {
        free(slot);
        return NULL;
    }
    set_pages(heap, slot, slot);
    heap->pages += slot->pages;
    heap->host_pages += slot->host_pages;
    return slot;
}

struct slot *pages_map(struct heap *heap, uint32_t pages, uint32_t host_pages) {
    static const CUmemAllocationProp on_host = {cudaMemAllocationTypePinned,
                                                .location.type = cudaMemLocationTypeHostNuma};
    struct slot *slot = open_slot(heap, pages);
    if (!slot)
        return NULL;
    slot->host_pages = host_pages;
    size_t near = (size_t)(pages - host_pages) * HEAP_PAGE;
    bool mapped = map_new(heap, slot->base, near, on_device(heap));
    if (mapped && !map_new(heap, slot->base + near, slot_bytes(slot) - near, on_host)) {
        DRIVER(cuMemUnmap, slot->base, near);
        mapped = false;
    }
    return close_slot(heap, slot, mapped);
}

struct slot *pages_map_handle(struct heap *heap, uint32_t pages, unsigned long long handle) {
    struct slot *slot = open_slot(heap, pages);
    return close_slot(
        heap, slot,
        slot && map(heap, slot->base, slot_bytes(slot), handle, cudaMemAccessFlagsProtReadWrite));
}

void pages_unmap(struct heap *heap, struct slot *slot) {
    pages_unpad(slot);
    DRIVER(cuMemUnmap, slot->base, slot_bytes(slot));
    set_pages(heap, slot, NULL);
    heap->pages -= slot->pages;
    heap->host_pages -= slot->host_pages;
    free(slot);
}

void pages_pad(struct heap *heap, struct slot *slot) {
    CUmemAllocationProp properties = on_device(heap);
    if (heap->filler || !DRIVER(cuMemCreate, &heap->filler, HEAP_PAGE, &properties, 0))
        slot->is_padded =
            map(heap, slot_end(slot), HEAP_PAGE, heap->filler, cudaMemAccessFlagsProtRead);
}

void pages_unpad(struct slot *slot) {
    if (slot->is_padded)
        DRIVER(cuMemUnmap, slot_end(slot), HEAP_PAGE);
    slot->is_padded = false;
}

static void allow_list(const struct heap *heap, const struct slot_list *list) {
    const struct slot *slot;
    TAILQ_FOREACH (slot, list, in_list) {
        allow(heap, slot->base, slot_bytes(slot), cudaMemAccessFlagsProtReadWrite);
        if (slot->is_padded)
            allow(heap, slot_end(slot), HEAP_PAGE, cudaMemAccessFlagsProtRead);
    }
}

static void add_peer(struct heap *heap, int device) {
    if (device < 0 || device >= MOST_DEVICES || device == heap->context.device ||
        heap->peers >> device & 1)
        return;
    heap->peers |= (uint64_t)1 << device;
    allow_list(heap, &heap->live);
    allow_list(heap, &heap->cached);
    allow_list(heap, &heap->kept_for_graphs);
}

static void follow_pool(CUmemoryPool handle, const CUmemAccessDesc *access, size_t count) {
    struct layout_context context;
    for (uint32_t i = 0; stream_next_context(&i, &context);) {
        struct heap *heap = heap_of_context((CUcontext)context.handle);
        if (!heap)
            continue;
        heap_lock(heap);
        const struct guard_pool *pool = heap_pool(heap, handle);
        for (size_t j = 0; j < count && pool && pool->is_ordinary; j++)
            if (access[j].location.type == cudaMemLocationTypeDevice && access[j].flags)
                add_peer(heap, access[j].location.id);
        heap_unlock(heap);
    }
}

void guard_peers_enabled(struct call *call) {
    const union word *in = call->arguments;
    if (guard_enabled && call->function == ID_cuMemPoolSetAccess)
        follow_pool(in[0].pointer, in[1].pointer, in[2].number);
    bool of_context = guard_enabled && call->function == ID_cuCtxEnablePeerAccess;
    struct heap *heap = of_context ? heap_of_context(in[0].pointer) : NULL;
    if (!heap)
        return;
    heap_lock(heap);
    add_peer(heap, stream_current_context().device);
    heap_unlock(heap);
}
