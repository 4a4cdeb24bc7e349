/* Decides which allocations are guarded, and answers the calls that make them. */
#include "recorder/intervene/guard/cache.h"
#include "recorder/intervene/guard/canary.h"
#include "recorder/intervene/guard/capture.h"
#include "recorder/intervene/guard/guard.h"
#include "recorder/intervene/guard/order.h"
#include "recorder/intervene/guard/pages.h"
#include "recorder/stack/stack.h"
#include "recorder/track/memory.h"

enum {
    XLA_ALIGNMENT = 256,   /* it refuses a buffer with less */
    PITCH_ALIGNMENT = 512, /* the driver's, which textures need */
    FREE_SHARE = 16,       /* unused bytes cost nothing if they are at most this part of a slot */
};

/* What `number` holds in a call that goes to the driver. */
enum reason { REASON_UNSUPPORTED, REASON_OVER_BUDGET, REASON_OF_NVIDIA };

struct guard_request {
    struct heap *heap;
    size_t size, alignment, pitch;
    uint32_t pages;
    uint32_t caller;         /* as from stack_caller() */
    CUstream handle;         /* for a stream-ordered one, or else NULL */
    uint64_t capture;        /* as from capture_of() */
    struct guard_pool *pool; /* these two are found with the lock */
    struct guard_stream *stream;
    struct layout_stack stack;
};

static uint64_t round_up(uint64_t size, uint64_t unit) {
    return (size + unit - 1) & ~(unit - 1);
}

static bool read_pitch(const union word *in, struct guard_request *request) {
    request->alignment = PITCH_ALIGNMENT;
    request->pitch = round_up(in[2].number, PITCH_ALIGNMENT);
    return in[1].pointer && (in[4].number == 4 || in[4].number == 8 || in[4].number == 16) &&
           !__builtin_mul_overflow(request->pitch, in[3].number, &request->size);
}

/* Returns false for what is best left to the driver, such as a request that it will refuse. */
static bool read_request(const struct call *call, struct guard_request *request) {
    bool is_ordered =
        call->function == ID_cuMemAllocAsync || call->function == ID_cuMemAllocFromPoolAsync;
    *request = (struct guard_request){.size = call->arguments[1].number,
                                      .alignment = guard_settings.alignment,
                                      .caller = stack_caller(&call->entry),
                                      .handle = is_ordered ? call_stream(call) : NULL};
    if ((request->caller & FRAME_XLA) && request->alignment < XLA_ALIGNMENT)
        request->alignment = XLA_ALIGNMENT;
    if (!call->arguments[0].pointer || recorder.faulted ||
        (call->function == ID_cuMemAllocPitch_v2 && !read_pitch(call->arguments, request)) ||
        request->size == 0 || request->size > (uint64_t)HEAP_PAGES / 2 * HEAP_PAGE)
        return false;

    CUcontext context = NULL;
    request->capture = is_ordered ? capture_of(request->handle) : 0;
    if (call->stream && !request->capture)
        DRIVER(cuStreamGetCtx, request->handle, &context);
    else
        DRIVER(cuCtxGetCurrent, &context);
    request->heap = heap_of_context(context);
    request->pages = (uint32_t)(round_up(request->size, HEAP_PAGE) / HEAP_PAGE);
    request->stack = is_ordered ? stack_capture_brief(&call->entry) : call->stack;
    return request->heap != NULL;
}

/* Canaries are written on the guard's own stream, unless the allocation has one that runs now. */
static bool find_stream_and_pool(const struct call *call, struct guard_request *request) {
    struct heap *heap = request->heap;
    request->stream = request->handle && !request->capture ? order_stream(heap, request->handle)
                                                           : order_own_stream(heap);
    if (!request->handle)
        return request->stream != NULL;
    CUmemoryPool pool = call->arguments[2].pointer;
    if (call->function == ID_cuMemAllocAsync)
        DRIVER(cuDeviceGetMemPool, &pool, heap->context.device);
    request->pool = heap_pool(heap, pool);
    return request->stream && request->pool && request->pool->is_ordinary &&
           (!request->capture || capture_hold(request->handle));
}

/* Memory that a graph keeps costs all of it, since the driver's would be shared between graphs. */
static uint64_t cost_of(const struct guard_request *request) {
    uint64_t bytes = (uint64_t)request->pages * HEAP_PAGE, unused = bytes - request->size;
    return request->capture ? bytes : unused > bytes / FREE_SHARE ? unused : 0;
}

static struct slot *find_slot(const struct guard_request *request) {
    struct heap *heap = request->heap;
    bool can_reuse = request->handle && !request->capture;
    struct slot *slot =
        can_reuse ? cache_take(heap, request->stream, request->size, request->pages) : NULL;
    if (slot)
        return slot;

    capture_release(heap);
    order_advance(heap);
    if (can_reuse && (slot = cache_take(heap, request->stream, request->size, request->pages)))
        return slot;
    cache_trim(heap, request->pages);
    slot = pages_map(heap, request->pages, 0);
    if (!slot && cache_unmap_all(heap, false, ORDER_LONG_WAIT_US))
        slot = pages_map(heap, request->pages, 0);
    return slot;
}

/* Puts the allocation in its slot, between canaries. Frees the slot if that fails. */
static bool place(const struct guard_request *request, struct slot *slot) {
    CUdeviceptr start = guard_settings.at_start
                            ? slot->base
                            : slot_end(slot) - round_up(request->size, request->alignment);
    if (slot->start == start && slot->size == request->size)
        return true;
    slot->start = start;
    slot->size = request->size;
    if (!canary_write(request->heap, slot, request->stream)) {
        slot->is_last = true;
        cache_put(request->heap, slot);
        slot->is_unchecked = false;
        return false;
    }
    if (request->stream == request->heap->own_stream)
        order_await(request->heap, slot->touched, ORDER_SHORT_WAIT_US);
    return true;
}

static void answer(struct call *call, const struct guard_request *request, struct slot *slot) {
    struct heap *heap = request->heap;
    struct guard_pool *pool = request->pool;
    slot->is_live = true;
    slot->is_tensor = request->caller & FRAME_TENSORS;
    slot->of_graph = request->capture != 0;
    slot->stays_padded &= slot->of_graph;
    slot->pool = pool;
    slot->cost = cost_of(request);
    heap->spent += slot->cost;
    TAILQ_INSERT_TAIL(&heap->live, slot, in_list);
    if (pool && (pool->used += slot->size) > pool->most_used)
        pool->most_used = pool->used;

    slot->number =
        memory_add_guarded((struct layout_allocation){.address = slot->start,
                                                      .size = slot->size,
                                                      .device = heap->context.device,
                                                      .is_tensor = slot->is_tensor,
                                                      .of_graph = slot->of_graph,
                                                      .owner = pool ? 0 : heap->context.number,
                                                      .kind = pool ? MEMORY_POOL : MEMORY_DEVICE},
                           request->stack);
    recorder.file->header.guard.guarded++;
    *(CUdeviceptr *)call->arguments[0].pointer = slot->start;
    if (request->pitch)
        *(size_t *)call->arguments[1].pointer = request->pitch;
    call_replace(call, CUDA_SUCCESS);
}

static void allocate(struct call *call, const struct guard_request *request) {
    struct heap *heap = request->heap;
    struct slot *slot = NULL;
    if (request->capture)
        slot = capture_take(heap, request->size, request->capture, request->handle);
    if (slot)
        heap->spent -= slot->cost;
    else if (cost_of(request) == 0 || heap->spent + cost_of(request) <= heap->budget)
        slot = find_slot(request);
    call->number = REASON_OVER_BUDGET;
    if (slot && place(request, slot))
        answer(call, request, slot);
}

HOT void guard_allocate(struct call *call) {
    struct guard_request request;
    if (!guard_enabled || call->replaced || !read_request(call, &request))
        return;
    if (request.caller & FRAME_NVIDIA) {
        call->number = REASON_OF_NVIDIA;
        return;
    }
    heap_lock(request.heap);
    if (find_stream_and_pool(call, &request))
        allocate(call, &request);
    heap_unlock(request.heap);
}

void guard_count_unguarded(struct call *call) {
    bool is_device_memory = memory_requested(call) > 0 || call->function == ID_cuMemMap;
    if (!guard_enabled || !is_device_memory)
        return;
    struct layout_guard *counts = &recorder.file->header.guard;
    if (call->number == REASON_OVER_BUDGET)
        counts->over_budget++;
    else if (call->number == REASON_OF_NVIDIA || (stack_caller(&call->entry) & FRAME_NVIDIA))
        counts->of_nvidia++;
    else
        counts->unsupported++;
}

bool guard_give_back(__attribute__((unused)) struct call *call) {
    bool gave = false;
    FOR_EACH_HEAP (heap) {
        capture_release(heap);
        gave |= cache_unmap_all(heap, false, ORDER_LONG_WAIT_US);
    }
    return gave;
}

/* Takes as many pages from the host as the guard has used up, so that the GPU is left with the free
 * memory that it would have had. */
static void borrow(struct call *call, const struct guard_request *request) {
    struct heap *heap = request->heap;
    uint64_t unused = 0;
    struct slot *slot;
    TAILQ_FOREACH (slot, &heap->live, in_list) {
        unused += slot_bytes(slot) - slot->size;
    }
    uint64_t owed = (unused > heap->spent ? unused : heap->spent) / HEAP_PAGE;
    uint64_t credit = owed > heap->host_pages ? owed - heap->host_pages : 0;
    uint32_t host_pages = credit < request->pages ? (uint32_t)credit : request->pages;
    slot = host_pages ? pages_map(heap, request->pages, host_pages) : NULL;
    if (!slot || !place(request, slot))
        return;
    slot->is_last = true;
    recorder.file->header.guard.on_host++;
    answer(call, request, slot);
}

bool guard_make_room(struct call *call) {
    struct guard_request request;
    if (guard_give_back(call))
        return true;
    if (!guard_enabled || !read_request(call, &request))
        return false;
    if (request.alignment < PITCH_ALIGNMENT && (request.caller & FRAME_NVIDIA))
        request.alignment = PITCH_ALIGNMENT;
    heap_lock(request.heap);
    if (find_stream_and_pool(call, &request))
        borrow(call, &request);
    heap_unlock(request.heap);
    return false;
}
