/* Decodes the instructions that compute addresses and conditions. */
#include "read/code/decoders.h"

enum { NEGATES_A = 72, NEGATES_SLOT_B = 63, NEGATES_SLOT_C = 75, SPECIAL_ZERO = 0xff };

/* Which operands an opcode has, and can negate. */
enum { A = 1, B = 2, C = 4 };

/* The field at AT_B holds whichever operand is not a plain register. */
static struct operand slot_b(const struct encoding *bits) {
    switch (encoding_form(bits)) {
    case FORM_B_NUMBER:
    case FORM_C_NUMBER:
        return operand_number(encoding_signed(bits, AT_B, 32));
    case FORM_B_CONSTANT:
    case FORM_C_CONSTANT:
        if (encoding_bit(bits, AT_HAS_UNIFORM))
            return operand_unknown(); /* its bank is in a register */
        return (struct operand){.kind = OPERAND_CONSTANT,
                                .index = encoding_field(bits, 54, 5),
                                .number = encoding_signed(bits, 38, 16)};
    case FORM_B_UNIFORM:
    case FORM_C_UNIFORM:
        return encoding_register(bits, AT_B, true);
    default:
        return encoding_register(bits, AT_B, bits->uniform);
    }
}

static void read_operands(const struct encoding *bits, unsigned present, unsigned negatable,
                          struct instruction *out) {
    enum operand_form form = encoding_form(bits);
    bool swapped = form == FORM_C_NUMBER || form == FORM_C_CONSTANT || form == FORM_C_UNIFORM;
    bool has_number = form == FORM_B_NUMBER || form == FORM_C_NUMBER;
    struct operand first = encoding_register(bits, AT_A, bits->uniform);
    struct operand second = slot_b(bits);
    struct operand third = encoding_register(bits, AT_C, bits->uniform);
    first.negated = negatable & A && encoding_bit(bits, NEGATES_A);
    second.negated =
        negatable & (swapped ? C : B) && !has_number && encoding_bit(bits, NEGATES_SLOT_B);
    third.negated = negatable & (swapped ? B : C) && encoding_bit(bits, NEGATES_SLOT_C);

    if (present & A)
        out->a = first;
    if (present & B)
        out->b = swapped ? third : second;
    if (present & C)
        out->c = swapped ? second : third;
}

static struct operand predicate(const struct encoding *bits, unsigned at) {
    return encoding_predicate(bits, at, bits->uniform);
}

static void read_carry(const struct encoding *bits, struct instruction *out) {
    out->continues = encoding_bit(bits, 74);
    if (out->continues)
        out->p = predicate(bits, AT_P);
}

static void make_wide(const struct encoding *bits, struct instruction *out) {
    out->is_wide = true;
    out->writes[TO_RESULT] = encoding_result(bits, AT_RESULT, bits->uniform, 2);
}

/* We do not know how an unsigned operation widens a 32-bit number whose top bit is set. */
static void distrust_negative(struct operand *operand) {
    if (operand->kind == OPERAND_NUMBER && operand->number < 0)
        *operand = operand_unknown();
}

void decode_move(const struct encoding *bits, struct instruction *out) {
    if (encoding_form(bits) == FORM_C_NUMBER) {
        make_wide(bits, out);
        out->operation = OP_MOVE;
        out->b = operand_number(encoding_signed(bits, AT_A, 64));
        return;
    }
    if (bits->sm >= 100 && encoding_bit(bits, 80))
        make_wide(bits, out);
    read_operands(bits, B, 0, out);
    if (bits->uniform || encoding_field(bits, 72, 4) == 0xf) /* else it skips some lanes */
        out->operation = OP_MOVE;
}

/* The compiler loads a number as -0 * 0 + number, to spare the integer unit. */
void decode_half_move(const struct encoding *bits, struct instruction *out) {
    if (encoding_form(bits) == FORM_C_NUMBER && encoding_field(bits, AT_A, 8) == 0xff &&
        encoding_field(bits, AT_C, 24) == 0x1ff) {
        out->operation = OP_MOVE;
        out->b = slot_b(bits);
    }
}

void decode_any_lane(const struct encoding *bits, struct instruction *out) {
    out->operation = OP_ANY_LANE;
    out->a = encoding_register(bits, AT_A, false);
}

void decode_special(const struct encoding *bits, struct instruction *out) {
    out->detail = encoding_field(bits, 72, 8);
    out->operation = out->detail == SPECIAL_ZERO ? OP_MOVE : OP_SPECIAL;
}

void decode_special_pair(const struct encoding *bits, struct instruction *out) {
    if (encoding_bit(bits, 80))
        make_wide(bits, out);
    if (encoding_field(bits, 72, 8) == SPECIAL_ZERO)
        out->operation = OP_MOVE;
}

void decode_add(const struct encoding *bits, struct instruction *out) {
    out->operation = OP_ADD;
    read_operands(bits, A | B, A | B, out);
    read_carry(bits, out);
    if (encoding_bit(bits, 73))
        make_wide(bits, out);
}

void decode_add3(const struct encoding *bits, struct instruction *out) {
    out->operation = OP_ADD;
    read_operands(bits, A | B | C, A | B | C, out);
    read_carry(bits, out);
    if (out->continues)
        out->q = predicate(bits, AT_Q);
}

void decode_add3_wide(const struct encoding *bits, struct instruction *out) {
    decode_add3(bits, out);
    out->is_wide = true;
}

void decode_vector_add(const struct encoding *bits, struct instruction *out) {
    bool packed = encoding_bit(bits, 73) || encoding_bit(bits, 75);
    if (packed || encoding_bit(bits, 80)) /* or it saturates */
        return;
    out->operation = OP_ADD;
    read_operands(bits, A | B, A | B, out);
}

void decode_shift_add(const struct encoding *bits, struct instruction *out) {
    out->operation = OP_SHIFT_ADD;
    out->high = encoding_bit(bits, 80);
    out->is_signed = out->high && encoding_bit(bits, 73); /* c is then the sign of a */
    out->detail = encoding_field(bits, 75, 5);
    read_operands(bits, out->high && !out->is_signed ? A | B | C : A | B,
                  encoding_form(bits) == FORM_C_NUMBER ? A : A | B, out);
    read_carry(bits, out);
}

void decode_multiply(const struct encoding *bits, struct instruction *out) {
    out->operation = OP_MULTIPLY;
    out->is_signed = encoding_bit(bits, 73);
    read_operands(bits, A | B | C, C, out);
    read_carry(bits, out);
}

void decode_multiply_wide(const struct encoding *bits, struct instruction *out) {
    decode_multiply(bits, out);
    out->operation = OP_MULTIPLY_LONG;
    distrust_negative(&out->c);
}

void decode_multiply_high(const struct encoding *bits, struct instruction *out) {
    decode_multiply_wide(bits, out);
    out->high = true;
}

void decode_shift(const struct encoding *bits, struct instruction *out) {
    out->operation = OP_SHIFT;
    read_operands(bits, A | B | C, 0, out);
    out->is_signed = !encoding_bit(bits, 73);
    out->detail = encoding_bit(bits, 74) ? 32 : 64;
    out->modular = encoding_bit(bits, 75);
    out->rightward = encoding_bit(bits, 76);
    out->high = encoding_bit(bits, 80);
}

/* Its predicate says whether the result is not zero, combined with p by `table`. */
void decode_logic(const struct encoding *bits, struct instruction *out) {
    out->operation = OP_LOGIC;
    read_operands(bits, A | B | C, 0, out);
    out->detail = encoding_field(bits, 72, 8);
    out->p = predicate(bits, AT_P);
    out->table = encoding_bit(bits, 80) ? TABLE_A & TABLE_B : TABLE_A | TABLE_B;
}

void decode_permute(const struct encoding *bits, struct instruction *out) {
    if (encoding_field(bits, 72, 3) != 0) /* another way of selecting */
        return;
    out->operation = OP_PERMUTE;
    read_operands(bits, A | B | C, 0, out);
}

/* It has no operand c, so the forms that would have one mean 64 bits. */
void decode_select(const struct encoding *bits, struct instruction *out) {
    enum operand_form form = encoding_form(bits);
    out->operation = OP_SELECT;
    out->p = predicate(bits, AT_P);
    read_operands(bits, A | B, 0, out);
    if (form != FORM_C_NUMBER && form != FORM_C_CONSTANT && form != FORM_C_UNIFORM &&
        !(bits->uniform && form == FORM_B_UNIFORM))
        return;
    make_wide(bits, out);
    out->b = form == FORM_C_CONSTANT ? encoding_register(bits, AT_B, bits->uniform) : slot_b(bits);
    distrust_negative(&out->b);
}

static void read_limit(const struct encoding *bits, unsigned signed_at, struct instruction *out) {
    out->operation = OP_LIMIT;
    out->is_signed = encoding_bit(bits, signed_at);
    out->p = predicate(bits, AT_P);
    read_operands(bits, A | B, 0, out);
}

void decode_limit(const struct encoding *bits, struct instruction *out) {
    read_limit(bits, 73, out);
    if (bits->sm < 120)
        return;
    if (encoding_bit(bits, 74))
        make_wide(bits, out);
    if (out->is_wide && !out->is_signed)
        distrust_negative(&out->b);
    if (encoding_field(bits, AT_Q, 4) != 0xf) /* a second condition, other than !PT */
        out->operation = OP_OTHER;
}

void decode_vector_limit(const struct encoding *bits, struct instruction *out) {
    bool packed = encoding_field(bits, 73, 2) != 0;
    if (!packed && !encoding_bit(bits, 76)) /* or it is kept from going below 0 */
        read_limit(bits, 72, out);
}

void decode_add_limit(const struct encoding *bits, struct instruction *out) {
    decode_vector_limit(bits, out);
    read_operands(bits, B | C, B, out);
    struct operand added = out->b;
    out->b = out->c;
    out->c = added;
}

void decode_absolute(const struct encoding *bits, struct instruction *out) {
    out->operation = OP_ABSOLUTE;
    read_operands(bits, B, 0, out);
}

/* When it continues, q is the answer for the lower words. */
void decode_compare(const struct encoding *bits, struct instruction *out) {
    static const uint8_t tables[] = {TABLE_A & TABLE_B, TABLE_A | TABLE_B, TABLE_A ^ TABLE_B};
    unsigned combination = encoding_field(bits, 74, 2);
    if (combination >= sizeof tables)
        return;
    out->operation = OP_COMPARE;
    read_operands(bits, A | B, 0, out);
    out->continues = encoding_bit(bits, 72);
    out->is_signed = encoding_bit(bits, 73);
    out->is_wide = bits->sm >= 100 && encoding_bit(bits, 80);
    out->detail = encoding_field(bits, 76, 3);
    out->table = tables[combination];
    out->p = predicate(bits, AT_P);
    if (out->continues)
        out->q = predicate(bits, AT_R);
    if (out->is_wide && !out->is_signed)
        distrust_negative(&out->b);
}

void decode_predicates(const struct encoding *bits, struct instruction *out) {
    out->operation = OP_PREDICATES;
    out->a = predicate(bits, AT_P);
    out->b = predicate(bits, AT_Q);
    out->c = encoding_predicate(bits, AT_R, bits->uniform || encoding_bit(bits, 67));
    out->detail = encoding_field(bits, 64, 3) | encoding_field(bits, 72, 5) << 3;
    out->table = encoding_field(bits, AT_RESULT, 8);
}

void decode_extract(const struct encoding *bits, struct instruction *out) {
    read_operands(bits, A | B, 0, out);
    if (out->b.kind != OPERAND_NUMBER || out->b.number < 1 || out->b.number > 31)
        return;
    out->operation = OP_EXTRACT;
    out->is_signed = encoding_bit(bits, 73);
    out->detail = out->b.number;
}

/* Tells whether a fixed mask names only P0 to P6, for the lowest byte of a plain register. */
static bool has_plain_mask(const struct encoding *bits) {
    return !bits->uniform && encoding_form(bits) == FORM_B_NUMBER &&
           encoding_field(bits, AT_B, 32) >> PREDICATE_COUNT == 0 &&
           encoding_field(bits, 76, 2) == 0;
}

void decode_pack(const struct encoding *bits, struct instruction *out) {
    read_operands(bits, A | B, 0, out);
    if (has_plain_mask(bits))
        out->operation = OP_PACK;
}

void decode_unpack(const struct encoding *bits, struct instruction *out) {
    read_operands(bits, A | B, 0, out);
    out->writes[TO_PREDICATE] = (struct register_range){
        bits->uniform ? FIRST_UNIFORM_PREDICATE : FIRST_PREDICATE, PREDICATE_COUNT};
    if (has_plain_mask(bits))
        out->operation = OP_UNPACK;
}

/* Only the variants that a division uses are told apart from other floating point. */
static void read_division_step(const struct encoding *bits, enum operation step, bool is_step,
                               struct instruction *out) {
    read_operands(bits, B, 0, out);
    if (is_step && (out->b.kind == OPERAND_NUMBER || encoding_field(bits, 62, 2) == 0))
        out->operation = step;
}

void decode_to_float(const struct encoding *bits, struct instruction *out) {
    enum { WORD_ROUNDED_UP = 0x2090, SIGNED = 4 };
    decode_conversion(bits, out);
    read_division_step(bits, OP_TO_FLOAT,
                       (encoding_field(bits, 72, 16) | SIGNED) == (WORD_ROUNDED_UP | SIGNED), out);
}

void decode_reciprocal(const struct encoding *bits, struct instruction *out) {
    enum { RECIPROCAL = 0x10 };
    read_division_step(bits, OP_RECIPROCAL, encoding_field(bits, 72, 16) == RECIPROCAL, out);
}

void decode_to_integer(const struct encoding *bits, struct instruction *out) {
    enum { UNSIGNED_WORD_TRUNCATED = 0x21f0 };
    decode_conversion(bits, out);
    read_division_step(bits, OP_TO_INTEGER, encoding_field(bits, 72, 16) == UNSIGNED_WORD_TRUNCATED,
                       out);
}
