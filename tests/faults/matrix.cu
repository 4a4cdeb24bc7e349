// One fault of each kind, at each position among other work, and met in each way.
// Usage: matrix KIND POSITION ASK. Prints the status that the program is given.
#include <atomic>
#include <cassert>
#include <cstdio>
#include <string>
#include <thread>
#include <unistd.h>
#include <vector>

#include "turn.cuh"

constexpr long FAR = 1l << 36;

__global__ void bad_store(int *x, long at) { x[at] = 1; }                         // fault: store
__global__ void bad_load(int *x, long at) { x[0] = x[at]; }                       // fault: load
__global__ void bad_atomic(int *x, long at) { atomicAdd(x + at, 1); }             // fault: atomic
__global__ void bad_trap(int *, long at) { if (at) __trap(); }                    // fault: trap
__global__ void bad_assert(int *, long at) { assert(threadIdx.x != 5 || !at); }   // fault: assert
__global__ void bad_asserts(int *, long at) { assert(!at); }                      // fault: asserts
__global__ void bad_misaligned(int *x, long at) { *(int *)((char *)x + (at >> 36)) = 1; }  // fault: misaligned

__global__ void bad_shared(int *x, long at) {
    __shared__ volatile int tile[32];
    tile[at >> 18] = 1;  // fault: shared
    x[0] = tile[threadIdx.x];
}

__device__ __noinline__ int descend(volatile int *above, long depth) {
    volatile int here[64];
    here[depth % 64] = *above;
    return depth ? descend(here + depth % 64, depth - 1) + here[1] : 0;
}

__global__ void bad_stack(int *x, long at) { x[0] = descend(x, at); }

__global__ void innocent(int *x) { x[1 + threadIdx.x] = 2; }

__global__ void busy(long cycles) {
    for (long start = clock64(); clock64() - start < cycles;) {}
}

static int *memory;
static void (*kernel)(int *, long);

static void go_wrong(cudaStream_t stream) {
    bool many = kernel == bad_asserts;
    kernel<<<many ? 16 : 1, many ? 256 : 32, 0, stream>>>(memory, FAR);  // launch: all
}

static void launch_innocents(cudaStream_t stream, int count) {
    for (int i = 0; i < count; i++) innocent<<<1, 32, 0, stream>>>(memory);
}

static void ask(const std::string &how, cudaStream_t stream, cudaEvent_t event) {
    cudaError_t status = cudaErrorNotReady;
    int value;
    if (how == "device") status = cudaDeviceSynchronize();
    if (how == "stream") status = cudaStreamSynchronize(stream);
    if (how == "event" && !(status = cudaEventRecord(event, stream))) status = cudaEventSynchronize(event);
    while (how == "query" && (status = cudaStreamQuery(stream)) == cudaErrorNotReady) usleep(100);
    if (how == "copy") status = cudaMemcpy(&value, memory, sizeof value, cudaMemcpyDeviceToHost);
    if (how == "free") status = cudaFree(memory);
    puts(how == "exit" ? "not asked" : cudaGetErrorName(status));
}

static void go_wrong_in_a_graph(cudaStream_t stream) {
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    launch_innocents(stream, 2);
    go_wrong(stream);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&ready, graph);
    cudaGraphLaunch(ready, stream);
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    std::string kind = argv[1], position = argv[2];
#define KIND(name) if (kind == #name) kernel = bad_##name;
    KIND(store) KIND(load) KIND(atomic) KIND(trap) KIND(assert) KIND(asserts)
    KIND(misaligned) KIND(shared) KIND(stack)

    cudaStream_t stream, other;
    cudaEvent_t event;
    cudaFuncAttributes attributes;
    cudaMalloc(&memory, 4096);
    cudaStreamCreate(&stream);
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
    cudaFuncGetAttributes(&attributes, kernel);  // loading it later would wait for the other work

    // Making a stream can take seconds while other threads launch.
    std::vector<cudaStream_t> streams(position == "threads" ? 31 : 0);
    for (cudaStream_t &own : streams) cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking);
    if (position == "threads") cudaFuncGetAttributes(&attributes, innocent);

    take_turn();
    std::atomic<bool> done{false};
    std::atomic<int> started{0};
    std::vector<std::thread> threads;
    for (cudaStream_t own : streams)
        threads.emplace_back([&, own] {
            started++;
            do launch_innocents(own, 20);
            while (cudaStreamSynchronize(own) == cudaSuccess && !done);
        });
    while (started < (int)threads.size()) std::this_thread::yield();

    if (position == "busy") busy<<<4, 64, 0, other>>>(500'000'000);
    if (position == "followed") launch_innocents(stream, 5);
    position == "graph" ? go_wrong_in_a_graph(stream) : go_wrong(stream);
    if (position == "followed") launch_innocents(stream, 20);
    ask(argv[3], stream, event);

    done = true;
    for (std::thread &thread : threads) thread.join();
}
