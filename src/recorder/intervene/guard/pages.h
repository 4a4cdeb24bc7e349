/* Maps and unmaps the pages of slots. None of this waits for the GPU. */
#ifndef CURE_RECORDER_INTERVENE_GUARD_PAGES_H
#define CURE_RECORDER_INTERVENE_GUARD_PAGES_H

#include "recorder/intervene/guard/heap.h"

/* Return a new slot that is in no list, or NULL. The first takes the last `host_pages` from the
 * host's memory, and the second all from a handle that stays the caller's. */
struct slot *pages_map(struct heap *heap, uint32_t pages, uint32_t host_pages);
struct slot *pages_map_handle(struct heap *heap, uint32_t pages, unsigned long long handle);

/* Frees a slot that is in no list, and that no work can still touch. */
void pages_unmap(struct heap *heap, struct slot *slot);

/* Make the page after a slot readable, and unmapped again. */
void pages_pad(struct heap *heap, struct slot *slot);
void pages_unpad(struct slot *slot);

#endif
