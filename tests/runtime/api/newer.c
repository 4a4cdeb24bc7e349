/* What CUDA 13.1 and later have added. NVIDIA's 13.0 lacks it, so these run on our runtime alone.
 */
#include "api.h"

/* Checks a call that older drivers cannot serve, and tells whether this one has. */
#define OK_SINCE(release, call) ok_since(release, call, #call, __LINE__)

static bool ok_since(int release, cudaError_t status, const char *text, int line) {
    int version = 0;
    cudaDriverGetVersion(&version);
    check_status(status, version >= release ? cudaSuccess : cudaErrorCallRequiresNewerDriver, text,
                 __FILE__, line);
    return status == cudaSuccess;
}

static cudaExecutionContext_t new_green_context(unsigned *multiprocessors) {
    cudaDevResource whole = {0}, part = {0}, rest = {0};
    cudaDevResourceDesc_t description = NULL;
    cudaExecutionContext_t green = NULL;
    unsigned groups = 1;
    OK(cudaDeviceGetDevResource(0, &whole, cudaDevResourceTypeSm));
    OK(cudaDevSmResourceSplitByCount(&part, &groups, &whole, &rest, 0, 8));
    TRUE(groups == 1 && part.sm.smCount >= 8 && part.sm.smCount < whole.sm.smCount);
    OK(cudaDevResourceGenerateDesc(&description, &part, 1));
    OK(cudaGreenCtxCreate(&green, description, 0, 0));
    *multiprocessors = part.sm.smCount;
    return green;
}

CASE(newer_execution_contexts) {
    int *values = device_ints(8), device = -1;
    unsigned multiprocessors;
    cudaExecutionContext_t green = new_green_context(&multiprocessors), primary, again;
    OK(cudaDeviceGetExecutionCtx(&primary, 0));
    OK(cudaDeviceGetExecutionCtx(&again, 0));
    TRUE(primary == again && primary != green);

    cudaDevResource held = {0};
    unsigned long long green_id = 0, primary_id = 0;
    OK(cudaExecutionCtxGetDevResource(green, &held, cudaDevResourceTypeSm));
    TRUE(held.sm.smCount == multiprocessors);
    OK(cudaExecutionCtxGetDevResource(primary, &held, cudaDevResourceTypeSm));
    TRUE(held.sm.smCount > multiprocessors);
    OK(cudaExecutionCtxGetDevice(&device, green));
    OK(cudaExecutionCtxGetId(green, &green_id));
    OK(cudaExecutionCtxGetId(primary, &primary_id));
    TRUE(device == 0 && green_id != primary_id);

    cudaStream_t first, second;
    cudaEvent_t event;
    OK(cudaExecutionCtxStreamCreate(&first, green, cudaStreamDefault, 0));
    OK(cudaExecutionCtxStreamCreate(&second, primary, cudaStreamNonBlocking, 0));
    OK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    OK(add(values, 10, 8, first));
    OK(cudaExecutionCtxRecordEvent(green, event));
    OK(cudaExecutionCtxWaitEvent(primary, event));
    OK(add(values, 100, 8, second));
    OK(cudaExecutionCtxSynchronize(green));
    OK(cudaExecutionCtxSynchronize(primary));
    TRUE(read_int(values + 7) == 117);
    if (OK_SINCE(13010, cudaStreamGetDevResource(first, &held, cudaDevResourceTypeSm)))
        TRUE(held.sm.smCount == multiprocessors);

    OK(cudaStreamDestroy(first));
    OK(cudaExecutionCtxDestroy(green));
    FAILS(cudaErrorInvalidValue, cudaExecutionCtxSynchronize(green));
    TRUE(reason_has("destroyed"));
    FAILS(cudaErrorInvalidValue, cudaExecutionCtxDestroy(primary));
    FAILS(cudaErrorInvalidValue, cudaExecutionCtxSynchronize(NULL));
}

CASE(newer_node_in_a_green_context) {
    int *values = device_ints(8);
    cudaExecutionContext_t green = new_green_context(&(unsigned){0});
    cudaGraph_t graph = new_graph();
    cudaGraphNode_t node;
    struct cudaGraphNodeParams fill = {.type = cudaGraphNodeTypeMemset}, read;
    fill.memset = (struct cudaMemsetParamsV2){values, 0, 9, sizeof(int), 8, 1};
    memcpy(&fill.memset + 1, &green, sizeof(void *)); /* where CUDA 13.1 has `ctx` */
    OK(cudaGraphAddNode(&node, graph, NULL, NULL, 0, &fill));
    OK(cudaGraphExecDestroy(run_graph(graph)));
    TRUE(read_int(values + 7) == 9);

    cudaGraph_t owner;
    cudaGraphConditionalHandle handle;
    OK(cudaGraphConditionalHandleCreate_v2(&handle, graph, NULL, 0, 0));
    if (OK_SINCE(13010, cudaGraphNodeGetContainingGraph(node, &owner)))
        TRUE(owner == graph);
    if (OK_SINCE(13020, cudaGraphNodeGetParams(node, &read)))
        TRUE(read.type == cudaGraphNodeTypeMemset && read.memset.value == 9);
    OK(cudaGraphDestroy(graph));
    OK(cudaExecutionCtxDestroy(green));
}

CASE(newer_calls_that_need_a_newer_driver) {
    int *values = device_ints(8), calls = 0;
    size_t count;
    cudaStream_t stream;
    struct cudaMemcpyAttributes in_order = {.srcAccessOrder = cudaMemcpySrcAccessOrderStream};
    OK(cudaStreamCreate(&stream));
    if (OK_SINCE(13020, cudaFuncGetParamCount(kernel("add"), &count)))
        TRUE(count >= 2);
    bool called = OK_SINCE(13010, cudaLaunchHostFunc_v2(stream, count_call, &calls, 0));
    bool copied =
        OK_SINCE(13020, cudaMemcpyWithAttributesAsync(values, values + 5, 4, &in_order, stream));
    OK(cudaStreamSynchronize(stream));
    TRUE(calls == called && read_int(values) == (copied ? 5 : 0));
}
