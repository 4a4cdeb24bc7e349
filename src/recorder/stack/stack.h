/* The stacks of the calling thread. No function here may be called with the lock. */
#ifndef CURE_RECORDER_STACK_STACK_H
#define CURE_RECORDER_STACK_STACK_H

#include "recorder/core/call.h"

/* Returns the registers of the function that calls it, from which a walk can start. */
__attribute__((always_inline)) static inline struct registers stack_here(void) {
    struct registers at;
#ifdef __x86_64__
    __asm__ volatile("mov %%rbp, %0; mov %%rsp, %1; lea 0(%%rip), %2"
                     : "=a"(at.fp), "=c"(at.sp), "=d"(at.pc));
#else
    __asm__ volatile("mov %0, x29; mov %1, sp; adr %2, ." : "=r"(at.fp), "=r"(at.sp), "=r"(at.pc));
#endif
    return at;
}

/* Call once in each process, and once in each thread. */
void stack_start(void);
void stack_start_thread(void);

/* Records the thread's native frames, from one that is still running as far as Python's
 * interpreter, and its Python frames. */
struct layout_stack stack_capture(const struct registers *from);

/* Does the same for less, for what happens more often than launches and matters less. It leaves out
 * the native frames if there are Python ones, and leaves room in the table for those of launches.
 */
struct layout_stack stack_capture_brief(const struct registers *from);

/* Returns the flags, such as FRAME_NVIDIA, of the code that has called the driver or its runtime.
 */
uint32_t stack_caller(const struct registers *from);

/* Describes the native frames of the main thread, which was asleep with these registers, for
 * another thread. Returns how many, or 0 once `sleeps_at` says that it has woken. */
uint32_t stack_describe_asleep(struct registers at, bool (*sleeps_at)(struct registers at),
                               struct layout_frame *frames, uint32_t most);

/* Tells whether Python code has called what the thread now runs. */
bool stack_has_python(void);

/* If the thread is starting a backward pass of PyTorch, notes its Python frames, so that the
 * autograd threads, which have none, can name the line that waits for them. */
void stack_notice_backward(void);

/* Call when Python may have been loaded since the start. Takes the dynamic loader's lock. */
void stack_find_python(void);

/* Call after a library may have been unloaded. */
void stack_notice_unloading(void);

#endif
