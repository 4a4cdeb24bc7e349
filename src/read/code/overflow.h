/* Finds offsets that were computed in 32 bits, and what wider arithmetic would have given. */
#ifndef CURE_READ_CODE_OVERFLOW_H
#define CURE_READ_CODE_OVERFLOW_H

#include "read/code/values.h"

/* Tells whether a term of the address is a sum or product that was computed in signed 32 bits, and
 * afterwards scaled by nothing but a literal. It needs no value to be known. */
bool overflow_is_possible(const values *graph, value address);

/* Tells whether the known values prove that such a term passed 2^31, or an unsigned one 2^32. Then
 * `unwrapped` is the address without that. The address itself must be known. */
bool overflow_happened(const values *graph, value address, uint64_t *unwrapped);

#endif
