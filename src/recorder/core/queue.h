/* A queue of the slots of a table, which count from 1. Each item holds the link to the next. */
#ifndef CURE_RECORDER_CORE_QUEUE_H
#define CURE_RECORDER_CORE_QUEUE_H

#include <stdint.h>

struct queue {
    uint32_t first, last, count;
};

typedef uint32_t *queue_link(uint32_t slot);

static inline void queue_push(struct queue *queue, uint32_t slot, queue_link *link_of) {
    *(queue->count++ == 0 ? &queue->first : link_of(queue->last)) = slot;
    queue->last = slot;
}

/* The queue must not be empty. */
static inline uint32_t queue_pop(struct queue *queue, queue_link *link_of) {
    uint32_t slot = queue->first;
    queue->first = *link_of(slot);
    queue->count--;
    return slot;
}

#endif
