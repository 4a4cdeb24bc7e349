/* Programs for --guard, on the stand-in driver. Usage: guard-scenes SCENE [NUMBER]...
 *
 * The tests find lines by the comments that end them. */
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "stand_in.h"

#define RUN(kernel, stream, pointer, offset)                                                       \
    cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, stream, (void *[]){&pointer, &(int){offset}}, NULL)
#define SCENE(name) __attribute__((noinline)) static void name(void)

enum { SIZE = 4000, MANY = 300, MIB = 1 << 20 };

static int numbers[2];
static CUcontext context;
static CUfunction peek, poke, stall;
static CUstream one, other;

static void show(long long value) {
    printf("%lld\n", value);
}

static void start(void) {
    cuInit(0);
    cuDevicePrimaryCtxRetain(&context, 0);
    cuCtxSetCurrent(context);
    cuModuleGetFunction(&peek, NULL, "peek");
    cuModuleGetFunction(&poke, NULL, "poke");
    cuModuleGetFunction(&stall, NULL, "stall");
    cuStreamCreate(&one, 0);
    cuStreamCreate(&other, 0);
}

static CUdeviceptr allocate(size_t size, CUstream stream) {
    CUdeviceptr memory = 0;
    if (stream)
        cuMemAllocAsync(&memory, size, stream);
    else
        cuMemAlloc_v2(&memory, size); /* allocates */
    return memory;
}

static bool is_mapped(CUdeviceptr address) {
    return cuMemGetAddressRange_v2(&(CUdeviceptr){0}, &(size_t){0}, address) == CUDA_SUCCESS;
}

/* Writes at an offset of an allocation of some size. */
SCENE(writes) {
    CUdeviceptr memory = allocate(numbers[0], NULL), innocent = allocate(SIZE, NULL);
    RUN(peek, NULL, memory, 0);          /* reads */
    RUN(poke, NULL, memory, numbers[1]); /* writes */
    RUN(poke, NULL, innocent, 0);
    show(cuCtxSynchronize());
}

SCENE(writes_in_a_loop) {
    for (int i = 0; i < MANY; i++) {
        CUdeviceptr memory = allocate(SIZE + 4, one);
        RUN(poke, one, memory, SIZE + 4); /* writes again */
        cuMemFreeAsync(memory, one);      /* frees again */
    }
}

SCENE(after_free) {
    CUdeviceptr memory = allocate(SIZE, numbers[0] ? one : NULL);
    show(numbers[0] ? cuMemFreeAsync(memory, one) : cuMemFree_v2(memory)); /* frees */
    allocate(SIZE, one);
    RUN(numbers[1] ? peek : stall, other, memory, 0);
    show(cuCtxSynchronize());
    show(cuMemFree_v2(memory));
}

/* Tells whether a stream is given that address, among many allocations that it frees at once. */
static bool comes_back(CUdeviceptr address, CUstream stream) {
    bool came = false;
    for (int i = 0; i < MANY; i++) {
        CUdeviceptr memory = allocate(SIZE, stream);
        came |= memory == address;
        cuMemFreeAsync(memory, stream);
    }
    return came;
}

SCENE(streams) {
    CUdeviceptr memory = allocate(SIZE, one);
    RUN(stall, one, memory, 0);
    cuMemFreeAsync(memory, one);
    show(comes_back(memory, other));
    show(is_mapped(memory));
    if (numbers[0])
        stand_in_release();
    allocate(MIB, one);
    show(comes_back(memory, numbers[0] ? other : one));
}

SCENE(graphs) {
    CUgraph graph;
    CUgraphExec exec;
    CUdeviceptr input = allocate(SIZE, one);
    cuStreamBeginCapture_v2(one, cudaStreamCaptureModeGlobal);
    CUdeviceptr inner = allocate(SIZE, one);
    RUN(peek, one, input, 0);
    RUN(poke, one, inner, 0);
    cuMemFreeAsync(inner, one);
    show(comes_back(inner, one));
    cuStreamEndCapture(one, &graph);
    cuGraphInstantiateWithFlags(&exec, graph, 0);
    cuMemFreeAsync(input, one);
    show(comes_back(input, one) || comes_back(inner, one));
    cuGraphLaunch(exec, one);
    printf("%d %d\n", is_mapped(input), is_mapped(inner));
    stand_in_release();
    cuMemFree_v2(allocate(SIZE, NULL));
    show(is_mapped(inner));
}

/* A library of NVIDIA's reads or writes past the end, and then the program reads there. */
SCENE(vendor) {
    CUdeviceptr memory = allocate(SIZE, NULL);
    stand_in_cublas_launch(numbers[0] ? poke : peek, (void *[]){&memory, &(int){SIZE}});
    show(cuCtxSynchronize());
    RUN(peek, NULL, memory, SIZE);
    show(cuCtxSynchronize());
}

SCENE(tiny) {
    int made = 0;
    while (made < numbers[0] && allocate(8, NULL))
        made++;
    show(made);
    show(allocate((size_t)numbers[1] * MIB, NULL) != 0);
}

SCENE(grows) {
    for (size_t size = MIB; size < (size_t)MANY * MIB; size += MIB)
        if (cuMemFreeAsync(allocate(size, one), one) != CUDA_SUCCESS)
            exit(1);
    show(allocate((size_t)1000 * MIB, NULL) != 0);
}

SCENE(layout) {
    CUdeviceptr memory = allocate(SIZE + 4, NULL), base;
    size_t size;
    cuMemGetAddressRange_v2(&base, &size, memory + 8);
    printf("%d %zu %llu\n", base == memory, size, (0 - memory) % (2ULL * MIB));
    cuMemAllocPitch_v2(&memory, &size, 1000, 3, 4);
    printf("%zu %llu\n", size, (0 - memory) % (2ULL * MIB));
    cuDevicePrimaryCtxReset_v2(0);
    show(is_mapped(memory));
    start();
    show(is_mapped(allocate(SIZE, NULL)));
}

SCENE(shares) {
    CUdeviceptr memory = allocate(SIZE, NULL), opened;
    CUipcMemHandle handle;
    cuIpcGetMemHandle(&handle, memory);
    if (fork() == 0) {
        start();
        if (cuIpcOpenMemHandle_v2(&opened, handle, 1) == CUDA_SUCCESS)
            RUN(poke, NULL, opened, SIZE - 1);
        _exit((int)cuIpcCloseMemHandle(opened));
    }
    int status;
    wait(&status);
    printf("%d %d\n", status, ((char *)memory)[SIZE - 1]);
    cuMemFree_v2(memory);
    show(cuIpcOpenMemHandle_v2(&opened, handle, 1));
}

static void *churn(void *seed) {
    CUstream stream;
    cuCtxSetCurrent(context);
    cuStreamCreate(&stream, 0);
    for (int i = 0; i < MANY; i++) {
        int size = 1 + rand_r(seed) % 40 * 100;
        CUdeviceptr memory = allocate(size, i % 8 ? stream : NULL);
        RUN(poke, stream, memory, size - 1);
        if (i % 5 ? cuMemFreeAsync(memory, stream) : cuMemFree_v2(memory))
            exit(1);
    }
    return NULL;
}

SCENE(threads) {
    pthread_t all[4];
    unsigned seeds[] = {1, 2, 3, 4};
    for (int i = 0; i < 4; i++)
        pthread_create(&all[i], NULL, churn, &seeds[i]);
    for (int i = 0; i < 4; i++)
        pthread_join(all[i], NULL);
    show(cuCtxSynchronize());
}

int main(int argc, char **argv) {
#define SCENES(X)                                                                                  \
    X(writes)                                                                                      \
    X(writes_in_a_loop)                                                                            \
    X(after_free) X(streams) X(graphs) X(vendor) X(tiny) X(grows) X(layout) X(shares) X(threads)
    for (int i = 0; i < 2 && i + 2 < argc; i++)
        numbers[i] = (int)strtol(argv[i + 2], NULL, 10);
    start();
#define X(name)                                                                                    \
    if (argc > 1 && strcmp(argv[1], #name) == 0)                                                   \
        name();
    SCENES(X)
    return 0;
}
