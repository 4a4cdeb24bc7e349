/* The guarded memory of one context.
 *
 * A heap's lock guards all of it, and is needed by every function of this folder that takes a heap.
 * It is held over calls of the driver, but over no wait that has no limit. It comes before the
 * recorder's lock. */
#ifndef CURE_RECORDER_INTERVENE_GUARD_HEAP_H
#define CURE_RECORDER_INTERVENE_GUARD_HEAP_H

#include <sys/queue.h>

#include "recorder/core/call.h"
#include "recorder/core/map.h"

enum {
    HEAP_PAGE = 2 << 20, /* the least that the driver maps */
    HEAP_PAGES = 1 << 19,
    HEAP_BUCKETS = 256,
    HEAP_MOST = 32,
};

extern struct guard_settings {
    size_t alignment;
    int64_t budget; /* or -1 */
    int at_start;   /* allocations begin with their pages, rather than end with them */
} guard_settings;

/* A point in a stream's work; see order.h. A zeroed one has passed. */
struct stream_point {
    struct guard_stream *stream;
    uint64_t ticket;
};

/* The program's pools, as far as the guard serves them. */
struct guard_pool {
    CUmemoryPool handle;
    bool is_ordinary; /* it has no property that the guard would ignore */
    uint64_t used, most_used;
    struct guard_pool *next;
};

/* Some pages, and the allocation that has them or had them last. */
struct slot {
    CUdeviceptr base;
    uint32_t pages, host_pages; /* the second are the last of the first */
    bool is_padded;             /* the page after them can be read */
    bool stays_padded;

    CUdeviceptr start;
    size_t size;
    uint64_t number; /* in the record */
    uint64_t cost;   /* against the budget */
    struct guard_pool *pool;
    bool is_live, is_tensor, is_imported;
    bool is_last;  /* others know its address, so no allocation follows it in this slot */
    bool in_graph; /* a kernel of a graph was given it */
    bool of_graph; /* it was allocated in a capture */

    bool is_unchecked;           /* it is freed, and its canaries are still to be checked */
    struct stream_point touched; /* after the guard's own last work on its canaries */
    struct stream_point freed;
    uint64_t freed_before; /* the heap's `freed_pages`, when it was freed */
    uint64_t capture;      /* the id of the one in which it was freed, on `capture_stream` */
    CUstream capture_stream;

    TAILQ_ENTRY(slot) in_list, in_bucket;
};

TAILQ_HEAD(slot_list, slot);

struct heap {
    pthread_mutex_t lock;
    struct layout_context context; /* all but `device` is 0 once it has ended */
    _Atomic(CUcontext) owner;      /* the same, to be read without the lock */
    CUdeviceptr base;
    struct slot **slots; /* by page */
    uint32_t next_page;
    uint64_t peers;            /* a bit for each other device that may reach it */
    unsigned long long filler; /* the memory that pads slots */

    /* Each slot is in one of these, oldest first. Cached ones are also in a bucket, by size. */
    struct slot_list live, cached, kept_for_graphs, buckets[HEAP_BUCKETS];
    uint64_t pages, most_pages_in_use, cached_pages, freed_pages, host_pages;
    uint32_t cached_single_pages, cached_last; /* counts of slots */
    uint64_t budget, spent;

    struct guard_pool *pools;
    struct guard_stream *streams, *own_stream, *all_streams;
    struct map stream_keys;
    struct canaries *canaries;
    int64_t next_check;
    uint64_t launches_checked;
    struct map tried; /* see launch.c */
};

/* These need no lock. The first opens the heap of a context, or returns NULL if it can have none.
 * The second returns the heaps in turn, from 0, and then NULL. */
struct heap *heap_of_context(CUcontext context);
struct heap *heap_numbered(unsigned index);
struct heap *heap_around(uint64_t address);

/* Returns the slot whose pages hold an address, or whose allocation ends there, or NULL. */
struct slot *heap_slot_at(const struct heap *heap, uint64_t address);

/* Returns the live slot whose allocation holds an address, and stores and locks its heap. Without
 * one, returns NULL and locks nothing. */
struct slot *heap_lock_allocation(uint64_t address, struct heap **heap);

/* Returns the entry of a pool, which is added if it is new, or NULL. */
struct guard_pool *heap_pool(struct heap *heap, CUmemoryPool handle);

static inline void heap_lock(struct heap *heap) {
    pthread_mutex_lock(&heap->lock);
}

static inline void heap_unlock(struct heap *heap) {
    pthread_mutex_unlock(&heap->lock);
}

static inline uint64_t slot_bytes(const struct slot *slot) {
    return (uint64_t)slot->pages * HEAP_PAGE;
}

static inline CUdeviceptr slot_end(const struct slot *slot) {
    return slot->base + slot_bytes(slot);
}

/* Runs a statement for each heap, with its lock. The statement must not jump out. */
#define FOR_EACH_HEAP(heap)                                                                        \
    for (unsigned heap##_index = 0; heap_numbered(heap##_index); heap##_index++)                   \
        for (struct heap *heap = heap_numbered(heap##_index), *held = (heap_lock(heap), heap);     \
             held; heap_unlock(heap), held = NULL)

#endif
