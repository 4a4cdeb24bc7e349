/* NCCL's functions, for programs that look them up. */
#ifndef CURE_RECORDER_ENTRY_NCCL_H
#define CURE_RECORDER_ENTRY_NCCL_H

#include <stdbool.h>

bool nccl_is_hooked(const char *name);

/* Returns what to give `caller` in place of the `address` that dlsym() has found,
 * or NULL if that is only ours and the process has no NCCL. */
void *nccl_replace(const char *name, void *address, const void *caller);

#endif
