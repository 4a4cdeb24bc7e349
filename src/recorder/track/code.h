/* The names and parameters of kernels, which a driver older than CUDA 12.4 does not tell. They are
 * taken from the calls that load code and look kernels up in it. */
#ifndef CURE_RECORDER_TRACK_CODE_H
#define CURE_RECORDER_TRACK_CODE_H

#include "recorder/core/call.h"

/* Tells whether the driver is that old. If not, the observers do nothing. */
bool code_is_followed(void);

/* Copies a kernel's name to the record, and fills in a description that has room for
 * LAYOUT_MAX_PARAMETERS. Returns false for an unknown handle. The lock must not be held. */
bool code_describe(void *handle, struct layout_kernel *kernel);

/* Observers. */
void code_loaded(struct call *call);
void code_will_unload(struct call *call);
void code_module_found(struct call *call);   /* of a library */
void code_kernel_found(struct call *call);   /* by its name */
void code_function_found(struct call *call); /* of a kernel */

#endif
