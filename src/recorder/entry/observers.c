#include "recorder/entry/observers.h"

#include "recorder/entry/libc.h"
#include "recorder/entry/pytorch.h"
#include "recorder/intervene/arm.h"
#include "recorder/intervene/fault.h"
#include "recorder/intervene/guard/guard.h"
#include "recorder/stack/stack.h"
#include "recorder/track/code.h"
#include "recorder/track/collective.h"
#include "recorder/track/graph.h"
#include "recorder/track/kernel.h"
#include "recorder/track/launch.h"
#include "recorder/track/memory.h"
#include "recorder/track/sample.h"
#include "recorder/track/stream.h"

static void hand_out(struct call *call) {
    void **function = call->arguments[1].pointer;
    if (*function)
        *function = hook_replace(driver_hooks, call->arguments[0].pointer, *function);
}

/* PyTorch asks this of each device as a backward pass starts. */
static void notice_backward(__attribute__((unused)) struct call *call) {
    stack_notice_backward();
}

static void initialized(__attribute__((unused)) struct call *call) {
    static atomic_flag has_looked = ATOMIC_FLAG_INIT;
    arm_restore_environment();
    driver_resolve_all();
    libc_find_driver();
    sample_start();
    if (!atomic_flag_test_and_set(&has_looked))
        pytorch_find();
}

static void primary_retained(struct call *call) {
    arm_after_context(call);
    stream_primary_retained(call);
}

static void green_created(struct call *call) {
    arm_after_context(call);
    stream_green_created(call);
}

static void settle(__attribute__((unused)) struct call *call) {
    guard_check_everything();
    fault_settle();
}

static void unloaded(struct call *call) {
    kernel_forget_all();
    memory_code_unloaded(call);
}

static void context_ended(struct call *call) {
    kernel_forget_all();
    memory_context_ended(call);
    guard_context_ended(call);
}

static void context_destroyed(struct call *call) {
    stream_context_destroyed(call);
    context_ended(call);
}

static void primary_released(struct call *call) {
    if (stream_primary_released(call))
        context_ended(call);
}

static void peers_enabled(struct call *call) {
    memory_peers_enabled(call);
    guard_peers_enabled(call);
}

static void will_destroy_stream(struct call *call) {
    guard_will_destroy_stream(call);
    stream_will_destroy(call);
}

static void will_capture(struct call *call) {
    stream_will_capture(call);
    guard_will_capture(call);
}

/* The guard records what it has answered itself. */
static void allocated(struct call *call) {
    if (call->replaced)
        return;
    memory_allocated(call);
    guard_count_unguarded(call);
}

static void will_free(struct call *call) {
    guard_free(call);
    if (!call->replaced)
        memory_will_free(call);
}

static void freed(struct call *call) {
    (call->replaced ? guard_freed : memory_freed)(call);
}

static void node_added(struct call *call) {
    graph_node_added(call);
    guard_node_added(call);
}

static void cloned(struct call *call) {
    graph_cloned(call);
    collective_copy_graph(*(void **)call->arguments[0].pointer, call->arguments[1].pointer);
}

static void will_destroy_graph(struct call *call) {
    graph_forget(call->arguments[0].pointer);
    collective_copy_graph(call->arguments[0].pointer, NULL);
}

static void recapturing(struct call *call) {
    graph_forget(call->arguments[2].pointer);
    collective_copy_graph(call->arguments[2].pointer, NULL);
}

static void replayed(struct call *call) {
    launch_accepted(call);
    collective_replay(call);
}

static void updated(struct call *call) {
    graph_updated(call);
    collective_copy_graph(call->arguments[0].pointer, call->arguments[1].pointer);
}

/* clang-format off */
#define LAUNCH {WAITS | LAUNCHES, launch_kernel, launch_accepted, launch_refused}
#define TRANSFER(traits) {WAITS | (traits), launch_note_transfer}
#define ALLOCATION {WAITS, .done = allocated}
#define DEVICE_ALLOCATION(traits) {traits, guard_allocate, allocated, .out_of_memory = guard_make_room}
#define NEEDS_MEMORY {.out_of_memory = guard_give_back}
#define FREE(traits) {traits, will_free, freed}
#define CAPTURE {.before = will_capture, .failed = stream_capture_ended}
#define INSTANTIATION {WAITS, launch_note_batch, cloned}
#define GRAPH_EDIT(observer) {WAITS, .done = observer}
#define NEW_CONTEXT {0, arm_before_context, arm_after_context, arm_after_context}
#define PRIMARY_RELEASE {WAITS, .done = primary_released}
#define PRIMARY_RESET {WAITS, settle, primary_released}

const struct observer observers[FUNCTION_COUNT] = {
    [ID_cuGetProcAddress]                  = {LOOKUP_ONLY, .done = hand_out},
    [ID_cuGetProcAddress_v2]               = {LOOKUP_ONLY, .done = hand_out},
    [ID_cuGetExportTable]                  = {LOOKUP_ONLY},
    [ID_cuInit]                            = {.done = initialized, .failed = initialized},

    [ID_cuCtxGetCurrent]                   = {TRIVIAL},
    [ID_cuCtxGetDevice]                    = {TRIVIAL},
    [ID_cuCtxGetDevice_v2]                 = {TRIVIAL},
    [ID_cuDevicePrimaryCtxGetState]        = {.before = notice_backward},
    [ID_cuDevicePrimaryCtxRetain]          = {0, arm_before_context, primary_retained, arm_after_context},
    [ID_cuDevicePrimaryCtxRelease]         = PRIMARY_RELEASE,
    [ID_cuDevicePrimaryCtxRelease_v2]      = PRIMARY_RELEASE,
    [ID_cuDevicePrimaryCtxReset]           = PRIMARY_RESET,
    [ID_cuDevicePrimaryCtxReset_v2]        = PRIMARY_RESET,
    [ID_cuCtxCreate_v2]                    = NEW_CONTEXT,
    [ID_cuCtxCreate_v3]                    = NEW_CONTEXT,
    [ID_cuCtxCreate_v4]                    = NEW_CONTEXT,
    [ID_cuCtxDestroy_v2]                   = {WAITS, settle, context_destroyed},
    [ID_cuGreenCtxCreate]                  = {0, arm_before_context, green_created, arm_after_context},
    [ID_cuGreenCtxDestroy]                 = {WAITS, stream_will_destroy_green, primary_released},
    [ID_cuCtxEnablePeerAccess]             = {.done = peers_enabled},
    [ID_cuMemPoolSetAccess]                = {.done = peers_enabled},
    [ID_cuCtxSynchronize]                  = {WAITS | SYNCHRONIZES, stream_await, stream_context_idle},
    [ID_cuCtxSynchronize_v2]               = {WAITS | SYNCHRONIZES, stream_await, stream_context_idle},

    [ID_cuStreamSynchronize]               = {WAITS | SYNCHRONIZES, stream_await, stream_idle},
    [ID_cuStreamQuery]                     = {SYNCHRONIZES, stream_await, stream_idle},
    [ID_cuStreamDestroy_v2]                = {.before = will_destroy_stream},
    [ID_cuEventRecord]                     = {0, stream_await, stream_event_recorded},
    [ID_cuEventRecordWithFlags]            = {0, stream_await, stream_event_recorded},
    [ID_cuEventSynchronize]                = {WAITS | SYNCHRONIZES, stream_await_event, stream_event_reached},
    [ID_cuEventQuery]                      = {SYNCHRONIZES, stream_await_event, stream_event_reached},
    [ID_cuEventDestroy_v2]                 = {.before = stream_forget_event},
    [ID_cuCtxRecordEvent]                  = {.done = stream_forget_event},
    [ID_cuGreenCtxRecordEvent]             = {.done = stream_forget_event},

    [ID_cuModuleLoad]                      = {WAITS, .done = code_loaded},
    [ID_cuModuleLoadData]                  = {WAITS, .done = code_loaded},
    [ID_cuModuleLoadDataEx]                = {WAITS, .done = code_loaded},
    [ID_cuModuleLoadFatBinary]             = {WAITS, .done = code_loaded},
    [ID_cuLibraryLoadData]                 = {WAITS, .done = code_loaded},
    [ID_cuLibraryLoadFromFile]             = {WAITS, .done = code_loaded},
    [ID_cuLibraryGetModule]                = {WAITS, .done = code_module_found},
    [ID_cuModuleGetFunction]               = {WAITS, .done = code_kernel_found},
    [ID_cuLibraryGetKernel]                = {WAITS, .done = code_kernel_found},
    [ID_cuKernelGetFunction]               = {.done = code_function_found},
    [ID_cuModuleUnload]                    = {WAITS, code_will_unload, unloaded},
    [ID_cuLibraryUnload]                   = {WAITS, code_will_unload, unloaded},

    [ID_cuLaunchKernel]                    = LAUNCH,
    [ID_cuLaunchKernelEx]                  = LAUNCH,
    [ID_cuLaunchCooperativeKernel]         = LAUNCH,
    [ID_cuGraphLaunch]                     = {WAITS | LAUNCHES, launch_graph, replayed, launch_refused},

    [ID_cuMemAlloc_v2]                     = DEVICE_ALLOCATION(WAITS),
    [ID_cuMemAllocPitch_v2]                = DEVICE_ALLOCATION(WAITS),
    [ID_cuMemAllocManaged]                 = ALLOCATION,
    [ID_cuMemAllocHost_v2]                 = ALLOCATION,
    [ID_cuMemHostAlloc]                    = ALLOCATION,
    [ID_cuMemHostRegister_v2]              = ALLOCATION,
    [ID_cuMemAllocAsync]                   = DEVICE_ALLOCATION(0),
    [ID_cuMemAllocFromPoolAsync]           = DEVICE_ALLOCATION(0),
    [ID_cuMemMap]                          = ALLOCATION,
    [ID_cuModuleGetGlobal_v2]              = ALLOCATION,
    [ID_cuLibraryGetGlobal]                = ALLOCATION,
    [ID_cuLibraryGetManaged]               = ALLOCATION,
    [ID_cuIpcOpenMemHandle_v2]             = {WAITS, guard_open_shared, allocated},
    [ID_cuMemPoolImportPointer]            = ALLOCATION,
    [ID_cuExternalMemoryGetMappedBuffer]   = ALLOCATION,
    [ID_cuIpcCloseMemHandle]               = FREE(WAITS),
    [ID_cuMemFree_v2]                      = FREE(WAITS | SYNCHRONIZES),
    [ID_cuMemFreeHost]                     = FREE(WAITS | SYNCHRONIZES),
    [ID_cuMemHostUnregister]               = FREE(WAITS),
    [ID_cuMemFreeAsync]                    = FREE(0),
    [ID_cuMemUnmap]                        = FREE(WAITS),
    [ID_cuMemCreate]                       = NEEDS_MEMORY,
    [ID_cuArray3DCreate_v2]                = NEEDS_MEMORY,
    [ID_cuIpcGetMemHandle]                 = {.before = guard_share},
    [ID_cuMemGetInfo_v2]                   = {.done = guard_correct_free_memory},
    [ID_cuMemGetAddressRange_v2]           = {.done = guard_correct_range},
    [ID_cuPointerGetAttribute]             = {.done = guard_correct_attributes},
    [ID_cuPointerGetAttributes]            = {.done = guard_correct_attributes},
    [ID_cuPointerSetAttribute]             = {.before = guard_set_attribute},
    [ID_cuMemRetainAllocationHandle]       = {.before = guard_hide_handle},
    [ID_cuTensorMapEncodeTiled]            = {.done = guard_tensor_map_made},
    [ID_cuMemPoolCreate]                   = {.done = guard_pool_created},
    [ID_cuMemPoolGetAttribute]             = {.done = guard_correct_pool},
    [ID_cuMemPoolSetAttribute]             = {.done = guard_reset_pool},
    [ID_cuMemPoolTrimTo]                   = {.before = guard_trim},

    [ID_cuMemcpyDtoH_v2]                   = {WAITS | SYNCHRONIZES, stream_await, stream_idle},
    [ID_cuMemcpyDtoHAsync_v2]              = {WAITS | MAY_SYNCHRONIZE},
    [ID_cuMemcpyHtoD_v2]                   = {WAITS | SYNCHRONIZES},
    [ID_cuMemcpyHtoDAsync_v2]              = {WAITS},
    [ID_cuMemcpy]                          = TRANSFER(SYNCHRONIZES),
    [ID_cuMemcpy2D_v2]                     = TRANSFER(SYNCHRONIZES),
    [ID_cuMemcpy2DUnaligned_v2]            = TRANSFER(SYNCHRONIZES),
    [ID_cuMemcpy3D_v2]                     = TRANSFER(SYNCHRONIZES),
    [ID_cuMemcpy3DPeer]                    = TRANSFER(SYNCHRONIZES),
    [ID_cuMemcpyPeer]                      = TRANSFER(0),
    [ID_cuMemcpyDtoD_v2]                   = TRANSFER(0),
    [ID_cuMemcpyAsync]                     = TRANSFER(MAY_SYNCHRONIZE),
    [ID_cuMemcpyDtoDAsync_v2]              = TRANSFER(0),
    [ID_cuMemcpyPeerAsync]                 = TRANSFER(0),
    [ID_cuMemcpy2DAsync_v2]                = TRANSFER(0),
    [ID_cuMemcpy3DAsync_v2]                = TRANSFER(0),
    [ID_cuMemcpy3DPeerAsync]               = TRANSFER(0),
    [ID_cuMemsetD8_v2]                     = TRANSFER(0),
    [ID_cuMemsetD16_v2]                    = TRANSFER(0),
    [ID_cuMemsetD32_v2]                    = TRANSFER(0),
    [ID_cuMemsetD2D8_v2]                   = TRANSFER(0),
    [ID_cuMemsetD8Async]                   = TRANSFER(0),
    [ID_cuMemsetD16Async]                  = TRANSFER(0),
    [ID_cuMemsetD32Async]                  = TRANSFER(0),
    [ID_cuMemsetD2D8Async]                 = TRANSFER(0),
    [ID_cuMemcpyBatchAsync]                = {WAITS, launch_note_batch},
    [ID_cuMemcpyBatchAsync_v2]             = {WAITS, launch_note_batch},
    [ID_cuMemcpy3DBatchAsync]              = {WAITS, launch_note_batch},
    [ID_cuMemcpy3DBatchAsync_v2]           = {WAITS, launch_note_batch},
    [ID_cuMemcpyWithAttributesAsync]       = {WAITS, launch_note_batch},
    [ID_cuMemcpy3DWithAttributesAsync]     = {WAITS, launch_note_batch},

    [ID_cuStreamBeginCapture_v2]           = CAPTURE,
    [ID_cuStreamBeginCaptureToGraph]       = CAPTURE,
    [ID_cuStreamBeginRecaptureToGraph]     = {0, will_capture, recapturing, stream_capture_ended},
    [ID_cuStreamEndCapture]                = {.done = stream_capture_ended, .failed = stream_capture_ended},
    [ID_cuGraphAddMemFreeNode]             = {.before = guard_add_free_node},
    [ID_cuGraphDestroy]                    = {.before = will_destroy_graph},
    [ID_cuGraphExecDestroy]                = {.before = will_destroy_graph},
    [ID_cuGraphClone]                      = GRAPH_EDIT(cloned),
    [ID_cuGraphInstantiate_v2]             = INSTANTIATION,
    [ID_cuGraphInstantiateWithFlags]       = INSTANTIATION,
    [ID_cuGraphInstantiateWithParams]      = INSTANTIATION,
    [ID_cuGraphExecUpdate]                 = {WAITS, launch_note_batch, updated},
    [ID_cuGraphExecUpdate_v2]              = {WAITS, launch_note_batch, updated},
    [ID_cuGraphAddKernelNode]              = GRAPH_EDIT(graph_node_added),
    [ID_cuGraphAddKernelNode_v2]           = GRAPH_EDIT(node_added),
    [ID_cuGraphAddChildGraphNode]          = GRAPH_EDIT(graph_node_added),
    [ID_cuGraphAddNode]                    = GRAPH_EDIT(graph_node_added),
    [ID_cuGraphAddNode_v2]                 = GRAPH_EDIT(graph_node_added),
    [ID_cuGraphAddNode_v3]                 = GRAPH_EDIT(graph_node_added),
    [ID_cuGraphKernelNodeSetParams]        = GRAPH_EDIT(graph_node_changed),
    [ID_cuGraphKernelNodeSetParams_v2]     = GRAPH_EDIT(graph_node_changed),
    [ID_cuGraphNodeSetParams]              = GRAPH_EDIT(graph_node_changed),
    [ID_cuGraphNodeSetParams_v2]           = GRAPH_EDIT(graph_node_changed),
    [ID_cuGraphDestroyNode]                = GRAPH_EDIT(graph_node_changed),
    [ID_cuGraphExecKernelNodeSetParams]    = GRAPH_EDIT(graph_exec_node_changed),
    [ID_cuGraphExecKernelNodeSetParams_v2] = GRAPH_EDIT(graph_exec_node_changed),
    [ID_cuGraphExecNodeSetParams]          = GRAPH_EDIT(graph_exec_node_changed),
    [ID_cuGraphExecChildGraphNodeSetParams] = GRAPH_EDIT(graph_exec_node_changed),
};
/* clang-format on */
