/* Allocations that are made while a stream is captured. Each replay uses them again, so they stay
 * mapped until the process has no graph left that holds any. */
#ifndef CURE_RECORDER_INTERVENE_GUARD_CAPTURE_H
#define CURE_RECORDER_INTERVENE_GUARD_CAPTURE_H

#include "recorder/intervene/guard/heap.h"

/* Returns the id of the capture that a stream is in, or 0. Needs no lock. */
uint64_t capture_of(CUstream stream);

/* Makes the graph that a stream is captured into keep such memory. Returns false if it cannot. */
bool capture_hold(CUstream stream);

/* Adds a freed slot that is in no list. `capture` is 0 if it was freed outside one. */
void capture_put(struct heap *heap, struct slot *slot, uint64_t capture, CUstream stream);

/* Takes out one of that size that the same stream has freed in the same capture, or returns NULL.
 */
struct slot *capture_take(struct heap *heap, size_t size, uint64_t capture, CUstream stream);

/* Moves the freed slots to the cache, if no graph is left. */
void capture_release(struct heap *heap);

#endif
