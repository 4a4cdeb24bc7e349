/* The bytes of a known value on each side of an allocation. A kernel of ours checks many at once,
 * repairs them, and tells of damage in the host's memory. None of this waits for the GPU. */
#ifndef CURE_RECORDER_INTERVENE_GUARD_CANARY_H
#define CURE_RECORDER_INTERVENE_GUARD_CANARY_H

#include "recorder/intervene/guard/heap.h"

enum { CANARY_BATCH = 64 };

/* Slots that are to be checked on a stream, which must follow all other work on their canaries. */
struct canary_batch {
    struct heap *heap;
    struct guard_stream *stream;
    unsigned count;
    struct slot *slots[CANARY_BATCH];
};

/* Tells whether a slot's allocation leaves room for any. */
static inline bool canary_fits(const struct slot *slot) {
    return slot->size < slot_bytes(slot) && !slot->is_imported;
}

/* Writes them, on a stream. Returns false if the driver refuses. */
bool canary_write(struct heap *heap, struct slot *slot, struct guard_stream *stream);

/* The first launches a batch when it is full, and the second launches the rest. */
void canary_add(struct canary_batch *batch, struct slot *slot);
void canary_check(struct canary_batch *batch);

/* Records the damage that has been found so far. `launch` is as for damage_note(). */
void canary_collect(struct heap *heap, uint64_t launch);

/* Forgets the kernel, since the context has ended. */
void canary_forget(struct heap *heap);

#endif
