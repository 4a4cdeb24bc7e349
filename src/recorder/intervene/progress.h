/* Follows the GPU through its queues, for `cure run --hang`.
 *
 * After each launch, its stream is told to write an epoch to host memory, and a thread copies those
 * into the record. Events would cost less, but to query one is a call of the driver, which can wait
 * behind the very call that seems to hang, and can race with a context's end. The lock must
 * not be held. */
#ifndef CURE_RECORDER_INTERVENE_PROGRESS_H
#define CURE_RECORDER_INTERVENE_PROGRESS_H

#include "recorder/core/call.h"

extern bool progress_enabled;

/* Call these before a launch, once it is recorded, and after it has succeeded. The first gives a
 * new context memory for its marks, which could wait for a kernel if it were done later. */
void progress_prepare(const struct call *call);
void progress_mark(const struct call *call);

/* Takes in the marks that have been reached. */
void progress_collect(void);

#endif
