#include "recorder/intervene/guard/heap.h"

#include <inttypes.h>
#include <stdlib.h>

#include "recorder/intervene/guard/guard.h"
#include "recorder/track/stream.h"

enum { DEFAULT_ALIGNMENT = 32, DEFAULT_BUDGET_SHARE = 16 };

#define HEAP_BYTES ((uint64_t)HEAP_PAGES * HEAP_PAGE)

bool guard_enabled;
struct guard_settings guard_settings = {DEFAULT_ALIGNMENT, -1};

/* A heap outlives its context, as the allocations of pools do, and serves the device's next. */
PER_PROCESS static struct {
    pthread_mutex_t lock; /* is held to open one */
    struct heap *all[HEAP_MOST];
    _Atomic unsigned count;
    bool refused;
} heaps;

void guard_start(const char *settings) {
    guard_enabled = settings != NULL;
    if (!settings)
        return;
    char *rest;
    size_t alignment = strtoull(settings, &rest, 10);
    guard_settings.alignment = alignment ? alignment : DEFAULT_ALIGNMENT;
    guard_settings.budget = strtoll(rest, &rest, 10);
    guard_settings.at_start = strtol(rest, &rest, 10) != 0;
}

struct heap *heap_numbered(unsigned index) {
    return index < atomic_load_explicit(&heaps.count, memory_order_acquire) ? heaps.all[index]
                                                                            : NULL;
}

struct heap *heap_around(uint64_t address) {
    struct heap *heap;
    for (unsigned i = 0; (heap = heap_numbered(i)) && address - heap->base >= HEAP_BYTES; i++) {
    }
    return heap;
}

static struct heap *find(CUcontext context, int device) {
    struct heap *heap;
    for (unsigned i = 0; (heap = heap_numbered(i)); i++)
        if (heap->owner == context && (context || heap->context.device == device))
            break;
    return heap;
}

static struct heap *create(int device) {
    struct heap *heap = heaps.count < HEAP_MOST && !heaps.refused ? calloc(1, sizeof *heap) : NULL;
    struct slot **slots = heap ? calloc(HEAP_PAGES, sizeof(struct slot *)) : NULL;
    size_t total = 0;
    heaps.refused = !slots || DRIVER(cuDeviceTotalMem_v2, &total, device) != CUDA_SUCCESS ||
                    DRIVER(cuMemAddressReserve, &heap->base, HEAP_BYTES, HEAP_PAGE, 0, 0);
    if (heaps.refused) {
        free((void *)slots);
        free(heap);
        return NULL;
    }
    heap->slots = slots;
    heap->context.device = device;
    heap->budget =
        guard_settings.budget < 0 ? total / DEFAULT_BUDGET_SHARE : (uint64_t)guard_settings.budget;
    TAILQ_INIT(&heap->live);
    TAILQ_INIT(&heap->cached);
    TAILQ_INIT(&heap->kept_for_graphs);
    for (int i = 0; i < HEAP_BUCKETS; i++)
        TAILQ_INIT(&heap->buckets[i]);
    heaps.all[heaps.count] = heap;
    heaps.count++;
    return heap;
}

__attribute__((cold)) static struct heap *open_heap(CUcontext handle) {
    struct layout_context context = stream_find_context(handle);
    if (context.number == 0)
        return NULL;
    handle = (CUcontext)context.handle; /* a green context shares the primary one's */
    pthread_mutex_lock(&heaps.lock);
    struct heap *heap = find(handle, context.device);
    heap = heap ? heap : find(NULL, context.device);
    heap = heap ? heap : create(context.device);
    if (heap) {
        heap_lock(heap);
        heap->context.number = context.number;
        heap->context.handle = context.handle;
        heap->owner = handle;
        heap_unlock(heap);
    }
    pthread_mutex_unlock(&heaps.lock);
    return heap;
}

struct heap *heap_of_context(CUcontext context) {
    struct heap *heap = context ? find(context, -1) : NULL;
    return heap || !context ? heap : open_heap(context);
}

struct slot *heap_slot_at(const struct heap *heap, uint64_t address) {
    uint64_t offset = address - heap->base;
    struct slot *slot = heap->slots[offset / HEAP_PAGE];
    return slot || offset == 0 ? slot : heap->slots[(offset - 1) / HEAP_PAGE];
}

struct slot *heap_lock_allocation(uint64_t address, struct heap **heap) {
    *heap = heap_around(address);
    if (!*heap)
        return NULL;
    heap_lock(*heap);
    struct slot *slot = heap_slot_at(*heap, address);
    if (slot && slot->is_live && address - slot->start < slot->size)
        return slot;
    heap_unlock(*heap);
    return NULL;
}

struct guard_pool *heap_pool(struct heap *heap, CUmemoryPool handle) {
    for (struct guard_pool *pool = heap->pools; pool; pool = pool->next)
        if (pool->handle == handle)
            return pool;
    CUmemoryPool usual = NULL;
    DRIVER(cuDeviceGetDefaultMemPool, &usual, heap->context.device);
    struct guard_pool *pool = malloc(sizeof *pool);
    if (!pool)
        return NULL;
    *pool = (struct guard_pool){handle, handle == usual, .next = heap->pools};
    return heap->pools = pool;
}
