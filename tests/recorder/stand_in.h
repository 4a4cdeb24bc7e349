/* The part of the driver that tests/recorder/stand_in.c imitates, as far as the recorder can tell.
 *
 * Its kernels are made by cuModuleGetFunction(), take (pointer, int), and do nothing unless they
 * are named "fault", "assert", "hang" or "slow to compile", or stand_in_memory.h lists them. It
 * proves nothing about a GPU. */
#ifndef CURE_TESTS_WATCH_STAND_IN_H
#define CURE_TESTS_WATCH_STAND_IN_H

#include "driver/types.h"

#pragma GCC visibility push(default)
#define DRIVER_FUNCTION(name, suffix, since, twin, parameters, arguments)                          \
    CUresult name##suffix parameters;
#include "driver/functions.def"

__typeof__(cuLaunchKernel) cuLaunchKernel_ptsz;
__typeof__(cuStreamSynchronize) cuStreamSynchronize_ptsz;

/* A function that the recorder does not know. */
CUresult cuFromTheFuture(void);

/* Writes a dump without an exception, as the driver does when it is asked for one. */
void stand_in_dump(void);

/* Returns the grid id of this thread's last launch, taken or refused, of a kernel "numbered". */
unsigned stand_in_grid_id(void);

/* Ends the kernels named "stall", and destroys the user objects of all graphs. */
void stand_in_release(void);

/* Of stand_in_cublas.c. */
int cublasSgemm_v2(int parameter);
int stand_in_cublas_launch(CUfunction kernel, void **arguments);
#pragma GCC visibility pop

#endif
