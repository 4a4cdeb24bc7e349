/* Makes guarded memory look like the driver's own to a program that asks about it. */
#include "recorder/intervene/guard/guard.h"
#include "recorder/intervene/guard/heap.h"
#include "recorder/track/stream.h"

static void correct(const struct heap *heap, const struct slot *slot, CUpointer_attribute attribute,
                    void *value) {
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
        *(CUcontext *)value = slot->pool ? NULL : heap->owner;
        break;
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
        *(bool *)value = !slot->is_imported && slot->host_pages == 0;
        break;
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
        *(CUdeviceptr *)value = slot->start;
        break;
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
        *(size_t *)value = slot->size;
        break;
    case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
        *(unsigned *)value = 0;
        break;
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
        *(CUmemoryPool *)value = slot->pool ? slot->pool->handle : NULL;
        break;
    default:
        break;
    }
}

void guard_correct_attributes(struct call *call) {
    const union word *in = call->arguments;
    bool is_one = call->function == ID_cuPointerGetAttribute;
    struct heap *heap;
    const struct slot *slot = heap_lock_allocation(in[is_one ? 2 : 3].number, &heap);
    if (!slot)
        return;
    if (is_one)
        correct(heap, slot, (CUpointer_attribute)in[1].number, in[0].pointer);
    for (size_t i = 0; !is_one && i < in[0].number; i++)
        correct(heap, slot, ((CUpointer_attribute *)in[1].pointer)[i], ((void **)in[2].pointer)[i]);
    heap_unlock(heap);
}

void guard_correct_range(struct call *call) {
    const union word *in = call->arguments;
    struct heap *heap;
    const struct slot *slot = heap_lock_allocation(in[2].number, &heap);
    if (!slot)
        return;
    if (in[0].pointer)
        correct(heap, slot, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, in[0].pointer);
    if (in[1].pointer)
        correct(heap, slot, CU_POINTER_ATTRIBUTE_RANGE_SIZE, in[1].pointer);
    heap_unlock(heap);
}

/* Libraries for networks set this on all that they send, and the driver refuses it for a mapping.
 */
void guard_set_attribute(struct call *call) {
    if (!call->replaced && call->arguments[1].number == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS &&
        heap_around(call->arguments[2].number))
        call_replace(call, CUDA_SUCCESS);
}

/* NCCL asks this to tell a mapping from an allocation. */
void guard_hide_handle(struct call *call) {
    if (!call->replaced && heap_around(call->arguments[1].number))
        call_replace(call, CUDA_ERROR_INVALID_VALUE);
}

/* What is cached is given back when memory runs out. */
void guard_correct_free_memory(struct call *call) {
    size_t *free_bytes = call->arguments[0].pointer;
    int device = free_bytes && guard_enabled ? stream_current_context().device : -1;
    FOR_EACH_HEAP (heap) {
        if (free_bytes && heap->context.device == device)
            *free_bytes += heap->cached_pages * HEAP_PAGE;
    }
}

void guard_pool_created(struct call *call) {
    const CUmemPoolProps *properties = call->arguments[1].pointer;
    if (guard_enabled)
        heap_of_context((CUcontext)stream_current_context().handle);
    FOR_EACH_HEAP (heap) {
        struct guard_pool *pool = heap_pool(heap, *(CUmemoryPool *)call->arguments[0].pointer);
        if (pool)
            pool->is_ordinary = properties->allocType == cudaMemAllocationTypePinned &&
                                properties->location.type == cudaMemLocationTypeDevice &&
                                properties->location.id == heap->context.device &&
                                !properties->handleTypes && !properties->maxSize &&
                                !properties->usage;
    }
}

static bool is_highest(CUmemPool_attribute attribute) {
    return attribute == cudaMemPoolAttrUsedMemHigh || attribute == cudaMemPoolAttrReservedMemHigh;
}

/* PyTorch's figures of memory come from these. */
void guard_correct_pool(struct call *call) {
    CUmemPool_attribute attribute = (CUmemPool_attribute)call->arguments[1].number;
    bool is_current = attribute == cudaMemPoolAttrUsedMemCurrent ||
                      attribute == cudaMemPoolAttrReservedMemCurrent;
    FOR_EACH_HEAP (heap) {
        const struct guard_pool *pool = heap_pool(heap, call->arguments[0].pointer);
        if (pool && (is_current || is_highest(attribute)))
            *(uint64_t *)call->arguments[2].pointer += is_current ? pool->used : pool->most_used;
    }
}

void guard_reset_pool(struct call *call) {
    FOR_EACH_HEAP (heap) {
        struct guard_pool *pool = heap_pool(heap, call->arguments[0].pointer);
        if (pool && is_highest((CUmemPool_attribute)call->arguments[1].number))
            pool->most_used = pool->used;
    }
}
