/* The format is in DWARF 5, section 6.4, and in the Linux Standard Base, "Exception Frames". */
#include "recorder/stack/cfi.h"

#include <string.h>

#if defined(__x86_64__)
enum { REGISTER_FP = 6, REGISTER_SP = 7 };
#elif defined(__aarch64__)
enum { REGISTER_FP = 29, REGISTER_SP = 31 };
#else
#error "the recorder unwinds only on x86-64 and AArch64"
#endif

enum {
    CFA_NOP = 0x00,
    CFA_ADVANCE_LOC1 = 0x02,
    CFA_ADVANCE_LOC2 = 0x03,
    CFA_ADVANCE_LOC4 = 0x04,
    CFA_OFFSET_EXTENDED = 0x05,
    CFA_RESTORE_EXTENDED = 0x06,
    CFA_UNDEFINED = 0x07,
    CFA_SAME_VALUE = 0x08,
    CFA_REMEMBER_STATE = 0x0a,
    CFA_RESTORE_STATE = 0x0b,
    CFA_DEF_CFA = 0x0c,
    CFA_DEF_CFA_REGISTER = 0x0d,
    CFA_DEF_CFA_OFFSET = 0x0e,
    CFA_DEF_CFA_EXPRESSION = 0x0f,
    CFA_EXPRESSION = 0x10,
    CFA_OFFSET_EXTENDED_SF = 0x11,
    CFA_NEGATE_RA_STATE = 0x2d,
    CFA_GNU_ARGS_SIZE = 0x2e,
    /* These three carry an operand in their low six bits. */
    CFA_ADVANCE_LOC = 0x40,
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xc0,

    OP_DEREF = 0x06,
    OP_BREG0 = 0x70,

    EH_PE_UDATA4 = 0x03,
    EH_PE_SDATA4 = 0x0b,
    EH_PE_FORMAT = 0x0f,
    EH_PE_DATAREL = 0x30,

    MAX_REMEMBERED = 8,
};

struct cursor {
    const uint8_t *next, *end;
};

struct interpreter {
    uintptr_t location;
    uint64_t code_factor, return_register;
    int64_t data_factor;
    struct layout_rule rule, initial, remembered[MAX_REMEMBERED];
    int depth;
};

static uint64_t read_fixed(struct cursor *in, size_t size) {
    uint64_t value = 0;
    memcpy(&value, in->next, size);
    in->next += size;
    return value;
}

static uint64_t read_leb128(struct cursor *in, bool is_signed) {
    uint64_t value = 0;
    unsigned shift = 0;
    uint8_t byte;
    do {
        byte = *in->next++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        shift += 7;
    } while ((byte & 0x80) && shift < 64);
    return is_signed && (byte & 0x40) && shift < 64 ? value | UINT64_MAX << shift : value;
}

static uint64_t read_unsigned(struct cursor *in) {
    return read_leb128(in, false);
}

static int64_t read_signed(struct cursor *in) {
    return (int64_t)read_leb128(in, true);
}

static size_t encoded_size(uint8_t encoding) {
    uint8_t format = encoding & EH_PE_FORMAT;
    return format == EH_PE_UDATA4 || format == EH_PE_SDATA4 ? 4 : 8;
}

/* Returns a cursor over what follows the length at the start of an entry. */
static struct cursor open_entry(const uint8_t *start) {
    struct cursor in = {start, NULL};
    uint64_t length = read_fixed(&in, 4);
    in.end = in.next + length;
    return in;
}

static struct cursor read_block(struct cursor *in) {
    uint64_t length = read_unsigned(in);
    in->next += length;
    return (struct cursor){in->next - length, in->next};
}

static void save(struct interpreter *state, uint64_t reg, int64_t offset) {
    int16_t kept = (int16_t)(offset >= INT16_MIN && offset <= INT16_MAX ? offset : 0);
    if (reg == REGISTER_FP)
        state->rule.frame_pointer = kept;
    else if (reg == state->return_register)
        state->rule.return_address = kept;
}

static void restore(struct interpreter *state, uint64_t reg) {
    const struct layout_rule *initial = &state->initial;
    save(state, reg, reg == REGISTER_FP ? initial->frame_pointer : initial->return_address);
}

static void set_base(struct interpreter *state, uint64_t reg) {
    state->rule.base = reg == REGISTER_SP ? BASE_SP : reg == REGISTER_FP ? BASE_FP : BASE_NONE;
}

/* Knows one expression: that of GCC's frames that realign the stack and also grow it. */
static void set_expression(struct interpreter *state, struct cursor in) {
    state->rule.base = BASE_NONE;
    if (*in.next++ != OP_BREG0 + REGISTER_FP)
        return;
    state->rule.frame = (int32_t)read_signed(&in);
    if (in.next + 1 == in.end && *in.next == OP_DEREF)
        state->rule.base = BASE_AT_FP;
}

/* Carries out one instruction, or returns false. */
static bool step(struct interpreter *state, struct cursor *in) {
    uint8_t code = *in->next++;
    uint64_t operand = code & 0x3f;
    switch (code < CFA_ADVANCE_LOC ? code : code & 0xc0) {
    case CFA_ADVANCE_LOC1:
    case CFA_ADVANCE_LOC2:
    case CFA_ADVANCE_LOC4:
        operand = read_fixed(in, (size_t)1 << (code - CFA_ADVANCE_LOC1));
        __attribute__((fallthrough));
    case CFA_ADVANCE_LOC:
        state->location += operand * state->code_factor;
        return true;
    case CFA_OFFSET_EXTENDED:
    case CFA_OFFSET_EXTENDED_SF:
        operand = read_unsigned(in);
        __attribute__((fallthrough));
    case CFA_OFFSET:
        save(state, operand,
             (int64_t)read_leb128(in, code == CFA_OFFSET_EXTENDED_SF) * state->data_factor);
        return true;
    case CFA_RESTORE_EXTENDED:
        operand = read_unsigned(in);
        __attribute__((fallthrough));
    case CFA_RESTORE:
        restore(state, operand);
        return true;
    case CFA_UNDEFINED:
    case CFA_SAME_VALUE:
        save(state, read_unsigned(in), 0);
        return true;
    case CFA_EXPRESSION:
        save(state, read_unsigned(in), 0);
        read_block(in);
        return true;
    case CFA_REMEMBER_STATE:
        if (state->depth == MAX_REMEMBERED)
            return false;
        state->remembered[state->depth++] = state->rule;
        return true;
    case CFA_RESTORE_STATE:
        if (state->depth == 0)
            return false;
        state->rule = state->remembered[--state->depth];
        return true;
    case CFA_DEF_CFA:
        set_base(state, read_unsigned(in));
        __attribute__((fallthrough));
    case CFA_DEF_CFA_OFFSET:
        state->rule.frame = (int32_t)read_unsigned(in);
        return true;
    case CFA_DEF_CFA_REGISTER:
        set_base(state, read_unsigned(in));
        return true;
    case CFA_DEF_CFA_EXPRESSION:
        set_expression(state, read_block(in));
        return true;
    case CFA_GNU_ARGS_SIZE:
        read_unsigned(in);
        return true;
    default:
        return code == CFA_NOP || code == CFA_NEGATE_RA_STATE;
    }
}

static bool run(struct interpreter *state, struct cursor in, uintptr_t address) {
    while (in.next < in.end && state->location <= address)
        if (!step(state, &in))
            return false;
    return true;
}

/* Runs what a function shares with others. Returns the size of the addresses in its own entry, or
 * 0 for what we do not follow, such as the frame of a signal. */
static size_t run_common_entry(struct interpreter *state, struct cursor in) {
    in.next += 4; /* its mark */
    uint8_t version = *in.next++;
    const char *augmentation = (const char *)in.next;
    in.next += strlen(augmentation) + 1;
    if (*augmentation != 'z')
        return 0;
    state->code_factor = read_unsigned(&in);
    state->data_factor = read_signed(&in);
    state->return_register = version == 1 ? *in.next++ : read_unsigned(&in);

    size_t address_size = sizeof(uintptr_t);
    const uint8_t *data = read_block(&in).next;
    while (*++augmentation) {
        if (*augmentation == 'R')
            address_size = encoded_size(*data++);
        else if (*augmentation == 'P')
            data += 1 + encoded_size(*data);
        else if (*augmentation == 'L')
            data++;
        else if (*augmentation != 'B')
            return 0;
    }
    return run(state, in, UINTPTR_MAX) ? address_size : 0;
}

/* Returns the entry of the last function that starts at or before the address, or NULL. */
static const uint8_t *find_entry(const uint8_t *header, uintptr_t address, uintptr_t *start) {
    const struct index {
        uint8_t version, frames_encoding, count_encoding, table_encoding;
        int32_t frames;
        uint32_t count;
        struct {
            int32_t start, entry;
        } table[];
    } *index = (const struct index *)header;
    if (index->version != 1 || encoded_size(index->frames_encoding) != 4 ||
        index->count_encoding != EH_PE_UDATA4 ||
        index->table_encoding != (EH_PE_DATAREL | EH_PE_SDATA4))
        return NULL;

    uint32_t low = 0;
    for (uint32_t high = index->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if ((uintptr_t)(header + index->table[middle].start) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return NULL;
    *start = (uintptr_t)(header + index->table[low - 1].start);
    return header + index->table[low - 1].entry;
}

struct layout_rule cfi_rule(const uint8_t *eh_frame_hdr, uintptr_t return_address) {
    const struct layout_rule none = {.base = BASE_NONE};
    uintptr_t address = return_address - 1, start; /* a call may end its function */
    const uint8_t *entry = eh_frame_hdr ? find_entry(eh_frame_hdr, address, &start) : NULL;
    if (!entry)
        return none;

    struct interpreter state = {0};
    struct cursor in = open_entry(entry);
    const uint8_t *common = in.next;
    common -= read_fixed(&in, 4);
    size_t address_size = run_common_entry(&state, open_entry(common));
    if (address_size == 0)
        return none;
    in.next += address_size; /* the start, which the index gave */
    if (address - start >= read_fixed(&in, address_size))
        return none;
    read_block(&in);

    state.initial = state.rule;
    state.location = start;
    return run(&state, in, address) && state.rule.return_address != 0 ? state.rule : none;
}
