/* Graphs as a whole: their edges, and what they own. */
#include "runtime/runtime.h"

#include "runtime/execution.h"

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
    return FINISH(enter() && try_cuGraphCreate(graph, flags));
}

cudaError_t cudaGraphClone(cudaGraph_t *graph_clone, cudaGraph_t original_graph) {
    return FINISH(enter() && try_cuGraphClone(graph_clone, original_graph));
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return FINISH(enter() && try_cuGraphDestroy(graph));
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags) {
    return FINISH(enter() && try_cuGraphDebugDotPrint(graph, path, flags));
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *num_nodes) {
    return FINISH(enter() && try_cuGraphGetNodes(graph, nodes, num_nodes));
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *root_nodes,
                                  size_t *num_root_nodes) {
    return FINISH(enter() && try_cuGraphGetRootNodes(graph, root_nodes, num_root_nodes));
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node, cudaGraphNode_t original_node,
                                     cudaGraph_t cloned_graph) {
    return FINISH(enter() && try_cuGraphNodeFindInClone(node, original_node, cloned_graph));
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, enum cudaGraphNodeType *type) {
    return FINISH(enter() && try_cuGraphNodeGetType(node, type));
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
    return FINISH(enter() && try_cuGraphDestroyNode(node));
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              cudaGraphEdgeData *edge_data, size_t *num_edges) {
    return FINISH(enter() && try_cuGraphGetEdges_v2(graph, from, to, edge_data, num_edges));
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *dependencies,
                                         cudaGraphEdgeData *edge_data, size_t *num_dependencies) {
    return FINISH(enter() && try_cuGraphNodeGetDependencies_v2(node, dependencies, edge_data,
                                                               num_dependencies));
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *dependent_nodes,
                                           cudaGraphEdgeData *edge_data,
                                           size_t *num_dependent_nodes) {
    return FINISH(enter() && try_cuGraphNodeGetDependentNodes_v2(node, dependent_nodes, edge_data,
                                                                 num_dependent_nodes));
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData *edge_data,
                                     size_t num_dependencies) {
    return FINISH(enter() &&
                  try_cuGraphAddDependencies_v2(graph, from, to, edge_data, num_dependencies));
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to,
                                        const cudaGraphEdgeData *edge_data,
                                        size_t num_dependencies) {
    return FINISH(enter() &&
                  try_cuGraphRemoveDependencies_v2(graph, from, to, edge_data, num_dependencies));
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                             unsigned default_launch_value, unsigned flags) {
    return FINISH(enter() && try_cuGraphConditionalHandleCreate(handle, graph, entered_context,
                                                                default_launch_value, flags));
}

cudaError_t cudaGraphConditionalHandleCreate_v2(cudaGraphConditionalHandle *handle,
                                                cudaGraph_t graph, cudaExecutionContext_t ctx,
                                                unsigned default_launch_value, unsigned flags) {
    CUcontext context = NULL;
    return FINISH((ctx ? execution_context(&context, ctx) : enter()) &&
                  try_cuGraphConditionalHandleCreate(handle, graph, ctx ? context : entered_context,
                                                     default_launch_value, flags));
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *pointer, cudaHostFn_t destroy,
                                 unsigned initial_refcount, unsigned flags) {
    return FINISH(enter() &&
                  try_cuUserObjectCreate(object, pointer, destroy, initial_refcount, flags));
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
    return FINISH(start() && try_cuUserObjectRetain(object, count));
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
    return FINISH(start() && try_cuUserObjectRelease(object, count));
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count,
                                      unsigned flags) {
    return FINISH(enter() && try_cuGraphRetainUserObject(graph, object, count, flags));
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
    return FINISH(enter() && try_cuGraphReleaseUserObject(graph, object, count));
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
    return FINISH(check_device(device) && try_cuDeviceGraphMemTrim(device));
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute,
                                           void *value) {
    return FINISH(check_device(device) &&
                  try_cuDeviceGetGraphMemAttribute(device, attribute, value));
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, enum cudaGraphMemAttributeType attribute,
                                           void *value) {
    return FINISH(check_device(device) &&
                  try_cuDeviceSetGraphMemAttribute(device, attribute, value));
}

cudaError_t cudaGraphGetId(cudaGraph_t graph, unsigned *id) {
    return FINISH(enter() && try_cuGraphGetId(graph, id));
}

cudaError_t cudaGraphNodeGetContainingGraph(cudaGraphNode_t node, cudaGraph_t *graph) {
    return FINISH(enter() && try_cuGraphNodeGetContainingGraph(node, graph));
}

cudaError_t cudaGraphNodeGetLocalId(cudaGraphNode_t node, unsigned *id) {
    return FINISH(enter() && try_cuGraphNodeGetLocalId(node, id));
}

cudaError_t cudaGraphNodeGetToolsId(cudaGraphNode_t node, unsigned long long *id) {
    return FINISH(enter() && try_cuGraphNodeGetToolsId(node, id));
}
