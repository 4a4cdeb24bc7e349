// Programs that a watcher could harm or misjudge. Usage: no_harm reset|variable|heap|persistent
#include <cstdio>
#include <string>

__device__ int table[16];

__global__ void poke(int *x, long at) { x[at] = 1; }
__global__ void allocate(int **x) { *x = (int *)malloc(64); }
__global__ void wait_for(volatile int *flag) { while (!*flag) {} }

static void show(cudaError_t status) { puts(cudaGetErrorName(status)); }

int main(int, char **argv) {
    std::string name = argv[1];
    int *x = nullptr, **shared;
    cudaMallocHost(&shared, sizeof *shared);
    *shared = nullptr;

    if (name == "persistent") {
        cudaStream_t waiting, working;
        cudaFuncAttributes attributes;
        cudaFuncGetAttributes(&attributes, poke);
        cudaMalloc(&x, 4);
        cudaStreamCreateWithFlags(&waiting, cudaStreamNonBlocking);
        cudaStreamCreateWithFlags(&working, cudaStreamNonBlocking);
        wait_for<<<1, 1, 0, waiting>>>((int *)shared);
        for (int i = 0; i < 1000; i++) {
            poke<<<1, 1, 0, working>>>(x, 0);
            cudaStreamSynchronize(working);
        }
        show(cudaStreamQuery(waiting));
        return 0;
    }
    if (name == "variable") cudaGetSymbolAddress((void **)&x, table);
    if (name == "heap") {
        allocate<<<1, 1>>>(shared);
        cudaDeviceSynchronize();
        x = *shared;
    }
    for (int round = 0; round < (name == "reset" ? 2 : 1); round++) {
        if (round) show(cudaDeviceReset());
        poke<<<1, 1>>>(x, 1l << 36);
        show(cudaDeviceSynchronize());
    }
}
