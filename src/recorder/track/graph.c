#include "recorder/track/graph.h"

#include <string.h>

#include "recorder/core/store.h"
#include "recorder/track/autograd.h"
#include "recorder/track/kernel.h"
#include "recorder/track/tensor.h"

/* What a node runs. */
struct work {
    enum layout_work kind;
    CUDA_KERNEL_NODE_PARAMS kernel;
    layout_text text; /* of that kernel */
    const void *graph;
};

PER_PROCESS static struct map graphs, nodes; /* their numbers, by handle */

static const struct work no_work = {.kind = WORK_REFUSED};

static struct layout_node *open_node(void) {
    struct layout_node *node = STORE_NEXT(nodes);
    /* The handles of nodes are forgotten with their entries, since nothing says when they die. */
    if (map_get(&nodes, node->handle) == node->launch.number)
        map_set(&nodes, node->handle, 0);
    node->launch.number = 0;
    atomic_signal_fence(memory_order_seq_cst);
    *node = (struct layout_node){.launch.work = WORK_REFUSED};
    return node;
}

static uint64_t close_node(struct layout_node *node) {
    atomic_signal_fence(memory_order_seq_cst);
    node->launch.number = recorder.file->header.nodes.count + 1;
    STORE_COMMIT(nodes);
    return node->launch.number;
}

/* Returns the number of a graph, which is created if it is new. */
static uint64_t find_graph(const void *handle) {
    uint64_t graph = map_get(&graphs, (uintptr_t)handle);
    if (!graph) {
        graph = close_node(open_node());
        map_set(&graphs, (uintptr_t)handle, graph);
    }
    return graph;
}

void graph_describe(struct layout_launch *entry, const void *graph) {
    entry->work = WORK_GRAPH;
    entry->kernel = 0;
    entry->graph = find_graph(graph);
    entry->last_node = recorder.file->header.nodes.count;
}

/* Logs a node of a graph, and returns its number. */
static uint64_t log_node(const struct call *call, uint64_t owner, CUgraphNode handle,
                         const struct work *work) {
    struct layout_launch launch = {.work = work->kind,
                                   .time = recorder_time(CLOCK_REALTIME_COARSE),
                                   .stack = call->stack,
                                   .forward = autograd_forward,
                                   .tensor_clock = tensor_clock,
                                   .thread = self.slot->id};
    tensor_keep_live();
    if (work->kind == WORK_KERNEL)
        kernel_describe(&launch, work->text, &work->kernel, &recorder.file->header.node_arguments,
                        recorder.file->node_arguments);
    else if (work->kind == WORK_GRAPH)
        graph_describe(&launch, work->graph);
    struct layout_node *node = open_node();
    *node = (struct layout_node){launch, owner, (uintptr_t)handle,
                                 recorder.file->header.launches.count};
    return close_node(node);
}

static void add_node(const struct call *call, CUgraph graph, CUgraphNode handle,
                     const struct work *work) {
    recorder_lock();
    map_set(&nodes, (uintptr_t)handle, log_node(call, find_graph(graph), handle, work));
    recorder_unlock();
}

/* Returns the node that was just captured, on which the stream's next one will depend, or NULL. */
static CUgraphNode captured_node(CUstream stream) {
    CUstreamCaptureStatus status;
    const CUgraphNode *last;
    const CUgraphEdgeData *edges;
    size_t count = 0;
    DRIVER(cuStreamGetCaptureInfo_v3, stream, &status, NULL, NULL, &last, &edges, &count);
    return count == 1 ? last[0] : NULL;
}

__attribute__((noinline)) void graph_captured(const struct call *call) {
    struct work work = {.kind = WORK_GRAPH, .graph = call->arguments[0].pointer};
    if (kernel_of_call(call, &work.kernel))
        work.kind = WORK_KERNEL;
    work.text = call->kernel;
    add_node(call, call->capture, captured_node(call_stream(call)), &work);
}

void graph_forget(const void *graph) {
    recorder_lock();
    map_set(&graphs, (uintptr_t)graph, 0);
    recorder_unlock();
}

/* Makes `handle` a new graph that holds what the call's second argument does. */
static void copy_graph(const struct call *call, void *handle) {
    recorder_lock();
    map_set(&graphs, (uintptr_t)handle, 0);
    log_node(call, find_graph(handle), NULL,
             &(struct work){.kind = WORK_GRAPH, .graph = call->arguments[1].pointer});
    recorder_unlock();
}

void graph_cloned(struct call *call) {
    copy_graph(call, *(void **)call->arguments[0].pointer);
}

void graph_updated(struct call *call) {
    copy_graph(call, call->arguments[0].pointer);
}

static struct work general_work(const CUgraphNodeParams *node) {
    struct work work = no_work;
    if (node->type == cudaGraphNodeTypeKernel) {
        work = (struct work){.kind = WORK_KERNEL, .kernel = node->kernel};
    } else if (node->type == cudaGraphNodeTypeGraph) {
        work.kind = WORK_GRAPH;
        memcpy(&work.graph, node->reserved1, sizeof work.graph);
    } else if (node->type == cudaGraphNodeTypeConditional) {
        work.kind = WORK_UNKNOWN;
    }
    return work;
}

/* Returns the work that the last argument of a call describes. */
static struct work given_work(const struct call *call) {
    const void *last = call_argument(call, KIND_ADDRESS).pointer;
    struct work work = {.kind = WORK_KERNEL};
    switch (call->function) {
    case ID_cuGraphAddKernelNode:
    case ID_cuGraphKernelNodeSetParams:
    case ID_cuGraphExecKernelNodeSetParams:
        memcpy(&work.kernel, last, offsetof(CUDA_KERNEL_NODE_PARAMS, kern));
        return work;
    case ID_cuGraphAddKernelNode_v2:
    case ID_cuGraphKernelNodeSetParams_v2:
    case ID_cuGraphExecKernelNodeSetParams_v2:
        memcpy(&work.kernel, last, sizeof work.kernel);
        return work;
    case ID_cuGraphAddChildGraphNode:
    case ID_cuGraphExecChildGraphNodeSetParams:
        return (struct work){.kind = WORK_GRAPH, .graph = last};
    case ID_cuGraphDestroyNode:
        return no_work;
    default:
        return general_work(last);
    }
}

static struct work work_of_call(const struct call *call) {
    struct work work = given_work(call);
    work.text = kernel_find(work.kernel.func ? (void *)work.kernel.func : (void *)work.kernel.kern);
    return work;
}

void graph_node_added(struct call *call) {
    struct work work = work_of_call(call);
    add_node(call, call->arguments[1].pointer, *(CUgraphNode *)call->arguments[0].pointer, &work);
}

static const struct layout_node *known_node(CUgraphNode handle) {
    return layout_find_node(recorder.file, map_get(&nodes, (uintptr_t)handle));
}

void graph_node_changed(struct call *call) {
    struct work work = work_of_call(call);
    CUgraphNode handle = call->arguments[0].pointer;
    recorder_lock();
    const struct layout_node *node = known_node(handle);
    if (node)
        map_set(&nodes, (uintptr_t)handle, log_node(call, node->owner, handle, &work));
    else if (work.kind != WORK_REFUSED)
        recorder_omit(OMITTED_GRAPH_EDITS);
    recorder_unlock();
}

void graph_exec_node_changed(struct call *call) {
    struct work work = work_of_call(call);
    recorder_lock();
    log_node(call, find_graph(call->arguments[0].pointer), call->arguments[1].pointer, &work);
    recorder_unlock();
}
