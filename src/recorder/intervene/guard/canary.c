#include "recorder/intervene/guard/canary.h"

#include <stdlib.h>
#include <string.h>

#include "recorder/intervene/guard/order.h"
#include "recorder/track/damage.h"
#include "recorder/track/launch.h"

/* The value is a small finite number in each format of floating point, so a kernel that reads one
 * and multiplies it by 0 still gets 0. The kernel below has these numbers too. */
enum { VALUE = 0xa5, LONGEST = 1024, REPORTS = 256, THREADS = 256 };

struct canary_range {
    uint64_t address, size, allocation;
};

/* In pinned memory. */
struct canary_board {
    uint64_t count, unused[3];
    struct canary_report {
        uint64_t first, last, allocation;
        _Atomic uint64_t number; /* from 1, and written last */
    } reports[REPORTS];
    uint8_t pattern[LONGEST];
};

struct canaries {
    CUfunction kernel; /* or NULL */
    struct canary_board *board;
    uint64_t collected;
};

_Static_assert(sizeof(struct canary_range[2 * CANARY_BATCH]) == 3072, "as the kernel declares");

/* A block checks one range. The driver compiles this for any GPU. */
static const char kernel_text[] =
    ".version 6.0\n.target sm_50\n.address_size 64\n"
    ".visible .entry cure_check_canaries(.param .u64 board, .param .align 8 .b8 ranges[3072]) {\n"
    "  .reg .pred stop, others;\n"
    "  .reg .u32 at, size, value, block;\n"
    "  .reg .u64 range, address, byte, report, number, word;\n"
    "  .shared .u32 first;\n"
    "  .shared .u32 last;\n"
    "  mov.u32 block, %ctaid.x;\n"
    "  mov.u64 range, ranges;\n"
    "  mad.wide.u32 range, block, 24, range;\n"
    "  ld.param.u64 address, [range];\n"
    "  ld.param.u32 size, [range + 8];\n"
    "  mov.u32 at, %tid.x;\n"
    "  setp.ne.u32 others, at, 0;\n"
    "  @!others st.shared.u32 [first], size;\n"
    "  @!others st.shared.u32 [last], 0;\n"
    "  bar.sync 0;\n"
    "COMPARE:\n"
    "  setp.ge.u32 stop, at, size;\n"
    "  @stop bra REPORT;\n"
    "  mad.wide.u32 byte, at, 1, address;\n"
    "  ld.volatile.global.u8 value, [byte];\n"
    "  setp.ne.u32 stop, value, 0xa5;\n"
    "  @stop red.shared.min.u32 [first], at;\n"
    "  @stop red.shared.max.u32 [last], at;\n"
    "  @stop st.global.u8 [byte], 0xa5;\n"
    "  add.u32 at, at, 256;\n"
    "  bra COMPARE;\n"
    "REPORT:\n"
    "  bar.sync 0;\n"
    "  ld.shared.u32 at, [first];\n"
    "  setp.eq.or.u32 stop, at, size, others;\n"
    "  @stop ret;\n"
    "  ld.param.u64 report, [board];\n"
    "  atom.global.add.u64 number, [report], 1;\n"
    "  and.b64 word, number, 255;\n"
    "  mad.lo.u64 report, word, 32, report;\n"
    "  mad.wide.u32 word, at, 1, address;\n"
    "  st.global.u64 [report + 32], word;\n"
    "  ld.shared.u32 at, [last];\n"
    "  mad.wide.u32 word, at, 1, address;\n"
    "  st.global.u64 [report + 40], word;\n"
    "  ld.param.u64 word, [range + 16];\n"
    "  st.global.u64 [report + 48], word;\n"
    "  membar.sys;\n"
    "  add.u64 number, number, 1;\n"
    "  st.volatile.global.u64 [report + 56], number;\n"
    "  ret;\n"
    "}\n";

/* Loading code can wait for running kernels, so it is done with the first allocation. */
__attribute__((cold)) static struct canaries *prepare(void) {
    struct canaries *canaries = calloc(1, sizeof *canaries);
    CUmodule module;
    void *board;
    if (!canaries || DRIVER(cuMemHostAlloc, &board, sizeof *canaries->board, cudaHostAllocMapped)) {
        free(canaries);
        return NULL;
    }
    canaries->board = memset(board, 0, sizeof *canaries->board);
    memset(canaries->board->pattern, VALUE, LONGEST);
    if (DRIVER(cuModuleLoadData, &module, kernel_text) != CUDA_SUCCESS ||
        DRIVER(cuModuleGetFunction, &canaries->kernel, module, "cure_check_canaries"))
        recorder_say(
            "--guard finds only what faults, since the driver does not compile its kernel");
    return canaries;
}

/* Stores the ranges of a slot that are not empty, and returns how many. */
static unsigned list_ranges(const struct slot *slot, struct canary_range *ranges) {
    uint64_t end = slot->start + slot->size;
    uint64_t before = slot->start - slot->base, after = slot_end(slot) - end;
    unsigned count = 0;
    before = before < LONGEST ? before : LONGEST;
    if (before)
        ranges[count++] = (struct canary_range){slot->start - before, before, slot->number};
    if (after)
        ranges[count++] =
            (struct canary_range){end, after < LONGEST ? after : LONGEST, slot->number};
    return count;
}

bool canary_write(struct heap *heap, struct slot *slot, struct guard_stream *stream) {
    struct canary_range ranges[2];
    unsigned count = list_ranges(slot, ranges);
    if (count == 0 && heap->canaries)
        return true;
    struct saved_context saved;
    bool written = driver_enter_context(&heap->context, &saved) == CUDA_SUCCESS &&
                   (heap->canaries || (heap->canaries = prepare()));
    for (unsigned i = 0; i < count && written; i++)
        written = DRIVER(cuMemcpyHtoDAsync_v2, ranges[i].address, heap->canaries->board->pattern,
                         ranges[i].size, stream->handle) == CUDA_SUCCESS;
    driver_leave_context(&saved);
    slot->touched = order_now(stream);
    return written;
}

void canary_add(struct canary_batch *batch, struct slot *slot) {
    batch->slots[batch->count++] = slot;
    if (batch->count == CANARY_BATCH)
        canary_check(batch);
}

static void launch(const struct canary_batch *batch) {
    struct canary_range ranges[2 * CANARY_BATCH] = {0};
    unsigned count = 0;
    for (unsigned i = 0; i < batch->count; i++)
        count += list_ranges(batch->slots[i], ranges + count);
    launch_note_transfer(NULL);
    struct canaries *canaries = batch->heap->canaries;
    struct saved_context saved;
    if (driver_enter_context(&batch->heap->context, &saved) == CUDA_SUCCESS)
        DRIVER(cuLaunchKernel, canaries->kernel, count, 1, 1, THREADS, 1, 1, 0,
               batch->stream->handle, ((void *[]){(void *)&canaries->board, ranges}), NULL);
    driver_leave_context(&saved);
}

void canary_check(struct canary_batch *batch) {
    const struct canaries *canaries = batch->heap->canaries;
    bool can_check = batch->count > 0 && batch->stream && canaries && canaries->kernel;
    if (can_check)
        launch(batch);
    struct stream_point done = can_check ? order_now(batch->stream) : (struct stream_point){0};
    for (unsigned i = 0; i < batch->count; i++) {
        batch->slots[i]->is_unchecked = false;
        if (can_check)
            batch->slots[i]->touched = done;
    }
    batch->count = 0;
}

void canary_collect(struct heap *heap, uint64_t launch) {
    for (struct canaries *canaries = heap->canaries; canaries; canaries->collected++) {
        struct canary_report *report = &canaries->board->reports[canaries->collected % REPORTS];
        if (atomic_load_explicit(&report->number, memory_order_acquire) <= canaries->collected)
            break;
        damage_note(report->allocation, report->first, report->last, launch);
    }
}

void canary_forget(struct heap *heap) {
    free(heap->canaries);
    heap->canaries = NULL;
}
