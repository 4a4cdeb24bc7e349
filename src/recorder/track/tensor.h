/* PyTorch's tensors, live and recently freed, which lie within the allocations of its cache. */
#ifndef CURE_RECORDER_TRACK_TENSOR_H
#define CURE_RECORDER_TRACK_TENSOR_H

#include "format/record.h"

/* See format/fields.h. Needs the lock. */
extern uint64_t tensor_clock;

/* The lock must not be held. */
void tensor_made(uint64_t address, uint64_t size, int device, struct layout_stack stack);
void tensor_freed(uint64_t address, struct layout_stack stack);

/* Keeps the tensors that live now for long after they are freed, since a graph may use them. Needs
 * the lock. */
void tensor_keep_live(void);

/* Tells whether something that was made at that time of the clock, and still lives, has lived while
 * a graph was made. Needs the lock. */
bool tensor_graph_may_use(uint64_t made);

#endif
