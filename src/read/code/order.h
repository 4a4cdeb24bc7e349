/* An order of instructions in which every jump goes forward, except those that close a loop. */
#ifndef CURE_READ_CODE_ORDER_H
#define CURE_READ_CODE_ORDER_H

#include "read/code/routine.h"

/* Returns the indices, as uint32_t, of all that can be reached from `start`, which is the first. */
GArray *order_instructions(const routine *code, uint32_t start);

#endif
