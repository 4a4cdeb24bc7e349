/* Nodes that launch a kernel. */
#include "runtime/node.h"

#include "runtime/kernel.h"
#include "runtime/launch.h"
#include "runtime/runtime.h"

bool kernel_node_to_driver(CUDA_KERNEL_NODE_PARAMS *out,
                           const struct cudaKernelNodeParams *params) {
    if (!NEED(params))
        return false;
    dim3 grid = params->gridDim, block = params->blockDim;
    *out = (CUDA_KERNEL_NODE_PARAMS){
        .gridDimX = grid.x,
        .gridDimY = grid.y,
        .gridDimZ = grid.z,
        .blockDimX = block.x,
        .blockDimY = block.y,
        .blockDimZ = block.z,
        .sharedMemBytes = params->sharedMemBytes,
        .kernelParams = params->kernelParams,
        .extra = params->extra,
    };
    return find_function(&out->func, params->func);
}

struct cudaKernelNodeParams kernel_node_from_driver(const CUDA_KERNEL_NODE_PARAMS *params) {
    return (struct cudaKernelNodeParams){
        .func = host_address_of(params->func),
        .gridDim = {params->gridDimX, params->gridDimY, params->gridDimZ},
        .blockDim = {params->blockDimX, params->blockDimY, params->blockDimZ},
        .sharedMemBytes = params->sharedMemBytes,
        .kernelParams = params->kernelParams,
        .extra = params->extra,
    };
}

/* A node keeps the driver's status in every release. */
static bool explain_node(const struct cudaKernelNodeParams *params) {
    explain_launch(params->func, params->gridDim, params->blockDim, params->sharedMemBytes, NULL);
    if (failed_with(cudaErrorInvalidConfiguration))
        draft_status(cudaErrorInvalidValue);
    return false;
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t num_dependencies,
                                   const struct cudaKernelNodeParams *params) {
    CUDA_KERNEL_NODE_PARAMS converted;
    return FINISH(
        kernel_node_to_driver(&converted, params) &&
        (try_cuGraphAddKernelNode_v2(node, graph, dependencies, num_dependencies, &converted) ||
         explain_node(params)));
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaKernelNodeParams *params) {
    CUDA_KERNEL_NODE_PARAMS converted;
    return FINISH(kernel_node_to_driver(&converted, params) &&
                  (try_cuGraphKernelNodeSetParams_v2(node, &converted) || explain_node(params)));
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaKernelNodeParams *params) {
    CUDA_KERNEL_NODE_PARAMS converted;
    return FINISH(
        kernel_node_to_driver(&converted, params) &&
        (try_cuGraphExecKernelNodeSetParams_v2(exec, node, &converted) || explain_node(params)));
}

static bool get_params(cudaGraphNode_t node, struct cudaKernelNodeParams *params) {
    CUDA_KERNEL_NODE_PARAMS held = {0};
    if (!try_cuGraphKernelNodeGetParams_v2(node, &held))
        return false;
    *params = kernel_node_from_driver(&held);
    return true;
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node,
                                         struct cudaKernelNodeParams *params) {
    return FINISH(NEED(params) && enter() && get_params(node, params));
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                            cudaLaunchAttributeValue *value) {
    return FINISH(enter() && try_cuGraphKernelNodeGetAttribute(node, attribute, value));
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaLaunchAttributeID attribute,
                                            const cudaLaunchAttributeValue *value) {
    return FINISH(enter() && try_cuGraphKernelNodeSetAttribute(node, attribute, value));
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t dst, cudaGraphNode_t src) {
    return FINISH(enter() && try_cuGraphKernelNodeCopyAttributes(dst, src));
}
