#include "stand_in.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "stand_in_fault.h"
#include "stand_in_memory.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

enum { MEMORY = 1 << 30, THREAD_LIMIT = 1024, ILLEGAL_ADDRESS = 14 };

struct kernel {
    char name[64];
    bool hangs;
    uint32_t exception;
};

#define PRIMARY ((CUcontext)0xc0)

static _Atomic bool hanging, primary_active;
static _Atomic uint64_t next_address = 0x700000000000, next_handle = 0x1000;
static CUlogsCallback listener;
static _Thread_local CUcontext current;
static _Thread_local CUgraph capture;
static _Thread_local CUgraphNode last_node;
static _Thread_local unsigned grid_id;

static CUresult refuse(char *why) {
    char last[] = "Returning 1 (CUDA_ERROR_INVALID_VALUE) from somewhere";
    if (listener) {
        listener(NULL, 0, why, strlen(why));
        listener(NULL, 0, last, strlen(last));
    }
    return CUDA_ERROR_INVALID_VALUE;
}

static CUresult give_handle(void *handle) {
    *(uint64_t *)handle = atomic_fetch_add(&next_handle, 16);
    return fault_status();
}

static CUresult finish(void) {
    while (hanging)
        pause();
    return fault_status();
}

/* Threads get their ids in any order, as they do when they wait for the driver's lock. */
static void take_grid_id(void) {
    static _Atomic unsigned grids;
    usleep(random() % 100);
    grid_id = ++grids;
    usleep(random() % 100);
}

unsigned stand_in_grid_id(void) {
    return grid_id;
}

static CUresult launch(const struct kernel *kernel, unsigned threads) {
    fault_meet_launch();
    if (kernel && strcmp(kernel->name, "numbered") == 0)
        take_grid_id();
    if (fault_status() || !kernel)
        return kernel ? fault_status() : CUDA_ERROR_INVALID_HANDLE;
    if (threads > THREAD_LIMIT)
        return refuse((char[]){"too many threads"});
    if (capture)
        return give_handle(&last_node);
    if (strcmp(kernel->name, "slow to compile") == 0)
        sleep(1);
    if (kernel->hangs)
        hanging = true;
    if (kernel->exception)
        fault_raise(kernel->exception);
    return getenv("CUDA_LAUNCH_BLOCKING") ? finish() : CUDA_SUCCESS;
}

static CUresult look_up(const char *symbol, void **function, uint64_t flags) {
    if (strcmp(symbol, "cuLaunchKernel") == 0)
        *function = flags == 2 ? cuLaunchKernel_ptsz : cuLaunchKernel;
    else if (strcmp(symbol, "cuGetProcAddress") == 0)
        *function = cuGetProcAddress_v2;
    else /* in a version that the recorder does not know */
        *function = strcmp(symbol, "cuMemAlloc") == 0 ? cuFromTheFuture : NULL;
    return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
    fault_configure();
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    static struct kernel kernels[64];
    static _Atomic unsigned count;
    if (strcmp(name, "for another GPU") == 0)
        return CUDA_ERROR_NO_BINARY_FOR_GPU;
    struct kernel *kernel = module ? (struct kernel *)module : &kernels[count++ % 64];
    snprintf(kernel->name, sizeof kernel->name, "%s", name);
    kernel->hangs = strstr(name, "hang") != NULL;
    kernel->exception = strstr(name, "fault")         ? ILLEGAL_ADDRESS
                        : strcmp(name, "assert") == 0 ? 12
                                                      : 0;
    *function = (CUfunction)kernel;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetParamInfo(CUfunction function, size_t param_index, size_t *param_offset,
                            size_t *param_size) {
    *param_offset = 8 * param_index;
    *param_size = param_index == 0 ? sizeof(void *) : sizeof(int);
    return param_index < 2 ? CUDA_SUCCESS : refuse((char[]){"no such parameter"});
}

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t size) {
    if (size > MEMORY || size > memory_free())
        return CUDA_ERROR_OUT_OF_MEMORY;
    *address = atomic_fetch_add(&next_address, (size + 4095) / 4096 * 4096 + 4096);
    return fault_status();
}

CUresult cuDriverGetVersion(int *driver_version) {
    *driver_version = (int)strtol(getenv("STAND_IN_VERSION") ?: "13000", NULL, 10);
    return CUDA_SUCCESS;
}

CUresult cuGetProcAddress_v2(const char *symbol, void **pfn, int cuda_version, uint64_t flags,
                             CUdriverProcAddressQueryResult *symbol_status) {
    return look_up(symbol, pfn, flags);
}

CUresult cuGetProcAddress(const char *symbol, void **pfn, int cuda_version, uint64_t flags) {
    return look_up(symbol, pfn, flags);
}

CUresult cuLogsRegisterCallback(CUlogsCallback callback_func, void *user_data,
                                CUlogsCallbackHandle *callback) {
    listener = callback_func;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    *value = attribute == CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS
                 ? getenv("STAND_IN_HMM") != NULL
                 : THREAD_LIMIT;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    primary_active = true;
    *context = PRIMARY;
    return fault_create_context();
}

CUresult cuGreenCtxCreate(CUgreenCtx *green, CUdevResourceDesc desc, CUdevice device,
                          unsigned flags) {
    static char only;
    *green = (CUgreenCtx)&only;
    return CUDA_SUCCESS;
}

CUresult cuCtxFromGreenCtx(CUcontext *context, CUgreenCtx green) {
    *context = (CUcontext)green;
    return CUDA_SUCCESS;
}

CUresult cuGreenCtxDestroy(CUgreenCtx green) {
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxReset_v2(CUdevice device) {
    primary_active = false;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active) {
    *active = primary_active;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
    current = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    *context = current;
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent_v2(CUcontext *context) {
    return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
    *device = 0;
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void) {
    return finish();
}

CUresult cuModuleUnload(CUmodule module) {
    return CUDA_SUCCESS;
}

CUresult cuFuncGetName(const char **name, CUfunction function) {
    *name = ((struct kernel *)function)->name;
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_dim_x, unsigned grid_dim_y,
                        unsigned grid_dim_z, unsigned block_dim_x, unsigned block_dim_y,
                        unsigned block_dim_z, unsigned shared_mem_bytes, CUstream stream,
                        void **kernel_params, void **extra) {
    struct kernel *kernel = (struct kernel *)function;
    CUresult status = launch(kernel, block_dim_x * block_dim_y * block_dim_z);
    if (!status && !capture && !memory_run_kernel(kernel->name, grid_dim_x, stream, kernel_params))
        fault_raise(ILLEGAL_ADDRESS);
    return status;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **kernel_params,
                          void **extra) {
    return launch((struct kernel *)function, config->blockDimX);
}

CUresult cuMemAllocAsync(CUdeviceptr *address, size_t size, CUstream stream) {
    return cuMemAlloc_v2(address, size);
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
    return cuMemFree_v2(address);
}

CUresult cuMemGetInfo_v2(size_t *free_bytes, size_t *total_bytes) {
    *free_bytes = MEMORY / 2;
    *total_bytes = MEMORY;
    return CUDA_SUCCESS;
}

CUresult cuMemFree_v2(CUdeviceptr address) {
    return address % 4096 ? refuse((char[]){"not a start"}) : fault_status();
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr dst_device, const void *src_host, size_t size) {
    return size > 4096 ? refuse((char[]){"too long"}) : fault_status();
}

CUresult cuMemsetD8_v2(CUdeviceptr dst_device, unsigned char value, size_t count) {
    return fault_status();
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    return give_handle(stream);
}

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority) {
    return give_handle(stream);
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
    *context = current;
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
    return finish();
}

CUresult cuStreamQuery(CUstream stream) {
    return hanging ? CUDA_ERROR_NOT_READY : fault_status();
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    return give_handle(event);
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    memory_record(event, stream);
    return fault_status();
}

CUresult cuEventQuery(CUevent event) {
    return fault_suspends_context() || memory_is_pending(event) ? CUDA_ERROR_NOT_READY
                                                                : fault_status();
}

CUresult cuModuleGetGlobal_v2(CUdeviceptr *address, size_t *size, CUmodule module,
                              const char *name) {
    *address = 0x600000000000;
    *size = 64;
    return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event) {
    return finish();
}

CUresult cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode mode) {
    return give_handle(&capture);
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
    *graph = capture;
    capture = NULL;
    return CUDA_SUCCESS;
}

CUresult cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus *capture_status,
                                   uint64_t *id, CUgraph *graph, const CUgraphNode **dependencies,
                                   size_t *num_dependencies) {
    *capture_status = capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
    *graph = capture;
    if (id)
        *id = (uintptr_t)capture;
    return CUDA_SUCCESS;
}

CUresult cuStreamGetCaptureInfo_v3(CUstream stream, CUstreamCaptureStatus *capture_status,
                                   uint64_t *id, CUgraph *graph, const CUgraphNode **dependencies,
                                   const CUgraphEdgeData **edge_data, size_t *num_dependencies) {
    *dependencies = &last_node;
    *num_dependencies = 1;
    return CUDA_SUCCESS;
}

CUresult cuGraphCreate(CUgraph *graph, unsigned flags) {
    return give_handle(graph);
}

CUresult cuGraphAddKernelNode_v2(CUgraphNode *graph_node, CUgraph graph,
                                 const CUgraphNode *dependencies, size_t num_dependencies,
                                 const CUDA_KERNEL_NODE_PARAMS *node_params) {
    return give_handle(graph_node);
}

CUresult cuGraphAddChildGraphNode(CUgraphNode *graph_node, CUgraph graph,
                                  const CUgraphNode *dependencies, size_t num_dependencies,
                                  CUgraph child_graph) {
    return give_handle(graph_node);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *graph_exec, CUgraph graph,
                                     unsigned long long flags) {
    return give_handle(graph_exec);
}

CUresult cuGraphExecKernelNodeSetParams_v2(CUgraphExec graph_exec, CUgraphNode node,
                                           const CUDA_KERNEL_NODE_PARAMS *node_params) {
    return CUDA_SUCCESS;
}

CUresult cuGraphKernelNodeSetParams_v2(CUgraphNode node,
                                       const CUDA_KERNEL_NODE_PARAMS *node_params) {
    return CUDA_SUCCESS;
}

CUresult cuGraphExecUpdate_v2(CUgraphExec graph_exec, CUgraph graph,
                              CUgraphExecUpdateResultInfo *result_info) {
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
    return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec graph_exec, CUstream stream) {
    return fault_status();
}

CUresult cuLaunchKernel_ptsz(CUfunction function, unsigned grid_dim_x, unsigned grid_dim_y,
                             unsigned grid_dim_z, unsigned block_dim_x, unsigned block_dim_y,
                             unsigned block_dim_z, unsigned shared_mem_bytes, CUstream stream,
                             void **kernel_params, void **extra) {
    return launch((struct kernel *)function, block_dim_x * block_dim_y * block_dim_z);
}

CUresult cuStreamSynchronize_ptsz(CUstream stream) {
    return finish();
}

CUresult cuFromTheFuture(void) {
    return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult cuMemHostRegister_v2(void *pointer, size_t size, unsigned flags) {
    return CUDA_SUCCESS;
}

CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr *address, void *pointer, unsigned flags) {
    *address = (uintptr_t)pointer;
    return CUDA_SUCCESS;
}

CUresult cuStreamWriteValue64_v2(CUstream stream, CUdeviceptr address, uint64_t value,
                                 unsigned flags) {
    /* The one flag there is belongs to the function's first version. */
    if (flags != 0 || getenv("STAND_IN_REFUSES_MARKS"))
        return CUDA_ERROR_INVALID_VALUE;
    if (!hanging && !fault_status())
        *(_Atomic uint64_t *)address = value;
    return fault_status();
}
