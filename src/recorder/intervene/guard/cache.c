#include "recorder/intervene/guard/cache.h"

#include "recorder/intervene/guard/canary.h"
#include "recorder/intervene/guard/order.h"
#include "recorder/intervene/guard/pages.h"

enum {
    /* The pages that were freed last are not reused. So a pointer to one is known to be stale, and
     * their canaries are checked together. */
    RESTING_PAGES = 64,
    /* Until this many small slots are cached, a new size gets its own, which then keeps its
     * canaries. */
    SINGLE_PAGES = 192,
    /* A slot, or a whole heap, may be larger than needed by this part of it. */
    SPARE_SHARE = 4,
};

static struct slot_list *bucket_of(struct heap *heap, size_t size) {
    return &heap->buckets[hash_word(0, size) % HEAP_BUCKETS];
}

void cache_put(struct heap *heap, struct slot *slot) {
    slot->is_unchecked = canary_fits(slot);
    slot->freed_before = heap->freed_pages;
    heap->freed_pages += slot->pages;
    heap->cached_pages += slot->pages;
    heap->cached_single_pages += slot->pages == 1;
    heap->cached_last += slot->is_last;
    TAILQ_INSERT_TAIL(&heap->cached, slot, in_list);
    TAILQ_INSERT_TAIL(bucket_of(heap, slot->size), slot, in_bucket);
}

static void take_out(struct heap *heap, struct slot *slot) {
    heap->cached_pages -= slot->pages;
    heap->cached_single_pages -= slot->pages == 1;
    heap->cached_last -= slot->is_last;
    TAILQ_REMOVE(&heap->cached, slot, in_list);
    TAILQ_REMOVE(bucket_of(heap, slot->size), slot, in_bucket);
}

static bool can_touch(const struct guard_stream *stream, const struct slot *slot) {
    return order_follows(stream, slot->freed) && order_follows(stream, slot->touched);
}

static bool is_idle(const struct slot *slot) {
    return order_has_passed(slot->freed) && order_has_passed(slot->touched);
}

static bool can_reuse(const struct heap *heap, const struct guard_stream *stream,
                      const struct slot *slot) {
    return !slot->is_last && heap->freed_pages - slot->freed_before > RESTING_PAGES &&
           can_touch(stream, slot);
}

static struct slot *find_same(struct heap *heap, const struct guard_stream *stream, size_t size) {
    struct slot *slot;
    TAILQ_FOREACH (slot, bucket_of(heap, size), in_bucket) {
        if (slot->size == size && can_reuse(heap, stream, slot))
            break;
    }
    return slot;
}

static struct slot *find_similar(struct heap *heap, const struct guard_stream *stream,
                                 uint32_t pages) {
    struct slot *slot, *best = NULL;
    if (pages == 1 && heap->cached_single_pages < SINGLE_PAGES)
        return NULL;
    TAILQ_FOREACH (slot, &heap->cached, in_list) {
        if (slot->pages - pages <= pages / SPARE_SHARE && (!best || slot->pages < best->pages) &&
            can_reuse(heap, stream, slot))
            best = slot;
        if (best && best->pages == pages)
            break;
    }
    return best;
}

/* Checks a slot, and with it those that the same stream has freed since. */
static void check_from(struct heap *heap, struct guard_stream *stream, struct slot *first) {
    struct canary_batch batch = {heap, stream};
    for (struct slot *slot = first; slot && batch.count < CANARY_BATCH;
         slot = TAILQ_NEXT(slot, in_list))
        if (slot->is_unchecked && slot->freed.stream == first->freed.stream &&
            can_touch(stream, slot))
            batch.slots[batch.count++] = slot;
    canary_check(&batch);
    canary_collect(heap, 0);
}

struct slot *cache_take(struct heap *heap, struct guard_stream *stream, size_t size,
                        uint32_t pages) {
    struct slot *slot = find_same(heap, stream, size);
    if (!slot || slot->pages < pages)
        slot = find_similar(heap, stream, pages);
    if (slot && slot->is_unchecked)
        check_from(heap, stream, slot);
    if (slot)
        take_out(heap, slot);
    return slot;
}

void cache_check(struct heap *heap) {
    struct canary_batch batch = {heap, order_own_stream(heap)};
    struct slot *slot;
    TAILQ_FOREACH (slot, &heap->cached, in_list) {
        if (slot->is_unchecked && is_idle(slot))
            canary_add(&batch, slot);
    }
    canary_check(&batch);
}

bool cache_unmap(struct heap *heap, struct slot *slot, int64_t longest_us) {
    if (!order_await(heap, slot->freed, longest_us) ||
        !order_await(heap, slot->touched, longest_us))
        return false;
    if (slot->is_unchecked)
        cache_check(heap);
    if (!order_await(heap, slot->touched, longest_us))
        return false;
    canary_collect(heap, 0);
    take_out(heap, slot);
    pages_unmap(heap, slot);
    return true;
}

bool cache_unmap_all(struct heap *heap, bool only_last, int64_t longest_us) {
    uint64_t pages_before = heap->pages;
    for (struct slot *slot = TAILQ_FIRST(&heap->cached), *next; slot; slot = next) {
        next = TAILQ_NEXT(slot, in_list);
        if ((slot->is_last || !only_last) && !cache_unmap(heap, slot, longest_us))
            longest_us = 0;
    }
    return heap->pages < pages_before;
}

void cache_trim(struct heap *heap, uint32_t more_pages) {
    uint64_t in_use = heap->pages - heap->cached_pages + more_pages;
    if (in_use > heap->most_pages_in_use)
        heap->most_pages_in_use = in_use;
    uint64_t limit = heap->most_pages_in_use + heap->most_pages_in_use / SPARE_SHARE +
                     RESTING_PAGES + SINGLE_PAGES;
    for (struct slot *slot = TAILQ_FIRST(&heap->cached), *next;
         slot && (heap->pages + more_pages > limit || heap->cached_last > 0); slot = next) {
        next = TAILQ_NEXT(slot, in_list);
        if (is_idle(slot) && (slot->is_last || heap->pages + more_pages > limit))
            cache_unmap(heap, slot, 0);
    }
}
