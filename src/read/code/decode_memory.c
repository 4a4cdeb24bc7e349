/* Decodes loads, stores and atomics, and loads of constants. */
#include <glib.h>

#include "read/code/decoders.h"

enum { AT_OFFSET = 40, AT_WIDE = 72, AT_SIZE = 73, AT_SCALE = 78 };

/* How the size of an access is encoded. */
enum size_field { SIZE_PLAIN, SIZE_ATOMIC, SIZE_FLOAT, SIZE_COPY, SIZE_MATRIX, SIZE_32 };

/* Where the form with a uniform register says that the address in a is 64 bits wide, and that the
 * uniform register is only a descriptor, which is not added. */
struct uniform_flags {
    uint8_t wide, descriptor;
};

static const struct access_layout {
    unsigned opcode;
    enum access_kind kind;
    enum access_space space;
    enum size_field size;
    bool has_result;
    uint8_t uniform_at;
    struct uniform_flags flags, flags_from_100;
} layouts[] = {
    // clang-format off
    {0x03b, ACCESS_LOAD,   SPACE_SHARED,  SIZE_MATRIX, true,  AT_B, {0},      {0}},
    {0x044, ACCESS_STORE,  SPACE_SHARED,  SIZE_MATRIX, false, AT_C, {0},      {0}},
    {0x17e, ACCESS_LOAD,   SPACE_GLOBAL,  SIZE_32,     true,  AT_B, {0},      {75, 76}},
    {0x17f, ACCESS_STORE,  SPACE_GLOBAL,  SIZE_32,     false, AT_C, {0},      {75, 76}},
    {0x180, ACCESS_LOAD,   SPACE_GENERIC, SIZE_PLAIN,  true,  AT_B, {90, 76}, {90, 76}},
    {0x181, ACCESS_LOAD,   SPACE_GLOBAL,  SIZE_PLAIN,  true,  AT_B, {90, 76}, {90, 76}},
    {0x183, ACCESS_LOAD,   SPACE_LOCAL,   SIZE_PLAIN,  true,  AT_B, {0, 76},  {0, 76}},
    {0x184, ACCESS_LOAD,   SPACE_SHARED,  SIZE_PLAIN,  true,  AT_B, {0},      {0}},
    {0x185, ACCESS_STORE,  SPACE_GENERIC, SIZE_PLAIN,  false, AT_C, {90, 76}, {90, 76}},
    {0x186, ACCESS_STORE,  SPACE_GLOBAL,  SIZE_PLAIN,  false, AT_C, {90, 76}, {90, 76}},
    {0x187, ACCESS_STORE,  SPACE_LOCAL,   SIZE_PLAIN,  false, AT_C, {0, 76},  {0, 76}},
    {0x188, ACCESS_STORE,  SPACE_SHARED,  SIZE_PLAIN,  false, AT_C, {0},      {0}},
    {0x18a, ACCESS_ATOMIC, SPACE_GENERIC, SIZE_ATOMIC, true,  AT_C, {70, 71}, {63, 76}},
    {0x18b, ACCESS_ATOMIC, SPACE_GENERIC, SIZE_ATOMIC, true,  0,    {0},      {0}},
    {0x18c, ACCESS_ATOMIC, SPACE_SHARED,  SIZE_ATOMIC, true,  AT_C, {0},      {0}},
    {0x58d, ACCESS_ATOMIC, SPACE_SHARED,  SIZE_ATOMIC, false, 0,    {0},      {0}},
    {0x18d, ACCESS_ATOMIC, SPACE_SHARED,  SIZE_ATOMIC, true,  0,    {0},      {0}},
    {0x18e, ACCESS_ATOMIC, SPACE_GLOBAL,  SIZE_ATOMIC, false, AT_C, {90, 71}, {90, 81}},
    {0x1a2, ACCESS_ATOMIC, SPACE_GENERIC, SIZE_FLOAT,  true,  AT_C, {70, 71}, {63, 90}},
    {0x1a3, ACCESS_ATOMIC, SPACE_GLOBAL,  SIZE_FLOAT,  true,  AT_C, {70, 71}, {63, 90}},
    {0x1a6, ACCESS_ATOMIC, SPACE_GLOBAL,  SIZE_FLOAT,  false, AT_C, {90, 71}, {90, 81}},
    {0x1a8, ACCESS_ATOMIC, SPACE_GLOBAL,  SIZE_ATOMIC, true,  AT_C, {70, 71}, {63, 76}},
    {0x1a9, ACCESS_ATOMIC, SPACE_GLOBAL,  SIZE_ATOMIC, true,  0,    {0},      {0}},
    {0x1ae, ACCESS_LOAD,   SPACE_GLOBAL,  SIZE_COPY,   false, AT_C, {70, 76}, {83, 76}},
    // clang-format on
};

static const uint8_t plain_sizes[8] = {1, 1, 2, 2, 4, 8, 16};

static const struct access_layout *find_layout(const struct encoding *bits) {
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++)
        if (layouts[i].opcode == encoding_field(bits, 0, 12) ||
            layouts[i].opcode == encoding_field(bits, 0, 9))
            return &layouts[i];
    return NULL;
}

/* Returns 0 for a size that does not exist. */
static unsigned access_size(const struct encoding *bits, enum size_field field) {
    static const uint8_t atomic_before_90[8] = {4, 4, 8, 4, 4, 8, 8};
    static const uint8_t atomic[8] = {4, 4, 8, 8, 16};
    static const uint8_t floating[16] = {4, 8, 16, 4, 8, 16, 0, 0, 0, 4, 8, 16, 4, 8, 16, 8};
    static const uint8_t copied[4] = {4, 8, 16};
    switch (field) {
    case SIZE_PLAIN:
        return plain_sizes[encoding_field(bits, AT_SIZE, 3)];
    case SIZE_ATOMIC:
        return (bits->sm < 90 ? atomic_before_90 : atomic)[encoding_field(bits, AT_SIZE, 3)];
    case SIZE_FLOAT:
        return floating[encoding_field(bits, AT_SIZE, 4)];
    case SIZE_COPY:
        return copied[encoding_field(bits, bits->sm < 100 ? AT_SIZE : AT_SIZE + 1, 2)];
    case SIZE_MATRIX:
        return 16;
    default:
        return 32;
    }
}

static int32_t access_offset(const struct encoding *bits, const struct access_layout *layout) {
    bool has_uniform = encoding_bit(bits, AT_HAS_UNIFORM);
    if (layout->size == SIZE_COPY)
        return (int32_t)encoding_signed(bits, AT_B, 12);
    if (layout->size == SIZE_32)
        return (int32_t)encoding_signed(bits, AT_OFFSET, layout->has_result ? 17 : 19) * 32;
    if (layout->space == SPACE_GENERIC && layout->size == SIZE_PLAIN && !has_uniform)
        return (int32_t)encoding_signed(bits, AT_B, 32);
    bool gives_up_a_bit = has_uniform && bits->sm >= 100 && layout->flags_from_100.wide == 63;
    return (int32_t)encoding_signed(bits, AT_OFFSET, gives_up_a_bit ? 23 : 24);
}

static void read_address(const struct encoding *bits, const struct access_layout *layout,
                         struct instruction *out) {
    struct memory_operands *memory = &out->memory;
    bool wide_space = layout->space == SPACE_GLOBAL || layout->space == SPACE_GENERIC;
    out->a = encoding_register(bits, AT_A, false);
    memory->offset = access_offset(bits, layout);
    memory->wide_a = wide_space && encoding_bit(bits, AT_WIDE);
    if (layout->space == SPACE_SHARED && layout->size != SIZE_MATRIX) {
        unsigned scale = encoding_field(bits, AT_SCALE, 2);
        memory->scale = scale ? scale + 1 : 0;
    }
    if (!encoding_bit(bits, AT_HAS_UNIFORM))
        return;

    struct uniform_flags flags = bits->sm < 100 ? layout->flags : layout->flags_from_100;
    bool is_descriptor = bits->sm >= 80 && flags.descriptor && encoding_bit(bits, flags.descriptor);
    memory->wide_a = flags.wide && encoding_bit(bits, flags.wide);
    memory->wide_b = wide_space;
    if (!layout->uniform_at)
        out->b = operand_unknown();
    else if (!is_descriptor)
        out->b = encoding_register(bits, layout->uniform_at, true);
}

/* Returns the condition on which a lane that runs the instruction uses the address as it is. */
static struct operand access_condition(const struct encoding *bits,
                                       const struct access_layout *layout) {
    switch (layout->size) {
    case SIZE_COPY: /* one that fills up with zeros keeps a count in the address's low bits */
        return encoding_bit(bits, 82) ? operand_unknown() : encoding_predicate(bits, AT_P, false);
    case SIZE_MATRIX: /* fewer than four matrices take the addresses of only some lanes */
        return encoding_field(bits, 72, 2) == 2 ? operand_number(1) : operand_unknown();
    case SIZE_32:
        return !layout->has_result || encoding_field(bits, AT_P, 4) == 0 ? operand_number(1)
                                                                         : operand_unknown();
    default: /* a load may have a second predicate */
        return layout->kind != ACCESS_LOAD || encoding_field(bits, AT_C, 4) == 0
                   ? operand_number(1)
                   : operand_unknown();
    }
}

static void read_results(const struct encoding *bits, const struct access_layout *layout,
                         struct instruction *out) {
    unsigned count = (out->memory.size + 3) / 4;
    if (layout->size == SIZE_MATRIX)
        count = encoding_field(bits, 79, 2) ? 4 : 1U << encoding_field(bits, 72, 2);
    if (layout->size == SIZE_32) {
        count = 4;
        out->writes[TO_SECOND_RESULT] = encoding_result(bits, AT_C, false, count);
    }
    out->writes[TO_RESULT] = encoding_result(bits, AT_RESULT, false, count);
}

void decode_memory(const struct encoding *bits, struct instruction *out) {
    const struct access_layout *layout = find_layout(bits);
    unsigned size = layout ? access_size(bits, layout->size) : 0;
    out->operation = size ? OP_MEMORY : OP_UNKNOWN;
    if (!size)
        return;
    out->memory = (struct memory_operands){.kind = layout->kind,
                                           .space = layout->space,
                                           .size = size,
                                           .to_shared = layout->size == SIZE_COPY};
    read_address(bits, layout, out);
    out->p = access_condition(bits, layout);
    if (layout->has_result)
        read_results(bits, layout, out);
}

static void read_constant(const struct encoding *bits, bool indexed, struct instruction *out) {
    unsigned size = encoding_field(bits, AT_SIZE, 3);
    unsigned offset_at = bits->uniform && bits->sm >= 100 ? 37 : 38;
    out->detail = plain_sizes[size];
    out->operation = out->detail ? OP_CONSTANT : OP_UNKNOWN;
    out->is_signed = out->detail < 4 && size % 2 == 1;
    out->writes[TO_RESULT] = encoding_result(bits, AT_RESULT, bits->uniform, (out->detail + 3) / 4);
    out->b = (struct operand){.kind = OPERAND_CONSTANT,
                              .index = encoding_field(bits, 54, 5),
                              .number = encoding_signed(bits, offset_at, 54 - offset_at)};
    bool bank_in_register = encoding_bit(bits, AT_HAS_UNIFORM) && !(bits->uniform && indexed);
    if (bank_in_register || encoding_field(bits, 78, 4) != 0) /* or it does more than load */
        out->b = operand_unknown();
    if (indexed)
        out->a = encoding_register(bits, AT_A, bits->uniform);
}

void decode_constant(const struct encoding *bits, struct instruction *out) {
    read_constant(bits, false, out);
}

void decode_indexed_constant(const struct encoding *bits, struct instruction *out) {
    read_constant(bits, true, out);
}
