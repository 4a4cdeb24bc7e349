/* The frames of CPython, if the process has one.
 *
 * Only a thread itself changes its frames, so it can read them without the GIL, which PyTorch
 * releases before it launches. */
#ifndef CURE_RECORDER_STACK_PYTHON_H
#define CURE_RECORDER_STACK_PYTHON_H

#include "format/record.h"

struct python_frame {
    const char *address, *code;
    int instruction; /* in bytes */
    uint64_t key;    /* equal for frames at the same place */
};

/* Looks for an interpreter, unless one was found before. Returns an address in its module, or 0.
 * The lock must not be held. */
uintptr_t python_find(void);

/* Move to the calling thread's innermost frame, and to a frame's caller, or return false. */
bool python_innermost(struct python_frame *frame);
bool python_outward(struct python_frame *frame);

/* Stores a frame's file, function and line. Needs the lock. */
void python_describe(const struct python_frame *frame, struct layout_frame *described);

/* If the calling thread is the main one, notes how to find its frames. The lock must not be held.
 */
void python_note_main_thread(void);

/* Describes those frames from another thread, and returns how many. It stops no thread and cannot
 * crash, but frames that change meanwhile may come out wrong. The lock must not be held. */
uint32_t python_describe_main_thread(struct layout_frame *frames, uint32_t most);

#endif
