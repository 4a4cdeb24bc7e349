/* The kinds of node whose parameters need no converting. */
#include "runtime/runtime.h"

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *dependencies, size_t num_dependencies) {
    return FINISH(enter() && try_cuGraphAddEmptyNode(node, graph, dependencies, num_dependencies));
}

/* Fills. */

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *dependencies, size_t num_dependencies,
                                   const struct cudaMemsetParams *params) {
    return FINISH(enter() && try_cuGraphAddMemsetNode(node, graph, dependencies, num_dependencies,
                                                      params, entered_context));
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, struct cudaMemsetParams *params) {
    return FINISH(enter() && try_cuGraphMemsetNodeGetParams(node, params));
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node,
                                         const struct cudaMemsetParams *params) {
    return FINISH(enter() && try_cuGraphMemsetNodeSetParams(node, params));
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const struct cudaMemsetParams *params) {
    return FINISH(enter() &&
                  try_cuGraphExecMemsetNodeSetParams(exec, node, params, entered_context));
}

/* Functions on the host. */

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *dependencies, size_t num_dependencies,
                                 const struct cudaHostNodeParams *params) {
    return FINISH(enter() &&
                  try_cuGraphAddHostNode(node, graph, dependencies, num_dependencies, params));
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, struct cudaHostNodeParams *params) {
    return FINISH(enter() && try_cuGraphHostNodeGetParams(node, params));
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node,
                                       const struct cudaHostNodeParams *params) {
    return FINISH(enter() && try_cuGraphHostNodeSetParams(node, params));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const struct cudaHostNodeParams *params) {
    return FINISH(enter() && try_cuGraphExecHostNodeSetParams(exec, node, params));
}

/* Child graphs. */

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *dependencies, size_t num_dependencies,
                                       cudaGraph_t child_graph) {
    return FINISH(enter() && try_cuGraphAddChildGraphNode(node, graph, dependencies,
                                                          num_dependencies, child_graph));
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *graph) {
    return FINISH(enter() && try_cuGraphChildGraphNodeGetGraph(node, graph));
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaGraph_t child_graph) {
    return FINISH(enter() && try_cuGraphExecChildGraphNodeSetParams(exec, node, child_graph));
}

/* Events. */

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                        const cudaGraphNode_t *dependencies,
                                        size_t num_dependencies, cudaEvent_t event) {
    return FINISH(enter() && try_cuGraphAddEventRecordNode(node, graph, dependencies,
                                                           num_dependencies, event));
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
    return FINISH(enter() && try_cuGraphEventRecordNodeGetEvent(node, event));
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
    return FINISH(enter() && try_cuGraphEventRecordNodeSetEvent(node, event));
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
    return FINISH(enter() && try_cuGraphExecEventRecordNodeSetEvent(exec, node, event));
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                      const cudaGraphNode_t *dependencies, size_t num_dependencies,
                                      cudaEvent_t event) {
    return FINISH(enter() &&
                  try_cuGraphAddEventWaitNode(node, graph, dependencies, num_dependencies, event));
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
    return FINISH(enter() && try_cuGraphEventWaitNodeGetEvent(node, event));
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
    return FINISH(enter() && try_cuGraphEventWaitNodeSetEvent(node, event));
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               cudaEvent_t event) {
    return FINISH(enter() && try_cuGraphExecEventWaitNodeSetEvent(exec, node, event));
}

/* Allocations. */

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *dependencies, size_t num_dependencies,
                                     struct cudaMemAllocNodeParams *params) {
    return FINISH(enter() &&
                  try_cuGraphAddMemAllocNode(node, graph, dependencies, num_dependencies, params));
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node,
                                           struct cudaMemAllocNodeParams *params) {
    return FINISH(enter() && try_cuGraphMemAllocNodeGetParams(node, params));
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                    const cudaGraphNode_t *dependencies, size_t num_dependencies,
                                    void *pointer) {
    return FINISH(enter() && try_cuGraphAddMemFreeNode(node, graph, dependencies, num_dependencies,
                                                       address(pointer)));
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *pointer) {
    return FINISH(enter() && try_cuGraphMemFreeNodeGetParams(node, pointer));
}
