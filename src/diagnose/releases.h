/* Which driver and which PTX go with each CUDA release. A release is 1000 * major + 10 * minor. */
#ifndef CURE_DIAGNOSE_RELEASES_H
#define CURE_DIAGNOSE_RELEASES_H

#include <stdbool.h>

#include <cure/device.h>

/* Returns the entry for sm_90 given 90, or NULL. */
const cure_architecture *architecture_find(int number);

/* Returns the branch of the driver that came with a release (570 for 12080), or 0 if not known. */
int release_driver_branch(int release);

/* Tells whether a branch of the driver is newer than any that is known. */
bool release_branch_is_too_new(int branch);

/* Returns the newest release that a branch of the driver is known to support, or 0. */
int release_of_driver_branch(int branch);

/* Returns the oldest release whose driver compiles that PTX (84 for 8.4). */
int release_of_ptx(int ptx_version);

/* Returns the oldest release whose driver runs that runtime. */
int release_for_runtime(int runtime);

#endif
