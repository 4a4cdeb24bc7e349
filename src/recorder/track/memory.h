/* Allocations, live and recently freed. */
#ifndef CURE_RECORDER_TRACK_MEMORY_H
#define CURE_RECORDER_TRACK_MEMORY_H

#include "recorder/core/call.h"

/* Returns the live allocation that holds an address, or else the last one that did, or NULL. Needs
 * the lock, and looks at them all. */
const struct layout_allocation *memory_at(uint64_t address);

/* Tells whether an asynchronous copy goes to pageable memory, and so has waited for its stream. */
bool memory_copy_waited(const struct call *call);

/* Returns how many bytes a call asks for, or 0 if it allocates nothing on a device. */
uint64_t memory_requested(const struct call *call);

/* Observers. */
void memory_allocated(struct call *call);
void memory_will_free(struct call *call);
void memory_freed(struct call *call);
void memory_context_ended(struct call *call); /* the one whose number the call holds */
void memory_code_unloaded(struct call *call);
void memory_peers_enabled(struct call *call);

#endif
