/* Ties the nodes of PyTorch's backward pass to the stacks that made them in the forward pass.
 *
 * A node is named by the number of the thread that made it, and that thread's count of nodes. Any
 * thread may call, without the lock. */
#ifndef CURE_RECORDER_TRACK_AUTOGRAD_H
#define CURE_RECORDER_TRACK_AUTOGRAD_H

#include "format/record.h"

/* The stack that made the node which the calling thread now runs, or 0. */
extern _Thread_local uint32_t autograd_forward;

void autograd_note(uint64_t thread, uint64_t sequence, uint32_t stack);

/* Returns the stack, or 0 if the node is not known or later ones have taken its place. */
uint32_t autograd_find(uint64_t thread, uint64_t sequence);

#endif
