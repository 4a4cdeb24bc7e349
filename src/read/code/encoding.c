#include "read/code/encoding.h"

#include <glib.h>

enum { TRUE_PREDICATE = 7 };

uint64_t encoding_field(const struct encoding *self, unsigned at, unsigned bits) {
    uint64_t field = self->words[at / 64] >> at % 64;
    if (at < 64 && at + bits > 64)
        field |= self->words[1] << (64 - at);
    return field & UINT64_MAX >> (64 - bits);
}

int64_t encoding_signed(const struct encoding *self, unsigned at, unsigned bits) {
    uint64_t sign = UINT64_C(1) << (bits - 1);
    return (int64_t)((encoding_field(self, at, bits) ^ sign) - sign);
}

/* The last register of a file is always zero. */
static unsigned zero_register(const struct encoding *self, bool uniform) {
    return uniform && self->sm < 100 ? 63 : 255;
}

struct operand encoding_register(const struct encoding *self, unsigned at, bool uniform) {
    unsigned zero = zero_register(self, uniform);
    unsigned number = encoding_field(self, at, 8) & zero;
    if (number == zero)
        return operand_number(0);
    return (struct operand){.kind = OPERAND_REGISTER,
                            .index = (uniform ? FIRST_UNIFORM : FIRST_REGISTER) + number};
}

struct operand encoding_predicate(const struct encoding *self, unsigned at, bool uniform) {
    unsigned number = encoding_field(self, at, 3);
    bool negated = encoding_bit(self, at + 3);
    if (number == TRUE_PREDICATE)
        return operand_number(!negated);
    unsigned first = uniform ? FIRST_UNIFORM_PREDICATE : FIRST_PREDICATE;
    return (struct operand){.kind = OPERAND_REGISTER, .negated = negated, .index = first + number};
}

struct register_range encoding_result(const struct encoding *self, unsigned at, bool uniform,
                                      unsigned count) {
    unsigned zero = zero_register(self, uniform);
    unsigned number = encoding_field(self, at, 8) & zero;
    return (struct register_range){(uniform ? FIRST_UNIFORM : FIRST_REGISTER) + number,
                                   MIN(count, zero - number)};
}

struct register_range encoding_predicate_result(const struct encoding *self, unsigned at,
                                                bool uniform) {
    unsigned number = encoding_field(self, at, 3);
    return (struct register_range){(uniform ? FIRST_UNIFORM_PREDICATE : FIRST_PREDICATE) + number,
                                   number != TRUE_PREDICATE};
}
