/* Contexts, streams and events, and so which launches are known to be complete. The lock must not
 * be held, except where it is needed. */
#ifndef CURE_RECORDER_TRACK_STREAM_H
#define CURE_RECORDER_TRACK_STREAM_H

#include "recorder/core/call.h"

extern _Atomic layout_epoch stream_epoch; /* the current one */

extern _Atomic int stream_captures; /* how many are under way, or about to be */

/* Returns what tells a stream from all others: default streams share their handles. */
uint64_t stream_key(CUstream handle);

/* Asks the driver about a stream that is not capturing, and gives it an entry. */
void stream_learn(CUstream handle, uint64_t key);

/* Returns that entry, or NULL. Needs the lock. */
struct layout_stream *stream_known(uint64_t key);

/* Returns the graph that a stream is capturing into, or NULL. */
CUgraph stream_capture(CUstream stream);

/* Tells whether all contexts so far were on one device. Needs the lock. */
bool stream_has_one_device(void);

/* Return a copy of the entry of a context, or of the current one. Without one, its number is 0 and
 * its device -1. */
struct layout_context stream_find_context(CUcontext handle);
struct layout_context stream_current_context(void);

/* Copies the next context that has not been destroyed, from a slot on, and moves the slot past it.
 * Returns false if there is none. */
bool stream_next_context(uint32_t *slot, struct layout_context *context);

/* Copies the context whose work a synchronising call waited for. Returns false if it is not known.
 */
bool stream_context_of(const struct call *call, struct layout_context *context);

/* Tells whether a call waited for all the work of that context. */
bool stream_waited_for_all(const struct call *call);

/* Tells whether a context has launches that are not known to be complete. */
bool stream_is_busy(const struct layout_context *context);

/* Notes that all that a stream, if any, was given before an epoch is complete. Needs the lock. */
void stream_complete(struct layout_stream *stream, layout_epoch epoch);

/* Asks the driver whether a stream is idle, and notes the answer in its `drained`. */
void stream_probe(CUstream handle, uint64_t key);

/* Observers. */
void stream_await(struct call *call);
void stream_await_event(struct call *call);
void stream_idle(struct call *call);
void stream_context_idle(struct call *call);
void stream_event_recorded(struct call *call);
void stream_event_reached(struct call *call);
void stream_will_destroy(struct call *call);
void stream_forget_event(struct call *call); /* as it is destroyed, or recorded on a context */
void stream_will_capture(struct call *call);
void stream_capture_ended(struct call *call); /* or has failed to begin */
void stream_primary_retained(struct call *call);
void stream_green_created(struct call *call);
void stream_will_destroy_green(struct call *call);

/* These leave the context's number, or 0, in the call. The second tells whether it has ended. */
void stream_context_destroyed(struct call *call);
bool stream_primary_released(struct call *call);

#endif
