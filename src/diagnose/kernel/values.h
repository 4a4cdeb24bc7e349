/* The values that a kernel was given: its arguments, and what lies inside those that are
 * structures.
 */
#ifndef CURE_DIAGNOSE_KERNEL_VALUES_H
#define CURE_DIAGNOSE_KERNEL_VALUES_H

#include "read/record/record.h"

enum value_form {
    VALUE_UNTYPED,
    VALUE_POINTER,
    VALUE_SIGNED,
    VALUE_UNSIGNED,
    VALUE_REAL,
    VALUE_OTHER
};

struct kernel_value {
    size_t index; /* of its argument */
    bool is_member;
    uint32_t offset, size; /* in the kernel's parameters */
    const char *name, *type;
    enum value_form form;
    bool is_known; /* it was kept, and fits in `bits` */
    uint64_t bits; /* with its sign extended */
};

/* Returns a new array of struct kernel_value: each argument, followed by its members. Without debug
 * information, those are all of a structure's aligned words, padding included. The strings live as
 * long as the record and `memory`. */
GArray *values_list(arena *memory, const record *facts, const struct record_launch *launch);

/* Returns the value of 8 bytes at that offset in the parameters, or NULL. */
const struct kernel_value *values_word_at(const GArray *values, uint32_t offset);

/* Returns a new string with the value as JSON has it, or NULL. */
char *value_to_text(const struct kernel_value *value);

#endif
