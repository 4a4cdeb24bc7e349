/* Values of `cause` for a machine and a build that do not suit each other. None is ever renamed.
 * The rules of read/log/rules name further ones, and docs/logs.md lists them all. */
#ifndef CURE_FINDING_SETUP_CAUSE_H
#define CURE_FINDING_SETUP_CAUSE_H

#define CAUSE_GPU_TOO_NEW "gpu-too-new"
#define CAUSE_GPU_TOO_OLD "gpu-too-old"
#define CAUSE_GPU_LEFT_OUT "gpu-left-out"
#define CAUSE_MISSING_DRIVER "missing-driver"
#define CAUSE_DRIVER_TOO_OLD "driver-too-old"
#define CAUSE_COMPILER_TOO_OLD "compiler-too-old"
#define CAUSE_COMPILER_TOO_NEW "compiler-too-new"

/* Of a job whose ranks waited for one that had failed in its own way. */

#endif
