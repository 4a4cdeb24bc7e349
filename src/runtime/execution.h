/* Execution contexts: the primary context of a device, or a green context on a part of it. */
#ifndef CURE_RUNTIME_EXECUTION_H
#define CURE_RUNTIME_EXECUTION_H

#include <stdbool.h>

#include "driver/types.h"

/* Checks a handle, and finds the driver's context for it. */
bool execution_context(CUcontext *context, cudaExecutionContext_t handle);

/* Returns the handle that stands for a context of the driver's, or NULL if none was given out. */
cudaExecutionContext_t execution_handle(CUcontext context);

#endif
