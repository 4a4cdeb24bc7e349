/* The functions that opcodes.def names. Each is given an OP_OTHER with the guard and the writes of
 * its row, and fills in the rest. It leaves a variant whose result we do not compute as OP_OTHER.
 */
#ifndef CURE_READ_CODE_DECODERS_H
#define CURE_READ_CODE_DECODERS_H

#include "read/code/encoding.h"

typedef void decoder(const struct encoding *bits, struct instruction *out);

/* decode_integer.c */
decoder decode_move, decode_half_move, decode_any_lane, decode_special, decode_special_pair,
    decode_add, decode_add3, decode_add3_wide, decode_vector_add, decode_shift_add, decode_multiply,
    decode_multiply_wide, decode_multiply_high, decode_shift, decode_logic, decode_permute,
    decode_select, decode_limit, decode_vector_limit, decode_add_limit, decode_absolute,
    decode_extract, decode_compare, decode_predicates, decode_pack, decode_unpack, decode_to_float,
    decode_reciprocal, decode_to_integer;

/* decode_memory.c */
decoder decode_memory, decode_constant, decode_indexed_constant;

/* decode_other.c */
decoder decode_branch, decode_branch_indirect, decode_call, decode_call_far, decode_return,
    decode_exit, decode_trap, decode_barrier, decode_conversion, decode_matrix, decode_group_matrix,
    decode_tensor_load, decode_texture;

#endif
