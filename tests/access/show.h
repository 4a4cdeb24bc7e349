/* The facts that access-tool prints. */
#ifndef CURE_TESTS_ACCESS_SHOW_H
#define CURE_TESTS_ACCESS_SHOW_H

#include <jansson.h>

#include "read/code/instruction.h"
#include "read/dump/dump.h"

/* Returns each group of warps, with its access. */
json_t *show_dump(const dump *facts);

json_t *show_instruction(const struct instruction *decoded);

/* Returns the kind, space and size. */
json_t *show_access(enum access_kind kind, enum access_space space, unsigned size);

json_t *show_numbers(const uint32_t *numbers, unsigned count);

/* An address with its top bit set comes out negative. */
json_t *show_number_if(bool known, uint64_t number);

#endif
