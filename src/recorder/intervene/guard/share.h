/* cuIpcGetMemHandle() and cuIpcOpenMemHandle(), for guarded memory.
 *
 * The driver shares a mapping only as a file descriptor, which a handle cannot hold. So the handle
 * names a socket, on which a thread hands the descriptor to any process of the same user. That
 * process must run under cure too. */
#ifndef CURE_RECORDER_INTERVENE_GUARD_SHARE_H
#define CURE_RECORDER_INTERVENE_GUARD_SHARE_H

#include "recorder/intervene/guard/heap.h"

/* Ends the handles of an allocation that is freed. One of a tensor can still be opened once, since
 * PyTorch's sender need not keep what it has sent. */
void share_forget(const struct slot *slot);

#endif
