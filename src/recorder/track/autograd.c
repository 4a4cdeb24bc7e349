#include "recorder/track/autograd.h"

#include "recorder/core/map.h"

enum { NODES_KEPT = 1 << 16, STACK_BITS = 19, STACK_MASK = (1 << STACK_BITS) - 1 };

_Static_assert(LAYOUT_CAPACITY(frames) <= STACK_MASK, "a stack fits in its bits");

_Thread_local uint32_t autograd_forward;

/* Each holds a stack, below the upper bits of a hash of its node's name. A forked child cannot use
 * CUDA, so it never reads those of its parent. */
static _Atomic uint64_t nodes[NODES_KEPT];

/* A thread's nodes lie in a row, so none is lost before it has made NODES_KEPT more. */
static _Atomic uint64_t *place_of(uint64_t thread, uint64_t sequence) {
    return &nodes[(hash_word(0, thread) + sequence) % NODES_KEPT];
}

static uint64_t tag_of(uint64_t thread, uint64_t sequence) {
    return hash_word(thread, sequence) & ~(uint64_t)STACK_MASK;
}

void autograd_note(uint64_t thread, uint64_t sequence, uint32_t stack) {
    atomic_store_explicit(place_of(thread, sequence), tag_of(thread, sequence) | stack,
                          memory_order_relaxed);
}

uint32_t autograd_find(uint64_t thread, uint64_t sequence) {
    uint64_t node = atomic_load_explicit(place_of(thread, sequence), memory_order_relaxed);
    return (node & ~(uint64_t)STACK_MASK) == tag_of(thread, sequence) ? node & STACK_MASK : 0;
}
