/* The way of a call through the recorder. It is compiled into each entry point, where the observer
 * is a constant, so that a call runs only the code that concerns it. */
#ifndef CURE_RECORDER_ENTRY_INTERCEPT_H
#define CURE_RECORDER_ENTRY_INTERCEPT_H

#include "recorder/entry/observers.h"
#include "recorder/entry/start.h"
#include "recorder/intervene/fault.h"
#include "recorder/intervene/guard/guard.h"
#include "recorder/intervene/inject.h"
#include "recorder/intervene/notebook.h"
#include "recorder/intervene/progress.h"
#include "recorder/stack/stack.h"
#include "recorder/track/failure.h"
#include "recorder/track/memory.h"
#include "recorder/track/stream.h"
#include "recorder/track/trace.h"

#ifndef INTERCEPT
#define INTERCEPT __attribute__((always_inline)) static inline
#endif
#define SELDOM(condition) __builtin_expect(!!(condition), false)

INTERCEPT void announce(const struct call *call) {
    self.slot->function = call->function;
    self.slot->stack = call->stack;
    atomic_store_explicit(&self.slot->since, recorder_time(CLOCK_REALTIME_COARSE),
                          memory_order_release);
}

INTERCEPT bool waits_for_work(const struct observer *observer) {
    return (observer->traits & (WAITS | SYNCHRONIZES)) == (WAITS | SYNCHRONIZES);
}

INTERCEPT void begin_observing(struct call *call, const struct observer *observer) {
    call->stack = observer->traits & WAITS ? stack_capture(&call->entry) : (struct layout_stack){0};
    call->kernel = 0;
    call->number = 0;
    call->capture = NULL;
    if (observer->traits & WAITS)
        announce(call);
    bool leaves_soon = !waits_for_work(observer);
    fault_note_call(leaves_soon);
    if (SELDOM(fault_holds_calls())) {
        fault_note_call(false);
        fault_await_dump();
        fault_note_call(leaves_soon);
    }
    if (observer->before)
        observer->before(call);
    if ((observer->traits & LAUNCHES) && guard_enabled)
        guard_before_launch(call);
    if ((observer->traits & LAUNCHES) && SELDOM(progress_enabled))
        progress_prepare(call);
    *failure_log = '\0'; /* it is about an earlier call, or one of ours */
}

/* Tells whether a call that succeeded has told the program that earlier work went well. */
INTERCEPT bool has_waited(const struct call *call, const struct observer *observer) {
    return (observer->traits & SYNCHRONIZES) ||
           ((observer->traits & MAY_SYNCHRONIZE) && memory_copy_waited(call)) ||
           ((observer->traits & LAUNCHES) && SELDOM(recorder.file->header.launches_block));
}

__attribute__((noinline)) static void confirm(struct call *call, bool launched) {
    struct layout_context context;
    if (!stream_context_of(call, &context) || !(launched || stream_is_busy(&context)))
        return;
    bool is_idle = context.launched < call->epoch && stream_waited_for_all(call);
    CUresult status = fault_confirm(&context, is_idle);
    if (status == CUDA_ERROR_NOT_READY)
        call->epoch = 0; /* it clears no launch, so the next synchronisation looks again */
    else
        call->status = status;
}

INTERCEPT void end_observing(struct call *call, const struct observer *observer) {
    fault_note_call(false);
    if (SELDOM(call->status != CUDA_SUCCESS)) {
        call->status = call->injected ? call->status : fault_correct(call->status);
    } else if (fault_state != FAULT_UNARMED && has_waited(call, observer)) {
        confirm(call, observer->traits & LAUNCHES);
    }
    if (SELDOM(call->status != CUDA_SUCCESS)) {
        if (observer->failed)
            observer->failed(call);
        if (failure_record(call, observer->traits & WAITS)) {
            progress_collect();
            notebook_await_report();
        }
    } else if (observer->done) {
        observer->done(call);
        if ((observer->traits & LAUNCHES) && SELDOM(progress_enabled))
            progress_mark(call);
    }
    if ((observer->traits & LAUNCHES) && guard_enabled)
        guard_after_launch(call);
    if (waits_for_work(observer) && guard_enabled)
        guard_after_waiting(call);
    if (observer->traits & WAITS)
        atomic_store_explicit(&self.slot->since, 0, memory_order_relaxed);
    if (SELDOM(trace_enabled))
        trace_call(call);
}

/* Returns the driver's function if it is to be called, or else sets the status and returns NULL. */
INTERCEPT void *intercept_begin(struct call *call, const struct observer *observer) {
    struct symbol *symbol = &driver_functions[call->function].forms[call->per_thread];
    void *target = SELDOM(self.skips_shim) ? symbol_own(symbol) : symbol_next(symbol);
    self.skips_shim = false;
    call->status = CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER;

    /* Calls within a call come from a profiler's callback or a signal handler. */
    call->watched = false;
    if ((observer->traits & LOOKUP_ONLY) || SELDOM(self.inside))
        return target;
    self.inside = true;
    if (SELDOM(!self.slot))
        start_thread();
    call->watched = self.inside = recorder.file != NULL;
    if (SELDOM(!call->watched))
        return target;

    call->replaced = call->injected = false;
    if (SELDOM(inject_armed))
        inject_failure(call);
    begin_observing(call, observer);
    return call->replaced ? NULL : target;
}

/* Tells whether the driver's function is to be called once more. */
INTERCEPT bool intercept_again(struct call *call, const struct observer *observer) {
    return observer->out_of_memory && SELDOM(call->status == CUDA_ERROR_OUT_OF_MEMORY) &&
           call->watched && observer->out_of_memory(call);
}

/* Returns the status that the program is to see. */
INTERCEPT CUresult intercept_end(struct call *call, const struct observer *observer) {
    if (observer->traits & LOOKUP_ONLY) {
        if (observer->done && call->status == CUDA_SUCCESS)
            observer->done(call);
    } else if (call->watched) {
        end_observing(call, observer);
        self.inside = false;
    }
    return call->status;
}

#endif
