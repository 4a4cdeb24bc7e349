/* Executable graphs. What changes one of their nodes is with that kind of node. */
#include "runtime/runtime.h"

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                 unsigned long long flags) {
    return FINISH(enter() && try_cuGraphInstantiateWithFlags(exec, graph, flags));
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags) {
    return FINISH(enter() && try_cuGraphInstantiateWithFlags(exec, graph, flags));
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *exec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *params) {
    return FINISH(enter() && try_cuGraphInstantiateWithParams(exec, graph, params));
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
    return FINISH(enter() && try_cuGraphUpload(exec, stream));
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
    return FINISH(enter() && try_cuGraphLaunch(exec, stream));
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
    return FINISH(enter() && try_cuGraphExecDestroy(exec));
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long *flags) {
    return FINISH(enter() && try_cuGraphExecGetFlags(exec, (uint64_t *)flags));
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                    unsigned *is_enabled) {
    return FINISH(enter() && try_cuGraphNodeGetEnabled(exec, node, is_enabled));
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node,
                                    unsigned is_enabled) {
    return FINISH(enter() && try_cuGraphNodeSetEnabled(exec, node, is_enabled));
}

static bool explain_update(const cudaGraphExecUpdateResultInfo *info) {
    static const char *const changes[] = {
        [cudaGraphExecUpdateErrorTopologyChanged] = "the nodes or edges differ",
        [cudaGraphExecUpdateErrorNodeTypeChanged] = "a node changed its type",
        [cudaGraphExecUpdateErrorFunctionChanged] = "a node changed its kernel",
        [cudaGraphExecUpdateErrorParametersChanged] = "a node changed parameters that are fixed",
        [cudaGraphExecUpdateErrorNotSupported] = "a node is of a kind that cannot be updated",
        [cudaGraphExecUpdateErrorUnsupportedFunctionChange] =
            "a node's new kernel cannot replace the old",
        [cudaGraphExecUpdateErrorAttributesChanged] = "a node changed attributes that are fixed",
    };
    if (failed_with(cudaErrorGraphExecUpdateFailure) && info->result < COUNT(changes) &&
        changes[info->result])
        return because("%s (errorNode is %#llx); instantiate the graph anew", changes[info->result],
                       address(info->errorNode));
    return false;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *result_info) {
    return FINISH(
        NEED(result_info) && enter() &&
        (try_cuGraphExecUpdate_v2(exec, graph, result_info) || explain_update(result_info)));
}

cudaError_t cudaGraphExecGetId(cudaGraphExec_t exec, unsigned *id) {
    return FINISH(enter() && try_cuGraphExecGetId(exec, id));
}
