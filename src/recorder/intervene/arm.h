/* Decides whether this process is dumped, and tells the driver.
 *
 * Only the recorder arms dumps, and only in its own process, because they change how a fault shows
 * and because CUDA does not start if the driver cannot create the pipe that asks for one. So a
 * process that is not recorded, or cannot use cure's folder, runs as it does alone. The
 * command's environment cannot serve for this: CUDA_COREDUMP_FILE by itself arms dumps, in every
 * child. */
#ifndef CURE_RECORDER_INTERVENE_ARM_H
#define CURE_RECORDER_INTERVENE_ARM_H

#include "recorder/core/call.h"

/* Call before cuInit(), which reads the settings for dumps from the environment. */
void arm_start(const char *folder);

/* Puts the environment back. Call after cuInit(). */
void arm_restore_environment(void);

/* Observe the calls that can create a context. */
void arm_before_context(struct call *call);
void arm_after_context(struct call *call);

/* Tells that a profiler or a debugger has attached to the driver. A dump beside one hangs. */
void arm_notice_tool(void);

/* The driver's own thread is about to start its debugger. Returns whether it may. If it may not,
 * the driver goes on to report the fault without a dump. */
bool arm_allow_debugger(void);

#endif
