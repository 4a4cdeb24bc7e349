#include "stand_in_nccl.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

enum { INVALID_ARGUMENT = 4 };

static int own_rank, job_size;
static char communicators[8];

static int enqueue(const void *buffer, size_t count, CUstream stream) {
    static CUfunction kernels[2];
    CUfunction *kernel = &kernels[buffer != NULL];
    if (count == 0)
        return INVALID_ARGUMENT;
    if (!*kernel)
        cuModuleGetFunction(kernel, NULL, buffer ? "ncclDevKernel" : "ncclDevKernel_hang");
    return cuLaunchKernel(*kernel, 1, 1, 1, 1, 1, 1, 0, stream, NULL, NULL);
}

int ncclCommInitRank(void **made, int size, struct unique_id id, int rank) {
    cuModuleGetFunction(&(CUfunction){NULL}, NULL, "for another GPU");
    own_rank = rank;
    job_size = size;
    *made = communicators;
    return 0;
}

int ncclCommSplit(void *parent, int colour, int key, void **made, void *config) {
    *made = (char *)parent + 1;
    return 0;
}

int ncclCommUserRank(void *communicator, int *rank) {
    *rank = own_rank;
    return 0;
}

int ncclCommCount(void *communicator, int *size) {
    *size = job_size;
    return 0;
}

int ncclCommAbort(void *communicator) {
    return 0;
}

int ncclAllReduce(const void *from, void *to, size_t count, int type, int how, void *communicator,
                  CUstream stream) {
    return enqueue(from, count, stream);
}

int ncclBroadcast(const void *from, void *to, size_t count, int type, int root, void *communicator,
                  CUstream stream) {
    return enqueue(from, count, stream);
}

int ncclSend(const void *from, size_t count, int type, int peer, void *communicator,
             CUstream stream) {
    return enqueue(from, count, stream);
}

int ncclRecv(void *to, size_t count, int type, int peer, void *communicator, CUstream stream) {
    return enqueue(to, count, stream);
}
