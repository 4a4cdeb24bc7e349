/* The bits of an instruction, and the fields that many opcodes share. For the decoder alone. */
#ifndef CURE_READ_CODE_ENCODING_H
#define CURE_READ_CODE_ENCODING_H

#include "read/code/instruction.h"

/* Where operands usually start. A predicate that is read has its negation in the bit after it. */
enum {
    AT_GUARD = 12,
    AT_RESULT = 16,
    AT_A = 24,
    AT_B = 32,
    AT_C = 64,
    AT_R = 68,
    AT_Q = 77,
    AT_PREDICATE = 81,
    AT_SECOND_PREDICATE = 84,
    AT_P = 87,
    AT_HAS_UNIFORM = 91,
};

/* What the two operands after a are. It is bits 9 to 11 of the opcode. */
enum operand_form {
    FORM_REGISTERS = 1,
    FORM_C_NUMBER,
    FORM_C_CONSTANT,
    FORM_B_NUMBER,
    FORM_B_CONSTANT,
    FORM_B_UNIFORM,
    FORM_C_UNIFORM,
};

struct encoding {
    uint64_t words[2];
    unsigned sm;
    bool uniform; /* the opcode works on uniform registers and predicates */
};

/* A field has at most 64 bits. */
uint64_t encoding_field(const struct encoding *self, unsigned at, unsigned bits);
int64_t encoding_signed(const struct encoding *self, unsigned at, unsigned bits);

static inline bool encoding_bit(const struct encoding *self, unsigned at) {
    return encoding_field(self, at, 1);
}

static inline enum operand_form encoding_form(const struct encoding *self) {
    return (enum operand_form)encoding_field(self, 9, 3);
}

struct operand encoding_register(const struct encoding *self, unsigned at, bool uniform);
struct operand encoding_predicate(const struct encoding *self, unsigned at, bool uniform);

/* Return what an instruction writes there, which is nothing for RZ and PT. */
struct register_range encoding_result(const struct encoding *self, unsigned at, bool uniform,
                                      unsigned count);
struct register_range encoding_predicate_result(const struct encoding *self, unsigned at,
                                                bool uniform);

static inline struct operand operand_number(int64_t number) {
    return (struct operand){.kind = OPERAND_NUMBER, .number = number};
}

static inline struct operand operand_unknown(void) {
    return (struct operand){.kind = OPERAND_UNKNOWN};
}

#endif
