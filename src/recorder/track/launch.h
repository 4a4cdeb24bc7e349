/* The ring of recent launches. All these are observers. */
#ifndef CURE_RECORDER_TRACK_LAUNCH_H
#define CURE_RECORDER_TRACK_LAUNCH_H

#include "recorder/core/call.h"

/* A launch is recorded before it is made, since the process may die or hang inside the call. */
void launch_kernel(struct call *call);
void launch_graph(struct call *call);
void launch_accepted(struct call *call);
void launch_refused(struct call *call);

/* The driver runs kernels of its own for some copies and fills, and for graphs, which take grid
 * ids. Before such a call, these widen the slack of launches, by a few and without bound. */
void launch_note_transfer(struct call *call);
void launch_note_batch(struct call *call);

#endif
