/* Tells whether the GPU has suspended a context for a dump.
 *
 * A store at the very end of a kernel faults after the kernel has ended. With dumps armed, whatever
 * waits for that kernel is then told of success, before the driver's own thread has heard of the
 * fault. But the GPU starts nothing new in that context until the dump is written. So the recorder
 * records an event of its own, on a stream of its own, and waits for it. That takes no room on the
 * GPU's multiprocessors, and does not touch the program's streams.
 *
 * The lock must not be held. A wait ends early once `interrupted` returns true. */
#ifndef CURE_RECORDER_INTERVENE_FENCE_H
#define CURE_RECORDER_INTERVENE_FENCE_H

#include "recorder/core/call.h"

/* Returns success if the context has run something since this call began. Otherwise returns its
 * error, or CUDA_ERROR_NOT_READY if nothing is known. `is_idle` tells that all its work has ended.
 */
CUresult fence_pass(const struct layout_context *context, bool is_idle, bool (*interrupted)(void));

/* Waits for all the context's work, but only for a second: a kernel may be meant never to end.
 * Tells whether it has ended. */
bool fence_drain(const struct layout_context *context, bool (*interrupted)(void));

/* Returns the context's error, if it has one, without waiting. */
CUresult fence_query(const struct layout_context *context);

#endif
