// Runs a sound kernel in one green context, and then a faulty one in another.
// Usage: green stream|device|green, which says what the program waits for.
#include <cstdio>
#include <cstring>
#include <cuda.h>

__global__ void store(int *to) {
    *to = 1;
}

static void run_in_green(int *to, const char *wait) {
    CUdevResource whole, part;
    CUdevResourceDesc description;
    CUgreenCtx green;
    CUcontext context;
    CUstream stream;
    unsigned groups = 1;
    cuDeviceGetDevResource(0, &whole, CU_DEV_RESOURCE_TYPE_SM);
    cuDevSmResourceSplitByCount(&part, &groups, &whole, nullptr, 0, 8);
    cuDevResourceGenerateDesc(&description, &part, 1);
    cuGreenCtxCreate(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM);
    cuCtxFromGreenCtx(&context, green);
    cuGreenCtxStreamCreate(&stream, green, CU_STREAM_NON_BLOCKING, 0);

    store<<<1, 1, 0, stream>>>(to);
    cudaError_t status = !strcmp(wait, "stream")   ? cudaStreamSynchronize(stream)
                         : !strcmp(wait, "device") ? cudaDeviceSynchronize()
                                                   : (cudaError_t)cuCtxSynchronize_v2(context);
    puts(cudaGetErrorName(status));
    cuStreamDestroy(stream);
    cuGreenCtxDestroy(green);
}

int main(int, char **argv) {
    int *memory;
    cudaMalloc(&memory, sizeof *memory);
    run_in_green(memory, argv[1]);
    run_in_green(memory + (1L << 36), argv[1]);
}
