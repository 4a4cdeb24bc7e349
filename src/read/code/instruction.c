#include "read/code/instruction.h"

#include <string.h>

#include <glib.h>

#include "read/code/decoders.h"

/* What an opcode writes, in the usual fields. */
enum opcode_trait {
    R1 = 1, /* that many registers */
    R2 = 2,
    R4 = 4,
    R8 = 8,
    RESULT_COUNT = R1 | R2 | R4 | R8,
    P1 = 0x10, /* that many predicates */
    P2 = 0x20,
    UP1 = 0x40,        /* a uniform predicate */
    TO_UNIFORM = 0x80, /* its result is uniform, and its operands are not */
    UNIFORM = 0x100,   /* all its registers and predicates are uniform */
};

enum { ANY_FORM = 0x1ff, AT_SIGNALS = 110, AT_AWAITS = 116, SCOREBOARDS = 6 };

static const struct opcode_row {
    uint16_t number;
    uint8_t first, last;
    uint16_t traits;
    decoder *decode;
} opcodes[] = {
#define OPCODE(name, ...) {__VA_ARGS__},
#include "read/code/opcodes.def"
#undef OPCODE
};

static const struct opcode_row *find_opcode(unsigned number, unsigned sm) {
    for (const struct opcode_row *row = opcodes; row < opcodes + G_N_ELEMENTS(opcodes); row++)
        if ((row->number == number || row->number == (number & ANY_FORM)) && sm >= row->first &&
            sm <= row->last)
            return row;
    return NULL;
}

static void decode_writes(const struct encoding *bits, unsigned traits, struct instruction *out) {
    out->writes[TO_RESULT] =
        encoding_result(bits, AT_RESULT, traits & (UNIFORM | TO_UNIFORM), traits & RESULT_COUNT);
    if (traits & (P1 | P2 | UP1))
        out->writes[TO_PREDICATE] =
            encoding_predicate_result(bits, AT_PREDICATE, traits & (UNIFORM | UP1));
    if (traits & P2)
        out->writes[TO_SECOND_PREDICATE] =
            encoding_predicate_result(bits, AT_SECOND_PREDICATE, bits->uniform);
}

struct instruction instruction_decode(const void *bytes, unsigned sm) {
    struct encoding bits = {.sm = sm};
    memcpy(bits.words, bytes, sizeof bits.words);
    const struct opcode_row *row = find_opcode(encoding_field(&bits, 0, 12), sm);
    if (!row)
        return (struct instruction){.operation = OP_UNKNOWN};

    bits.uniform = row->traits & UNIFORM;
    unsigned scoreboard = encoding_field(&bits, AT_SIGNALS, 3);
    struct instruction out = {
        .operation = OP_OTHER,
        .guard = encoding_predicate(&bits, AT_GUARD, bits.uniform),
        .signals = scoreboard < SCOREBOARDS ? 1U << scoreboard : 0,
        .awaits = encoding_field(&bits, AT_AWAITS, SCOREBOARDS),
    };
    decode_writes(&bits, row->traits, &out);
    if (row->decode)
        row->decode(&bits, &out);
    return out;
}
