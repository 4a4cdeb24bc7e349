/* The part of NCCL that stand_in_nccl.c imitates. It talks to no other rank: an operation on a null
 * buffer never ends, and any other ends at once. It proves nothing about NCCL. */
#ifndef CURE_TESTS_RECORDER_STAND_IN_NCCL_H
#define CURE_TESTS_RECORDER_STAND_IN_NCCL_H

#include "stand_in.h"

struct unique_id {
    char bytes[128];
};

#pragma GCC visibility push(default)
int ncclCommInitRank(void **made, int size, struct unique_id id, int rank);
int ncclCommSplit(void *parent, int colour, int key, void **made, void *config);
int ncclCommUserRank(void *communicator, int *rank);
int ncclCommCount(void *communicator, int *size);
int ncclCommAbort(void *communicator);
int ncclAllReduce(const void *from, void *to, size_t count, int type, int how, void *communicator,
                  CUstream stream);
int ncclBroadcast(const void *from, void *to, size_t count, int type, int root, void *communicator,
                  CUstream stream);
int ncclSend(const void *from, size_t count, int type, int peer, void *communicator,
             CUstream stream);
int ncclRecv(void *to, size_t count, int type, int peer, void *communicator, CUstream stream);
#pragma GCC visibility pop

#endif
