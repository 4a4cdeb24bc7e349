/* Keeps a GPU core dump from changing what a program sees of a fault.
 *
 * With dumps armed, the driver does not fail a faulted context at once. It suspends it, has one of
 * its own threads load a debugger that writes the dump, lets the context run on, and only then sets
 * an error. Meanwhile synchronisations succeed, a launch can crash in the half-loaded debugger, and
 * so can an exit. The error is also the wrong one for a trap or an assertion.
 *
 * So the recorder follows the driver through the states below. It holds the program's calls while
 * a dump is under way, and then returns the status that they would have had without one. No
 * length of time counts as proof that there is no fault. */
#ifndef CURE_RECORDER_INTERVENE_FAULT_H
#define CURE_RECORDER_INTERVENE_FAULT_H

#include "recorder/core/call.h"

enum fault_state {
    FAULT_UNARMED,    /* the driver reports faults as it always does */
    FAULT_ARMED,      /* nothing is known to be wrong, and a fence checks each synchronisation */
    FAULT_DUMPING,    /* the driver is at work, and the program's calls wait */
    FAULT_DUMP_ENDED, /* the next call finds out whether it was for a fault */
    FAULT_EARLY,      /* a call has failed before any dump began, and waits a moment for one */
    FAULT_KNOWN,      /* calls fail, with the status that the evidence gives */
    FAULT_STATES
};

extern _Atomic enum fault_state fault_state;

/* Tells whether calls must wait in fault_await_dump() before they go to the driver. */
static inline bool fault_holds_calls(void) {
    enum fault_state state = atomic_load_explicit(&fault_state, memory_order_relaxed);
    return state == FAULT_DUMPING || state == FAULT_DUMP_ENDED;
}

/* Tells whether the calling thread is in a call that a dump should wait for. That is any that does
 * not itself wait for the GPU's work. */
static inline void fault_note_call(bool leaves_soon) {
    if (self.slot)
        atomic_store_explicit(&self.slot->leaves_soon, leaves_soon, memory_order_relaxed);
}

/* None of the rest may be called with the lock. */

/* Tell that new contexts will be dumped to `path`, which must stay valid, and that none is left
 * that could be. */
void fault_armed(const char *path);
void fault_disarmed(void);

/* The driver's thread tells that it is about to start its debugger, and from then on whenever it
 * goes to sleep or ends, and whenever it wakes. The first returns false if it is too late for a
 * dump: the program has its error or is exiting, and would crash in the debugger. */
bool fault_dump_starts(void);
void fault_driver_sleeps(void);
void fault_driver_wakes(void);

/* Returns once no dump is under way. */
void fault_await_dump(void);

/* Returns the status that a failed call would have had without dumps. */
CUresult fault_correct(CUresult status);

/* Returns the status that a synchronisation of a context would have had without dumps, when the
 * driver gave success. That is CUDA_ERROR_NOT_READY if it cannot be told yet. `is_idle` tells that
 * all the context's work has ended. */
CUresult fault_confirm(const struct layout_context *context, bool is_idle);

/* Gives unfinished work a moment to show its fault, before the process or its contexts end. */
void fault_settle(void);

/* Does the same as the process begins to exit, and allows no dump afterwards. */
void fault_settle_for_exit(void);

#endif
