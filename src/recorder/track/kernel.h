/* Kernels, and the descriptions of their launches. */
#ifndef CURE_RECORDER_TRACK_KERNEL_H
#define CURE_RECORDER_TRACK_KERNEL_H

#include "recorder/core/call.h"

/* Returns a kernel's name and parameters, or 0. The first needs the lock. The second asks the
 * driver about a kernel that is new, so the lock must not be held. */
layout_text kernel_known(void *handle);
layout_text kernel_find(void *handle);

/* Returns an attribute of a function or kernel, or -1. The lock must not be held. */
int kernel_attribute(void *handle, CUfunction_attribute attribute, CUdevice device);

/* Stores what a call of cuLaunchKernel() or its kin launches, or returns false for another call. */
bool kernel_of_call(const struct call *call, CUDA_KERNEL_NODE_PARAMS *launch);

/* The first returns how many bytes of a kernel's arguments are kept. The second copies at most that
 * many, as the kernel sees them, and returns how many. */
size_t kernel_arguments_size(layout_text text);
size_t kernel_copy_arguments(void *out, layout_text kernel, const CUDA_KERNEL_NODE_PARAMS *launch);

/* Fills in the kernel and sizes of an entry, and copies its arguments to a ring. Needs the lock. */
void kernel_describe(struct layout_launch *entry, layout_text kernel,
                     const CUDA_KERNEL_NODE_PARAMS *launch, struct layout_table *table,
                     uint8_t *ring);

/* Call once the driver may give old handles to new kernels. The lock must not be held. */
void kernel_forget_all(void);

static inline const struct layout_kernel *kernel_at(layout_text kernel) {
    return (const struct layout_kernel *)&recorder.file->text[kernel];
}

#endif
