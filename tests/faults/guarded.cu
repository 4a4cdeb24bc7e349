// Correct programs, which must print the same under --guard as alone. Usage: guarded CASE
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <cuda_runtime.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <vector>

#define OK(call)                                                                                   \
    if (int failure = (call)) {                                                                     \
        printf("line %d: %d\n", __LINE__, failure);                                                \
        exit(1);                                                                                   \
    }

__managed__ int wrong;

__global__ void fill(int *x, int count, int value) {
    for (int i = threadIdx.x; i < count; i += blockDim.x) x[i] = value;
}

// Takes its time, so that memory that is reused too early is noticed.
__global__ void expect(const volatile int *x, int count, int value, long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {}
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        if (x[i] != value) atomicAdd(&wrong, 1);
}

__global__ void wait_for(volatile int *flag) {
    while (!*flag) {}
}

__global__ void fetch(cudaTextureObject_t texture, int value) {
    if (tex2D<int>(texture, 99, 6) != value) wrong++;
}

static void use_streams(int seed) {
    cudaStream_t streams[] = {nullptr, nullptr, cudaStreamPerThread};
    cudaEvent_t event;
    OK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    for (int i = 0; i < 2; i++) OK(cudaStreamCreateWithFlags(&streams[i], cudaStreamNonBlocking));
    for (int i = 0; i < 1500; i++) {
        cudaStream_t maker = streams[i % 3], user = streams[i / 3 % 3];
        int count = i % 50 ? 100 + i % 7 : 3000000 + i, value = seed * 10000 + i, *x;
        OK(cudaMallocAsync(&x, count * sizeof *x, maker));
        fill<<<1, 1024, 0, maker>>>(x, count, value);
        OK(cudaEventRecord(event, maker));
        OK(cudaStreamWaitEvent(user, event));
        expect<<<1, 1024, 0, user>>>(x, count, value, i % 100 ? 0 : 10000000);
        OK(cudaFreeAsync(x, user));
    }
    for (int i = 0; i < 2; i++) OK(cudaStreamDestroy(streams[i]));
    OK(cudaStreamSynchronize(cudaStreamPerThread));
}

static void streams() {
    std::vector<std::thread> threads;
    for (int i = 0; i < 4; i++) threads.emplace_back(use_streams, i);
    for (std::thread &thread : threads) thread.join();
}

static void graphs() {
    cudaStream_t stream;
    OK(cudaStreamCreate(&stream));
    for (int round = 0; round < 3; round++) {
        cudaGraph_t graph;
        cudaGraphExec_t exec;
        int *x;
        OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        for (int i = 0; i < 10; i++) {
            OK(cudaMallocAsync(&x, (1001 + i % 2) * sizeof *x, stream));
            fill<<<1, 256, 0, stream>>>(x, 1001, i);
            expect<<<1, 256, 0, stream>>>(x, 1001, i, 0);
            OK(cudaFreeAsync(x, stream));
        }
        OK(cudaStreamEndCapture(stream, &graph));
        OK(cudaGraphInstantiate(&exec, graph));
        OK(cudaGraphDestroy(graph));
        for (int i = 0; i < 5; i++) {
            OK(cudaMalloc(&x, 100));
            OK(cudaGraphLaunch(exec, stream));
            OK(cudaFree(x));
        }
        OK(cudaGraphExecDestroy(exec));
    }
}

static void attributes() {
    char *x;
    OK(cudaMalloc(&x, 4004));
    CUdeviceptr base, start, inside = (CUdeviceptr)x + 100;
    size_t size, range;
    CUcontext context, current;
    cudaPointerAttributes of;
    unsigned one = 1;
    OK(cuMemGetAddressRange(&base, &size, inside));
    OK(cuPointerGetAttribute(&start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, inside));
    OK(cuPointerGetAttribute(&range, CU_POINTER_ATTRIBUTE_RANGE_SIZE, inside));
    OK(cuPointerGetAttribute(&context, CU_POINTER_ATTRIBUTE_CONTEXT, inside));
    OK(cuPointerSetAttribute(&one, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, base));
    OK(cuCtxGetCurrent(&current));
    OK(cudaPointerGetAttributes(&of, x + 100));
    printf("%d %d %zu %zu %d %d %d %d\n", base == (CUdeviceptr)x, start == base, size, range,
           context == current, of.type, of.device, of.devicePointer == x + 100);
}

static void texture() {
    int *x;
    size_t pitch;
    OK(cudaMallocPitch(&x, &pitch, 100 * sizeof *x, 7));
    fill<<<1, 256>>>(x, pitch / sizeof *x * 7, 5);
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {x, cudaCreateChannelDesc<int>(), 100, 7, pitch};
    cudaTextureDesc sampling = {};
    cudaTextureObject_t object;
    OK(cudaCreateTextureObject(&object, &resource, &sampling, nullptr));
    fetch<<<1, 1>>>(object, 5);
    printf("%zu\n", pitch);
}

static void shared() {
    int to_child[2], *x, status;
    cudaIpcMemHandle_t handle;
    OK(pipe(to_child));
    if (fork() == 0) {
        OK(read(to_child[0], &handle, sizeof handle) != sizeof handle);
        OK(cudaIpcOpenMemHandle((void **)&x, handle, cudaIpcMemLazyEnablePeerAccess));
        fill<<<1, 256>>>(x, 1001, 7);
        OK(cudaDeviceSynchronize());
        OK(cudaIpcCloseMemHandle(x));
        exit(0);
    }
    OK(cudaMalloc(&x, 4004));
    OK(cudaIpcGetMemHandle(&handle, x));
    OK(write(to_child[1], &handle, sizeof handle) != sizeof handle);
    OK(wait(&status) < 0 || status);
    expect<<<1, 256>>>(x, 1001, 7, 0);
    OK(cudaFree(x));
}

static void tiny() {
    std::vector<int *> all(100000);
    for (int *&x : all) OK(cudaMalloc(&x, sizeof *x));
    for (size_t i = 0; i < all.size(); i += 1000) fill<<<1, 1>>>(all[i], 1, 1);
    for (int *x : all) OK(cudaFree(x));
}

// Leaves 512 MiB of the GPU free, after small allocations that take 2 GiB under --guard.
static void full() {
    size_t free, total;
    char *x;
    OK(cudaMemGetInfo(&free, &total));
    for (int i = 0; i < 1024; i++) OK(cudaMalloc(&x, 100));
    size_t size = free - (512 << 20);
    OK(cudaMalloc(&x, size));
    fill<<<1, 256>>>((int *)(x + size) - 1000, 1000, 3);
    expect<<<1, 256>>>((int *)(x + size) - 1000, 1000, 3, 0);
    OK(cudaFree(x));
}

static void persistent() {
    int *flag, *x;
    cudaStream_t stream, other;
    OK(cudaMalloc(&x, 4));
    fill<<<1, 1>>>(x, 1, 1);
    OK(cudaHostAlloc(&flag, sizeof *flag, cudaHostAllocMapped));
    OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    OK(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
    *flag = 0;
    wait_for<<<1, 1, 0, stream>>>(flag);
    for (int i = 0; i < 200; i++) {
        OK(cudaMalloc(&x, 4));
        fill<<<1, 1, 0, other>>>(x, 1, 1);
        OK(cudaStreamSynchronize(other));
    }
    *flag = 1;
}

static void reset() {
    for (int i = 0; i < 2; i++) {
        int *x;
        OK(cudaMalloc(&x, 4004));
        OK(cudaMallocAsync(&x, 4004, nullptr));
        fill<<<1, 256>>>(x, 1001, i);
        OK(cudaFreeAsync(x, nullptr));
        OK(cudaDeviceReset());
    }
    exit(0);
}

int main(int argc, char **argv) {
#define CASE(name) if (argc > 1 && !strcmp(argv[1], #name)) name();
    CASE(streams) CASE(graphs) CASE(attributes) CASE(texture) CASE(shared) CASE(tiny) CASE(full)
    CASE(persistent) CASE(reset)
    OK(cudaDeviceSynchronize());
    printf("%d wrong\n", wrong);
    return wrong != 0;
}
