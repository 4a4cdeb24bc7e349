/* Recognises the instructions at which a thread finds that its stack has run out. */
#ifndef CURE_READ_CODE_STACK_H
#define CURE_READ_CODE_STACK_H

#include "read/code/address.h"

/* Tells whether the instruction stores at a fixed place inside its function's own frame. If that is
 * out of range, so is the frame. */
bool stack_is_frame_store(const struct access_site *site);

/* Tells whether the instruction is the trap of the check that -G puts at the start of a function.
 */
bool stack_is_limit_trap(const struct access_site *site);

#endif
