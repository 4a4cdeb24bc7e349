/* Recognises an instruction at which a thread finds that its stack has run out. */
#ifndef CURE_READ_CODE_STACK_H
#define CURE_READ_CODE_STACK_H

#include "read/code/address.h"

/* Tells whether the instruction stores at a fixed place inside its function's own frame. If that is
 * out of range, so is the frame. */
bool stack_is_frame_store(const struct access_site *site);

#endif
