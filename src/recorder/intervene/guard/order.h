/* How far the work of each stream has come, so that no memory is reused or unmapped under it.
 *
 * Taking a point costs nothing. An event is recorded behind it only when somebody needs to know,
 * and on the program's streams not while any capture is under way. */
#ifndef CURE_RECORDER_INTERVENE_GUARD_ORDER_H
#define CURE_RECORDER_INTERVENE_GUARD_ORDER_H

#include "recorder/intervene/guard/heap.h"
#include "recorder/track/stream.h"

/* Work may wait for the very thread that waits for it, so every wait has a limit. */
enum { ORDER_SHORT_WAIT_US = 1000 * 1000, ORDER_LONG_WAIT_US = 60 * 1000 * 1000 };

struct guard_stream {
    CUstream handle; /* NULL once it is destroyed */
    struct layout_context context;
    CUevent event;
    uint64_t issued, recorded, passed; /* tickets */
    struct guard_stream *next;
};

/* Return one of the program's streams, the guard's own, and one that stands for all the context's
 * work, whose points pass only by order_pass(). Each may be NULL. */
struct guard_stream *order_stream(struct heap *heap, CUstream handle);
struct guard_stream *order_own_stream(struct heap *heap);
struct guard_stream *order_all_streams(struct heap *heap);

/* Returns the point after all that the stream has been given. */
struct stream_point order_now(struct guard_stream *stream);

/* Finds out which points have passed. */
void order_advance(struct heap *heap);

/* Tells whether a point has passed within that time. */
bool order_await(const struct heap *heap, struct stream_point point, int64_t longest_us);

/* Takes all points as passed, since the context has ended. */
void order_forget(struct heap *heap);

static inline bool order_has_passed(struct stream_point point) {
    return !point.stream || point.ticket <= point.stream->passed;
}

static inline void order_pass(struct stream_point point) {
    if (!order_has_passed(point))
        point.stream->passed = point.ticket;
}

/* Tells whether work that is given to a stream now comes after a point. */
static inline bool order_follows(const struct guard_stream *stream, struct stream_point point) {
    return point.stream == stream || order_has_passed(point);
}

#endif
