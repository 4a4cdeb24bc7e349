/* The stand-in driver's mappings, which are real ones of the host, and the kernels that use them.
 *
 * "peek" and "poke" read and write the byte at pointer + int. "stall" keeps its stream's events
 * from passing until stand_in_release(). The guard's own kernel is imitated too. */
#ifndef CURE_TESTS_RECORDER_STAND_IN_MEMORY_H
#define CURE_TESTS_RECORDER_STAND_IN_MEMORY_H

#include <stdbool.h>

#include "stand_in.h"

/* Returns false if the kernel faults. */
bool memory_run_kernel(const char *name, unsigned blocks, CUstream stream, void **arguments);

void memory_record(CUevent event, CUstream stream);
bool memory_is_pending(CUevent event);

/* Returns what is left of the device's 1 GiB. */
size_t memory_free(void);

#endif
