#include "recorder/track/failure.h"

#include <string.h>

#include "recorder/core/process.h"
#include "recorder/core/store.h"
#include "recorder/stack/stack.h"
#include "recorder/track/memory.h"
#include "recorder/track/reason.h"
#include "recorder/track/stream.h"
#include "recorder/track/trace.h"

PER_PROCESS static struct map places; /* slots, plus 1, by place_of() */

_Thread_local char failure_log[sizeof((struct layout_failure *)0)->log];
static _Thread_local bool log_ended;

/* The driver calls this on the thread whose call fails: with its reasons, innermost first, and then
 * with "Returning 1 (CUDA_ERROR_INVALID_VALUE) from cuLaunchKernel". */
static void on_driver_log(__attribute__((unused)) void *data,
                          __attribute__((unused)) cudaLogLevel level, char *message,
                          size_t length) {
    if (log_ended)
        *failure_log = '\0';
    log_ended = strncmp(message, "Returning ", strlen("Returning ")) == 0;
    if (log_ended)
        return;
    struct text text = {failure_log, sizeof failure_log, strlen(failure_log)};
    text_add(&text, "%s%.*s", *failure_log ? "; " : "", (int)strnlen(message, length), message);
}

void failure_listen(void) {
    CUlogsCallbackHandle handle;
    DRIVER(cuLogsRegisterCallback, on_driver_log, NULL, &handle);
}

static void describe(struct layout_failure *failure, const struct call *call) {
    failure->time = failure->last_time;
    failure->thread = self.slot->id;
    failure->kernel = call->kernel;
    failure->injected = call->injected;
    memcpy(failure->log, failure_log, sizeof failure->log);
    trace_arguments(&TEXT_IN(failure->arguments), call);

    failure->device = stream_current_context().device;
    if (!call->injected)
        reason_for(&TEXT_IN(failure->reason), call, failure->device);
    failure->requested = call->status == CUDA_ERROR_OUT_OF_MEMORY ? memory_requested(call) : 0;
    if (failure->requested)
        DRIVER(cuMemGetInfo_v2, &failure->free, &failure->total);
}

static void write_slot(struct layout_failure *slot, const struct layout_failure *failure) {
    slot->count = 0;
    atomic_signal_fence(memory_order_seq_cst);
    *slot = *failure;
    slot->after_launch = slot->last_after_launch = recorder.file->header.launches.count;
    atomic_signal_fence(memory_order_seq_cst);
    slot->count = 1;
}

static uint64_t place_of(const struct layout_failure *failure) {
    uint64_t hash = hash_word(failure->function, failure->status);
    return hash_bytes(hash, &failure->stack, sizeof failure->stack);
}

/* Counts a failure with the earlier ones of its place, or returns false. Needs the lock. */
static bool fold(const struct layout_failure *failure) {
    uint64_t index = map_get(&places, place_of(failure));
    if (!index)
        return false;
    struct layout_failure *first = &recorder.file->failures[index - 1];
    first->count++;
    first->last_time = failure->last_time;
    first->last_after_launch = recorder.file->header.launches.count;
    return true;
}

static void add(const struct layout_failure *failure) {
    struct layout_failure *slot = STORE_NEXT(failures);
    if (slot->count != 0) {
        map_set(&places, place_of(slot), 0);
        recorder_omit(OMITTED_FAILURES);
    }
    write_slot(slot, failure);
    STORE_COMMIT(failures);
    map_set(&places, place_of(slot), slot - recorder.file->failures + 1);
}

static void record_fault(struct layout_failure *failure, const struct call *call) {
    describe(failure, call);
    recorder_lock();
    write_slot(&recorder.file->header.fault, failure);
    recorder_unlock();
    process_note_mappings();
}

static void record_refusal(struct layout_failure *failure, const struct call *call) {
    recorder_lock();
    bool folded = fold(failure);
    recorder_unlock();
    if (folded)
        return;
    describe(failure, call);
    recorder_lock();
    if (!fold(failure))
        add(failure);
    recorder_unlock();
}

/* Tells whether a status only answers a question. The runtime asks for the device to learn whether
 * there is a context, and its destructors run after the driver's. */
static bool is_answer(const struct call *call) {
    bool asks_device =
        call->function == ID_cuCtxGetDevice || call->function == ID_cuCtxGetDevice_v2;
    return call->status == CUDA_ERROR_NOT_READY || call->status == CUDA_ERROR_DEINITIALIZED ||
           (call->status == CUDA_ERROR_INVALID_CONTEXT && asks_device);
}

__attribute__((noinline)) bool failure_record(struct call *call, bool has_stack) {
    if (call->status == CUDA_ERROR_NOT_READY)
        recorder.file->header.not_ready++;
    if (!call->injected && is_answer(call))
        return false;
    bool sticky = !call->injected && call_status_is_sticky(call->status);
    if (sticky && atomic_exchange(&recorder.faulted, true))
        return false;

    struct layout_failure failure = {.function = call->function,
                                     .status = call->status,
                                     .stack = has_stack ? call->stack : stack_capture(&call->entry),
                                     .last_time = recorder_time(CLOCK_REALTIME)};
    (sticky ? record_fault : record_refusal)(&failure, call);
    return sticky;
}
