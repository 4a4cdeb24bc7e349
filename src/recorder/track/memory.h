/* Allocations, live and recently freed. */
#ifndef CURE_RECORDER_TRACK_MEMORY_H
#define CURE_RECORDER_TRACK_MEMORY_H

#include "recorder/core/call.h"

/* Returns the live allocation that holds an address, or else the last one that did, or NULL. Needs
 * the lock, and looks at them all. */
const struct layout_allocation *memory_at(uint64_t address);

/* Returns the allocation with that number, or NULL. Likewise. */
const struct layout_allocation *memory_numbered(uint64_t number);

/* Note what --guard has done in place of the driver. The first returns the allocation's number. */
uint64_t memory_add_guarded(struct layout_allocation allocation, struct layout_stack stack);
void memory_free_guarded(uint64_t address, struct layout_stack stack);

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
