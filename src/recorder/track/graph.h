/* Graphs, as a log of the nodes that were put into them.
 *
 * Nothing in the log is changed. A clone, an executable graph and a child each refer to another
 * graph as it was then, and a node that is edited is logged again. */
#ifndef CURE_RECORDER_TRACK_GRAPH_H
#define CURE_RECORDER_TRACK_GRAPH_H

#include "recorder/core/call.h"

/* Logs the launch that a call has put into `call->capture`. The lock must not be held. */
void graph_captured(const struct call *call);

/* Makes an entry refer to what a graph, executable or not, now holds. Needs the lock. */
void graph_describe(struct layout_launch *entry, const void *graph);

/* Observers. */
void graph_cloned(struct call *call);
void graph_updated(struct call *call);
void graph_node_added(struct call *call);
void graph_node_changed(struct call *call);
void graph_exec_node_changed(struct call *call);

/* Call as a graph is destroyed, or captured anew. The lock must not be held. */
void graph_forget(const void *graph);

#endif
