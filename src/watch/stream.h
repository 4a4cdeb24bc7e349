/* Contexts, streams and events, and so which launches are known to be complete. */
#ifndef CURE_WATCH_STREAM_H
#define CURE_WATCH_STREAM_H

#include "call.h"

/* Returns what tells a stream from all others: default streams share their handles. The lock must
 * not be held. */
uint64_t stream_key(CUstream handle);

/* Returns the entry of a stream that is not capturing, or NULL if the driver refuses it. Needs the
 * lock, and lets go of it to ask the driver about a stream that is new. */
struct layout_stream *stream_find(CUstream handle, uint64_t key);

/* Returns a copy of the current context's entry. Without one, its number is 0 and its device -1.
 * The lock must not be held. */
struct layout_context stream_current_context(void);

/* Copies the next context that has not been destroyed, from a slot on, and moves the slot past it.
 * Returns false if there is none. The lock must not be held. */
bool stream_next_context(uint32_t *slot, struct layout_context *context);

/* Copies the context whose work a synchronising call waited for. Returns false if it is not known.
 * The lock must not be held. */
bool stream_context_of(const struct call *call, struct layout_context *context);

/* Tells whether a context has launches that are not known to be complete. The lock must not be
 * held. */
bool stream_is_busy(const struct layout_context *context);

/* Notes that all that a stream, if any, was given before an epoch is complete. Needs the lock. */
void stream_complete(struct layout_stream *stream, layout_epoch epoch);

/* Observers. */
void stream_await(struct call *call);
void stream_await_event(struct call *call);
void stream_idle(struct call *call);
void stream_context_idle(struct call *call);
void stream_event_recorded(struct call *call);
void stream_event_reached(struct call *call);
void stream_will_destroy(struct call *call);
void stream_will_destroy_event(struct call *call);
void stream_context_destroyed(struct call *call);
void stream_primary_retained(struct call *call);
void stream_primary_released(struct call *call);

#endif
