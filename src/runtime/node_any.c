/* Nodes of any kind, through one structure. */
#include "runtime/node.h"

#include <string.h>

#include "runtime/copy.h"
#include "runtime/execution.h"
#include "runtime/kernel.h"
#include "runtime/runtime.h"

enum { NODE_TYPE_MEMCPY_BATCH = 0x0e, FIRST_WITH_ANY_CONTEXT = 13040 };

/* Since CUDA 13.1, a node may name its execution context in bytes that our header reserves. These
 * are its places in each kind's parameters, in pointers from their start, or 0. */
static const struct context_place {
    uint8_t runtime, driver;
    bool required; /* by the driver */
} context_places[] = {
    [cudaGraphNodeTypeKernel] = {7, 8},
    [cudaGraphNodeTypeMemcpy] = {1, 1, true},
    [cudaGraphNodeTypeMemset] = {5, 5, true},
    [cudaGraphNodeTypeHost] = {3, 3},
    [cudaGraphNodeTypeEventRecord] = {1, 1},
    [cudaGraphNodeTypeExtSemaphoreSignal] = {3, 3},
    [cudaGraphNodeTypeExtSemaphoreWait] = {3, 3},
    [cudaGraphNodeTypeConditional] = {3, 3, true},
    [NODE_TYPE_MEMCPY_BATCH] = {7, 7},
};

static struct context_place context_place(enum cudaGraphNodeType type) {
    return (size_t)type < COUNT(context_places) ? context_places[type] : (struct context_place){0};
}

static bool context_to_driver(CUgraphNodeParams *out, const struct cudaGraphNodeParams *params) {
    struct context_place place = context_place(params->type);
    if (place.runtime == 0)
        return true;
    cudaExecutionContext_t given = (cudaExecutionContext_t)params->reserved1[place.runtime];
    CUcontext context = place.required ? entered_context : NULL;
    if (given && !execution_context(&context, given))
        return false;
    out->reserved1[place.driver] = (intptr_t)context;
    return true;
}

bool node_to_driver(CUgraphNodeParams *out, const struct cudaGraphNodeParams *params) {
    struct cudaKernelNodeParams kernel;
    if (!NEED(params) || !enter())
        return false;
    /* Copying all of it lets the driver see reserved fields that are not zero. */
    memcpy(out, params, sizeof *out);
    memcpy(&kernel, &params->kernel, sizeof kernel);
    return (params->type != cudaGraphNodeTypeKernel ||
            kernel_node_to_driver(&out->kernel, &kernel)) &&
           (params->type != cudaGraphNodeTypeMemcpy ||
            copy_to_driver(&out->memcpy.copyParams, &params->memcpy.copyParams)) &&
           context_to_driver(out, params);
}

bool node_from_driver(struct cudaGraphNodeParams *out, const CUgraphNodeParams *params) {
    *out = (struct cudaGraphNodeParams){.type = params->type};
    if (params->type == cudaGraphNodeTypeKernel) {
        struct cudaKernelNodeParams kernel = kernel_node_from_driver(&params->kernel);
        memcpy(&out->kernel, &kernel, sizeof kernel);
    } else if (params->type != cudaGraphNodeTypeMemcpy) {
        memcpy(out, params, sizeof *out);
    } else if (!copy_from_driver(&out->memcpy.copyParams, &params->memcpy.copyParams)) {
        return false;
    }
    struct context_place place = context_place(params->type);
    if (place.runtime != 0)
        out->reserved1[place.runtime] =
            (intptr_t)execution_handle((CUcontext)params->reserved1[place.driver]);
    return true;
}

bool node_added(struct cudaGraphNodeParams *params, const CUgraphNodeParams *added) {
    if (params->type == cudaGraphNodeTypeMemAlloc)
        params->alloc.dptr = added->alloc.dptr;
    if (params->type == cudaGraphNodeTypeConditional)
        params->conditional.phGraph_out = added->conditional.params.phGraph_out;
    return true;
}

/* Tells whether the driver has the functions that take a context for every kind of node. */
static bool takes_any_context(void) {
    int version = 0;
    driver.cuDriverGetVersion(&version);
    return version >= FIRST_WITH_ANY_CONTEXT;
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph,
                             const cudaGraphNode_t *dependencies,
                             const cudaGraphEdgeData *edge_data, size_t num_dependencies,
                             struct cudaGraphNodeParams *params) {
    CUgraphNodeParams converted;
    return FINISH(node_to_driver(&converted, params) &&
                  (takes_any_context() ? try_cuGraphAddNode_v3 : try_cuGraphAddNode_v2)(
                      node, graph, dependencies, edge_data, num_dependencies, &converted) &&
                  node_added(params, &converted));
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, struct cudaGraphNodeParams *params) {
    CUgraphNodeParams converted;
    return FINISH(node_to_driver(&converted, params) &&
                  (takes_any_context() ? try_cuGraphNodeSetParams_v2
                                       : try_cuGraphNodeSetParams)(node, &converted));
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                       struct cudaGraphNodeParams *params) {
    CUgraphNodeParams converted;
    return FINISH(node_to_driver(&converted, params) &&
                  try_cuGraphExecNodeSetParams(exec, node, &converted));
}

cudaError_t cudaGraphNodeGetParams(cudaGraphNode_t node, struct cudaGraphNodeParams *params) {
    CUgraphNodeParams held = {0};
    return FINISH(NEED(params) && enter() && try_cuGraphNodeGetParams(node, &held) &&
                  node_from_driver(params, &held));
}
