/* One instruction of a GPU, from sm_70 to sm_121. */
#ifndef CURE_READ_CODE_INSTRUCTION_H
#define CURE_READ_CODE_INSTRUCTION_H

#include <stdbool.h>
#include <stdint.h>

#include "read/code/space.h"

enum { INSTRUCTION_SIZE = 16 };

/* The four files of registers, numbered as one. A uniform register is shared by a whole warp. */
enum {
    FIRST_REGISTER = 0,
    FIRST_UNIFORM = 256,
    FIRST_PREDICATE = 512,
    FIRST_UNIFORM_PREDICATE = 520,
    REGISTER_COUNT = 528,
    PREDICATE_COUNT = 7, /* in each file, without the one that is always true */
    STACK_POINTER = 1,
};

enum operation {
    OP_UNKNOWN, /* may do anything */
    OP_OTHER,   /* goes on to the next instruction, and changes only what `writes` lists */

    /* These compute writes[TO_RESULT], and the predicates after it. */
    OP_MOVE,          /* b */
    OP_ANY_LANE,      /* a, as one lane of the warp has it */
    OP_SPECIAL,       /* the special register `detail` */
    OP_CONSTANT,      /* `detail` bytes of the constant b, further on by a */
    OP_ADD,           /* a + b + c, with two carries */
    OP_SHIFT_ADD,     /* a word of (c:a << detail), + b, with a carry */
    OP_MULTIPLY,      /* a * b + c */
    OP_MULTIPLY_LONG, /* the same in 64 bits, with a carry */
    OP_SHIFT,         /* a word of c:a, shifted by b as a number of `detail` bits */
    OP_LOGIC,         /* the function of a, b and c whose truth table is `detail` */
    OP_PERMUTE,       /* the bytes of c:a that b selects */
    OP_SELECT,        /* p ? a : b */
    OP_LIMIT,         /* p ? min(a + c, b) : max(a + c, b) */
    OP_ABSOLUTE,      /* |b| */
    OP_EXTRACT,       /* the low `detail` bits of a */
    OP_COMPARE,       /* whether a is to b as `detail` says, combined with p by `table` */
    OP_PREDICATES,    /* the functions `detail` and `table` of the predicates a, b and c */
    OP_PACK,          /* a, with the predicates that the mask b names in their bits */
    OP_UNPACK,        /* the predicates that the mask b names, from the bits of a */

    /* The steps by which a division starts: b as a float, its reciprocal, and b as an integer. */
    OP_TO_FLOAT,
    OP_RECIPROCAL,
    OP_TO_INTEGER,

    OP_MEMORY,
    OP_BARRIER, /* waits for the block at barrier b */

    /* These act only if p holds too. */
    OP_BRANCH,
    OP_BRANCH_INDIRECT,
    OP_CALL,
    OP_CALL_FAR, /* to an absolute address, or through a register */
    OP_RETURN,
    OP_EXIT,
};

/* The orders that satisfy a comparison, as bits. */
enum { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4 };

/* Truth tables, which combine with &, | and ~. */
enum { TABLE_A = 0xf0, TABLE_B = 0xcc, TABLE_C = 0xaa };

enum special_register { SPECIAL_LANE = 0, SPECIAL_THREAD = 0x21, SPECIAL_BLOCK = 0x25 };

/* All zero is the number 0. The zero register and the true predicate are numbers too. */
struct operand {
    enum { OPERAND_NUMBER, OPERAND_REGISTER, OPERAND_CONSTANT, OPERAND_UNKNOWN } kind;
    bool negated;
    uint16_t index; /* of the register, or the constant's bank */
    int64_t number; /* or the constant's offset */
};

struct register_range {
    uint16_t first, count;
};

enum { TO_RESULT, TO_PREDICATE, TO_SECOND_PREDICATE, TO_SECOND_RESULT, WRITE_COUNT };

/* An access to (a << scale) + b + offset, made if p holds. */
struct memory_operands {
    enum access_kind kind;
    enum access_space space;
    unsigned size, scale;
    int32_t offset;
    bool wide_a, wide_b; /* each is a pair of registers */
    bool to_shared;      /* it also stores what it loads in shared memory */
};

struct instruction {
    enum operation operation;
    struct operand guard; /* the predicate without which it does nothing */
    struct register_range writes[WRITE_COUNT];

    struct operand a, b, c;
    struct operand p, q; /* predicates: conditions, or carries from a lower word */
    uint8_t detail, table;
    bool is_signed;
    bool is_wide;            /* its operands and result are pairs of registers */
    bool continues;          /* a sum or comparison of lower words; negating then only inverts */
    bool high;               /* the result is the upper word */
    bool rightward, modular; /* of a shift: its direction, and that its count wraps around */

    struct memory_operands memory;
    int64_t distance; /* of a branch or call, in bytes from the next instruction */

    /* Sets of scoreboards: the one that is busy until its result has come, and those that must be
     * idle before it runs. */
    uint8_t signals, awaits;
};

/* Decodes INSTRUCTION_SIZE bytes for an architecture such as 90. Any bytes and any architecture
 * are allowed: what is not understood becomes OP_UNKNOWN. */
struct instruction instruction_decode(const void *bytes, unsigned sm);

static inline bool register_is_uniform(unsigned index) {
    return index >= FIRST_UNIFORM_PREDICATE || (index >= FIRST_UNIFORM && index < FIRST_PREDICATE);
}

#endif
