/* The text of a failed assertion, which the driver prints on standard error and tells nobody else.
 * When no dump comes, it is all that tells an assertion from a trap, and names the kernel. */
#ifndef CURE_RECORDER_INTERVENE_ASSERTION_H
#define CURE_RECORDER_INTERVENE_ASSERTION_H

#include <stdarg.h>

#include "recorder/core/call.h"

/* Takes a piece of what the driver prints, and keeps the first line that is an assertion's. */
__attribute__((format(printf, 1, 0))) void assertion_read(const char *format, va_list arguments);

/* Tells whether there has been such a line. */
bool assertion_failed(void);

/* If a dump fails, the driver prints the text only from a call that was waiting for the GPU at the
 * time. So the first starts a thread that makes such a call, for each busy context. The second
 * waits for them to end, so that none is in the driver while the process exits. It waits longer for
 * the context that is known to have failed, if any. The lock must not be held. */
void assertion_start_flush(void);
void assertion_end_flush(CUcontext failed);

#endif
