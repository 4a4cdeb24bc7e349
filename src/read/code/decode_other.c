/* Decodes branches and barriers, and what the remaining instructions write. */
#include "read/code/decoders.h"

static void read_control(const struct encoding *bits, enum operation operation,
                         struct instruction *out) {
    out->operation = operation;
    out->p = encoding_predicate(bits, AT_P, false);
}

static int64_t read_distance(const struct encoding *bits) {
    int64_t words = encoding_signed(bits, 34, 48);
    if (bits->sm >= 90)
        words = words * 256 + (int64_t)encoding_field(bits, AT_RESULT, 8);
    return words * 4;
}

void decode_branch(const struct encoding *bits, struct instruction *out) {
    read_control(bits, OP_BRANCH, out);
    out->distance = read_distance(bits);

    bool plain_p = out->p.kind == OPERAND_NUMBER && out->p.number == 1;
    bool plain_guard = out->guard.kind == OPERAND_NUMBER;
    unsigned mode = encoding_field(bits, 32, 2);
    if (encoding_form(bits) == FORM_C_NUMBER && mode == 1 && plain_p && plain_guard) {
        out->p = encoding_predicate(bits, AT_A, true);
    } else if (mode != 0 || encoding_bit(bits, AT_HAS_UNIFORM)) {
        out->guard = operand_number(1); /* it depends on the other lanes */
        out->p = operand_unknown();
    }
}

void decode_branch_indirect(const struct encoding *bits, struct instruction *out) {
    read_control(bits, OP_BRANCH_INDIRECT, out);
}

void decode_call(const struct encoding *bits, struct instruction *out) {
    read_control(bits, encoding_bit(bits, AT_HAS_UNIFORM) ? OP_CALL_FAR : OP_CALL, out);
    out->distance = read_distance(bits);
}

void decode_call_far(const struct encoding *bits, struct instruction *out) {
    read_control(bits, OP_CALL_FAR, out);
}

void decode_return(const struct encoding *bits, struct instruction *out) {
    read_control(bits, OP_RETURN, out);
}

void decode_exit(const struct encoding *bits, struct instruction *out) {
    read_control(bits, OP_EXIT, out);
}

/* The other kinds of BPT are breakpoints, after which a thread goes on. */
void decode_trap(const struct encoding *bits, struct instruction *out) {
    enum { TRAP = 3 };
    if (encoding_field(bits, 84, 3) == TRAP) {
        out->operation = OP_EXIT;
        out->p = operand_number(1);
    }
}

void decode_barrier(const struct encoding *bits, struct instruction *out) {
    enum { SYNCHRONISE = 0, REDUCE = 2 };
    unsigned mode = encoding_field(bits, 77, 3);
    if (mode != SYNCHRONISE && mode != REDUCE)
        return;
    out->operation = OP_BARRIER;
    out->b = encoding_form(bits) >= FORM_B_NUMBER
                 ? operand_number((int64_t)encoding_field(bits, 54, 4))
                 : encoding_register(bits, AT_B, false);
}

static void set_result_count(const struct encoding *bits, unsigned count, struct instruction *out) {
    out->writes[TO_RESULT] = encoding_result(bits, AT_RESULT, bits->uniform, count);
}

void decode_conversion(const struct encoding *bits, struct instruction *out) {
    enum { TO_64_BITS = 3 };
    set_result_count(bits, encoding_field(bits, 75, 2) == TO_64_BITS ? 2 : 1, out);
}

void decode_matrix(const struct encoding *bits, struct instruction *out) {
    set_result_count(bits, encoding_bit(bits, 76) ? 4 : 2, out);
}

/* Each thread holds half a row of the result, at worst in 32 bits. */
void decode_group_matrix(const struct encoding *bits, struct instruction *out) {
    unsigned columns = 8 * (encoding_field(bits, 53, 5) + 1);
    set_result_count(bits, columns / 2, out);
}

void decode_tensor_load(const struct encoding *bits, struct instruction *out) {
    unsigned each = encoding_bit(bits, 82) ? 1 : encoding_bit(bits, 81) ? 4 : 2;
    set_result_count(bits, each << encoding_field(bits, 83, 3), out);
}

void decode_texture(const struct encoding *bits, struct instruction *out) {
    out->writes[TO_SECOND_RESULT] = encoding_result(bits, AT_C, false, 2);
}
