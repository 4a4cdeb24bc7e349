/* NCCL's communicators, and what is enqueued on them. The lock must not be held. */
#ifndef CURE_RECORDER_TRACK_COLLECTIVE_H
#define CURE_RECORDER_TRACK_COLLECTIVE_H

#include "recorder/core/call.h"

/* Notes that the thread starts to set up a communicator. Returns what collective_name() needs. */
uint32_t collective_set_up(uint64_t id, int rank, int size, struct layout_stack stack);

/* Gives that communicator its handle. */
void collective_name(uint32_t communicator, const void *handle);

/* Counts a split, which every rank makes, and returns the id of its part of that colour, or 0. */
uint64_t collective_split(const void *parent, int colour);

/* Notes that a communicator is aborted, which ends its kernels as if they had succeeded. */
void collective_abort(const void *handle);

/* Notes an operation, of which the caller has filled in what it was given. Returns its number in
 * the record, or 0. */
uint64_t collective_add(const void *handle, CUstream stream, struct layout_collective collective);

/* Takes back one that NCCL has refused. */
void collective_refused(const void *handle, uint64_t number);

/* Notes that all that the thread has added is now on its streams. */
void collective_flush(void);

/* Gives a graph the collectives that another holds, or none for NULL. */
void collective_copy_graph(const void *graph, const void *from);

/* An observer of cuGraphLaunch(). */
void collective_replay(struct call *call);

#endif
