#include "recorder/track/refusal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "recorder/core/driver.h"
#include "recorder/core/state.h"
#include "recorder/track/autograd.h"
#include "recorder/track/stream.h"
#include "recorder/track/tensor.h"

/* XLA says "Allocator (GPU_0_bfc) ran out of memory trying to allocate 4.00GiB (rounded to
 * 4294967296)", and then draws its pool as 100 characters, with `_` for what is free. */
#define XLA_POOL "Allocator (GPU_"
#define XLA_SIZE "(rounded to "
enum { XLA_DRAWING = 100 };

void refusal_note_shortage(struct layout_shortage shortage) {
    if (stream_current_context().device == shortage.device)
        DRIVER(cuMemGetInfo_v2, &shortage.free, &shortage.total);
    shortage.time = recorder_time(CLOCK_REALTIME);
    shortage.forward = autograd_forward;
    uint64_t requested = shortage.requested;
    shortage.requested = 0;

    recorder_lock();
    struct layout_shortage *slot = &recorder.file->header.shortage;
    shortage.after_launch = recorder.file->header.launches.count;
    shortage.tensor_clock = tensor_clock;
    slot->requested = 0;
    atomic_signal_fence(memory_order_seq_cst);
    *slot = shortage;
    atomic_signal_fence(memory_order_seq_cst);
    slot->requested = requested;
    recorder_unlock();
}

static void note_drawing(const char *drawing) {
    int used = 0;
    for (int i = 0; i < XLA_DRAWING; i++)
        used += drawing[i] != '_';
    recorder_lock();
    struct layout_shortage *shortage = &recorder.file->header.shortage;
    if (shortage->is_xla && shortage->percent_used == 0)
        shortage->percent_used = used;
    recorder_unlock();
}

void refusal_read_xla(const char *line, struct layout_stack stack) {
    const char *pool = strstr(line, XLA_POOL), *size = strstr(line, XLA_SIZE);
    const char *last_word = strrchr(line, ' ');
    if (pool && size)
        refusal_note_shortage(
            (struct layout_shortage){.requested = strtoull(size + strlen(XLA_SIZE), NULL, 10),
                                     .device = (int)strtol(pool + strlen(XLA_POOL), NULL, 10),
                                     .is_xla = true,
                                     .stack = stack});
    else if (last_word && strspn(last_word + 1, "*x_") == XLA_DRAWING)
        note_drawing(last_word + 1);
}

void refusal_note_complaint(const char *line, struct layout_stack stack) {
    recorder_lock();
    struct layout_complaint *slot = recorder.file->header.complaints;
    struct layout_complaint *end = slot + LAYOUT_MAX_COMPLAINTS;
    while (slot < end && slot->count != 0 && memcmp(&slot->stack, &stack, sizeof stack) != 0)
        slot++;
    if (slot < end && slot->count == 0) {
        *slot = (struct layout_complaint){.time = recorder_time(CLOCK_REALTIME), .stack = stack};
        snprintf(slot->text, sizeof slot->text, "%s", line);
        atomic_signal_fence(memory_order_seq_cst);
    }
    if (slot < end)
        slot->count++;
    recorder_unlock();
}
