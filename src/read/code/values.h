/* The values that one thread computes, as a graph of how each follows from others.
 *
 * A value stands for the latest time that its instruction ran. Its inputs are older than it is,
 * except for the second input of a VALUE_LOOP. */
#ifndef CURE_READ_CODE_VALUES_H
#define CURE_READ_CODE_VALUES_H

#include <stdbool.h>
#include <stdint.h>

#include <glib.h>

typedef uint32_t value;

/* Every graph starts with these literals. An input that is not used is ZERO. */
enum { ZERO, ONE };

enum value_kind {
    VALUE_LITERAL,
    VALUE_OPAQUE,     /* from an instruction or a place that we do not follow */
    VALUE_INDEX,      /* an index or size of the thread, block or grid */
    VALUE_LOADED,     /* from global or shared memory */
    VALUE_PARAMETER,  /* the word at the byte offset `detail` */
    VALUE_ANY_LANE,   /* a, as some lane of the warp has it */
    VALUE_FLOAT,      /* the integer a as a float */
    VALUE_RECIPROCAL, /* of the float a */
    VALUE_INVERSE,    /* 2^32 / a, or a little less: the estimate from which a division starts */
    VALUE_EITHER,     /* a or b, by the path taken */
    VALUE_LOOP,       /* a at first, and then b of the round before */

    VALUE_SELECT, /* c ? a : b */
    VALUE_LOW,    /* the words of a */
    VALUE_HIGH,
    VALUE_PAIR,   /* b:a */
    VALUE_EXTEND, /* the word a, as a signed number */
    VALUE_WIDEN,  /* the word a, as an unsigned number */
    VALUE_NOT,
    VALUE_ADD,
    VALUE_MULTIPLY,
    VALUE_SHIFT_LEFT,
    VALUE_SHIFT_RIGHT, /* signed if `detail` is set */
    VALUE_LOGIC,       /* the function of a, b and c whose truth table is `detail` */
    VALUE_PERMUTE,     /* the bytes of a that b selects */
    VALUE_COMPARE,     /* whether the unsigned a is to b as the ORDER_ bits in `detail` say */
};

struct value_node {
    enum value_kind kind;
    uint8_t width; /* 1, 32 or 64. The bits above are zero */
    uint8_t known; /* how many low bits `number` gives: 0, 32, or 64 for all */
    uint32_t detail;
    value a, b, c;
    uint64_t number;
};

/* Of struct value_node. */
typedef GArray values;

values *values_new(void);

/* The pointer is valid until a value is added. */
static inline struct value_node *values_at(const values *self, value id) {
    return &g_array_index(self, struct value_node, id);
}

static inline bool values_known(const values *self, value id) {
    return values_at(self, id)->known == 64;
}

static inline bool values_is(const values *self, value id, uint64_t number) {
    return values_known(self, id) && values_at(self, id)->number == number;
}

/* Adds a value, and computes as much of it as its inputs give. */
value values_add(values *self, struct value_node node);

/* Does that again, for a value whose inputs have become better known. Returns how many low bits
 * they give, and those in `number`. */
unsigned values_evaluate(const values *self, const struct value_node *node, uint64_t *number);

/* Returns what a value of a computed kind is for those inputs. */
uint64_t values_compute(const struct value_node *node, uint64_t a, uint64_t b, uint64_t c);

/* Returns how many times `term` is added in the lower word of `sum`, looking a few steps deep. */
uint64_t values_times_in(const values *self, value sum, value term);

/* These add a value, unless one that exists is plainly the same. */
value values_literal(values *self, uint64_t number);
value values_leaf(values *self, enum value_kind kind, unsigned width);
value values_low(values *self, value whole);
value values_high(values *self, value whole);
value values_pair(values *self, value low, value high);
value values_extend(values *self, value word, bool is_signed);
value values_not(values *self, value of, unsigned width);
value values_sum(values *self, value a, value b);
value values_product(values *self, value a, value b);
value values_select(values *self, value condition, value a, value b);
value values_either(values *self, value a, value b);
value values_logic(values *self, unsigned width, uint8_t table, value a, value b, value c);
value values_compare(values *self, unsigned orders, value a, value b);

#endif
