/* cure run --guard: each allocation ends where its pages do, so that an overrun faults.
 *
 * The guard answers the calls that allocate and free, from pages that it maps itself:
 *
 *     unmapped | unused ... canary | the allocation | canary | unmapped
 *              ^ a page starts                               ^ a page ends
 *
 * The canaries are bytes of a known value, which show a write that does not fault. The second is
 * only what alignment leaves, and often nothing.
 *
 *   allocate.c  which requests are guarded       heap.c    a context's slots, by address
 *   free.c      when a slot is free              pages.c   maps and unmaps slots
 *   cache.c     freed slots, and their reuse     order.c   how far each stream has come
 *   capture.c   memory that belongs to graphs    canary.c  writes and checks canaries
 *   launch.c    the pointers given to kernels    check.c   when live ones are checked
 *   query.c     what programs ask about memory   share.c   IPC
 *
 * All here do nothing without --guard. The recorder's lock must not be held. */
#ifndef CURE_RECORDER_INTERVENE_GUARD_GUARD_H
#define CURE_RECORDER_INTERVENE_GUARD_GUARD_H

#include "recorder/core/call.h"

extern bool guard_enabled;

/* Takes the value of WATCH_GUARD, or NULL. */
void guard_start(const char *settings);

/* Only under --guard. The first two enclose a launch that has been recorded, and the third follows
 * a call that has waited for the GPU. */
void guard_before_launch(struct call *call);
void guard_after_launch(const struct call *call);
void guard_after_waiting(const struct call *call);

/* Checks every canary, before the process or a context ends. */
void guard_check_everything(void);

/* Observers that may answer the call. */
void guard_allocate(struct call *call);
void guard_free(struct call *call);
void guard_add_free_node(struct call *call);
void guard_share(struct call *call);
void guard_open_shared(struct call *call);
void guard_set_attribute(struct call *call);
void guard_hide_handle(struct call *call);

/* Observers of a call that ran out of memory. The first gives back what is cached. The second then
 * answers an allocation from the host's memory, as far as the guard has used up the GPU's. */
bool guard_give_back(struct call *call);
bool guard_make_room(struct call *call);

/* Other observers. */
void guard_freed(struct call *call); /* after guard_free() has answered */
void guard_count_unguarded(struct call *call);
void guard_context_ended(struct call *call); /* the one whose number the call holds */
void guard_peers_enabled(struct call *call);
void guard_will_destroy_stream(struct call *call);
void guard_will_capture(struct call *call);
void guard_node_added(struct call *call);
void guard_tensor_map_made(struct call *call);
void guard_pool_created(struct call *call);
void guard_trim(struct call *call);
void guard_reset_pool(struct call *call);
void guard_correct_pool(struct call *call);
void guard_correct_free_memory(struct call *call);
void guard_correct_range(struct call *call);
void guard_correct_attributes(struct call *call);

#endif
