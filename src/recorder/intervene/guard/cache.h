/* Freed slots. To map a page takes over 100 microseconds, so they stay mapped and are used again:
 * at once on the stream that freed them, and on any other when that stream has come so far. */
#ifndef CURE_RECORDER_INTERVENE_GUARD_CACHE_H
#define CURE_RECORDER_INTERVENE_GUARD_CACHE_H

#include "recorder/intervene/guard/heap.h"

/* Adds a slot that is in no list, and whose `freed` is set. */
void cache_put(struct heap *heap, struct slot *slot);

/* Takes out a slot of at least that many pages for use on a stream, or returns NULL. One whose last
 * allocation had that size comes first, since its canaries are in place. */
struct slot *cache_take(struct heap *heap, struct guard_stream *stream, size_t size,
                        uint32_t pages);

/* Unmaps what is too much if that many more pages are mapped, as far as it can without waiting. */
void cache_trim(struct heap *heap, uint32_t more_pages);

/* Unmaps a cached slot, if the work on it ends within that time. Tells whether it did. */
bool cache_unmap(struct heap *heap, struct slot *slot, int64_t longest_us);

/* Does that to every cached slot, or to those that `is_last`. Gives up waiting after the first that
 * takes too long. Tells whether it unmapped any. */
bool cache_unmap_all(struct heap *heap, bool only_last, int64_t longest_us);

/* Checks the canaries of those that no work can still touch. */
void cache_check(struct heap *heap);

#endif
