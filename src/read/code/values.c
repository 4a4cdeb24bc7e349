#include "read/code/values.h"

#include "read/code/instruction.h"

static uint64_t shift_right(uint64_t number, uint64_t count, bool is_signed) {
    uint64_t sign = is_signed && number >> 63 ? UINT64_MAX : 0;
    return count < 64 ? ((number ^ sign) >> count) ^ sign : sign;
}

static uint64_t apply_table(unsigned table, uint64_t a, uint64_t b, uint64_t c) {
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++)
        if (table >> row & 1)
            result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

/* Each digit of the selector names a byte, or with its top bit set that byte's sign. */
static uint64_t permute(uint64_t bytes, uint64_t selector) {
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++, selector >>= 4) {
        uint64_t byte = bytes >> 8 * (selector & 7) & 0xff;
        result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

static uint64_t compute(const struct value_node *node, uint64_t a, uint64_t b, uint64_t c) {
    switch (node->kind) {
    case VALUE_SELECT:
        return c ? a : b;
    case VALUE_HIGH:
        return a >> 32;
    case VALUE_PAIR:
        return b << 32 | a;
    case VALUE_EXTEND:
        return shift_right(a << 32, 32, true);
    case VALUE_NOT:
        return ~a;
    case VALUE_ADD:
        return a + b;
    case VALUE_MULTIPLY:
        return a * b;
    case VALUE_SHIFT_LEFT:
        return b < 64 ? a << b : 0;
    case VALUE_SHIFT_RIGHT:
        return shift_right(a, b, node->detail);
    case VALUE_LOGIC:
        return apply_table(node->detail, a, b, c);
    case VALUE_PERMUTE:
        return permute(a, b);
    case VALUE_COMPARE:
        return (node->detail & (a < b ? ORDER_LESS : a == b ? ORDER_EQUAL : ORDER_GREATER)) != 0;
    default:
        return a;
    }
}

uint64_t values_compute(const struct value_node *node, uint64_t a, uint64_t b, uint64_t c) {
    return compute(node, a, b, c) & UINT64_MAX >> (64 - node->width);
}

/* "False and anything" is known. So try each unknown input as all zeros and as all ones. */
static bool evaluate_logic(const values *self, const struct value_node *node, uint64_t *number) {
    const value inputs[] = {node->a, node->b, node->c};
    for (unsigned trial = 0; trial < 8; trial++) {
        uint64_t given[3];
        for (unsigned i = 0; i < 3; i++)
            given[i] = values_known(self, inputs[i]) ? values_at(self, inputs[i])->number
                       : trial >> i & 1              ? UINT64_MAX
                                                     : 0;
        uint64_t result = values_compute(node, given[0], given[1], given[2]);
        if (trial > 0 && result != *number)
            return false;
        *number = result;
    }
    return true;
}

static unsigned bits_given(const values *self, const struct value_node *node) {
    unsigned a = values_at(self, node->a)->known;
    unsigned b = values_at(self, node->b)->known;
    unsigned c = values_at(self, node->c)->known;
    switch (node->kind) {
    case VALUE_SELECT:
        return c == 0 ? 0 : values_at(self, node->c)->number ? a : b;
    case VALUE_LOW:
        return a ? 64 : 0;
    case VALUE_PAIR:
        return MIN(a, b ? 64 : 32);
    case VALUE_ADD:
    case VALUE_MULTIPLY:
        return MIN(a, b);
    case VALUE_SHIFT_LEFT:
        return b ? a : 0;
    default:
        return a + b + c == 3 * 64 ? 64 : 0;
    }
}

unsigned values_evaluate(const values *self, const struct value_node *node, uint64_t *number) {
    if (node->kind < VALUE_SELECT)
        return 0;
    unsigned bits = bits_given(self, node);
    if (bits == 0)
        return node->kind == VALUE_LOGIC && evaluate_logic(self, node, number) ? 64 : 0;
    *number = values_compute(node, values_at(self, node->a)->number,
                             values_at(self, node->b)->number, values_at(self, node->c)->number);
    return bits;
}

value values_add(values *self, struct value_node node) {
    if (!node.known)
        node.known = values_evaluate(self, &node, &node.number);
    g_array_append_val(self, node);
    return self->len - 1;
}

static uint64_t times_in(const values *self, value sum, value term, unsigned depth) {
    const struct value_node *node = values_at(self, sum);
    const struct value_node *factor = values_at(self, node->b);
    if (sum == term || depth == 0)
        return sum == term;
    if (node->kind == VALUE_LOW || node->kind == VALUE_PAIR)
        return times_in(self, node->a, term, depth - 1);
    if (node->kind == VALUE_ADD)
        return times_in(self, node->a, term, depth - 1) + times_in(self, node->b, term, depth - 1);
    if ((node->kind == VALUE_MULTIPLY || node->kind == VALUE_SHIFT_LEFT) &&
        factor->kind == VALUE_LITERAL)
        return values_compute(node, times_in(self, node->a, term, depth - 1), factor->number, 0);
    return 0;
}

uint64_t values_times_in(const values *self, value sum, value term) {
    enum { DEPTH = 4 };
    return times_in(self, sum, term, DEPTH);
}

static value add_literal(values *self, uint64_t number) {
    uint8_t width = number <= 1 ? 1 : number <= UINT32_MAX ? 32 : 64;
    return values_add(self, (struct value_node){VALUE_LITERAL, width, 64, .number = number});
}

values *values_new(void) {
    values *self = g_array_new(false, false, sizeof(struct value_node));
    add_literal(self, 0);
    add_literal(self, 1);
    return self;
}

value values_literal(values *self, uint64_t number) {
    return number <= ONE ? (value)number : add_literal(self, number);
}

value values_leaf(values *self, enum value_kind kind, unsigned width) {
    return values_add(self, (struct value_node){.kind = kind, .width = width});
}

static bool is_literal(const values *self, value id) {
    return values_at(self, id)->kind == VALUE_LITERAL;
}

/* What follows from literals alone is one. */
static value fold(values *self, struct value_node node) {
    uint64_t number = 0;
    if (is_literal(self, node.a) && is_literal(self, node.b) && is_literal(self, node.c) &&
        values_evaluate(self, &node, &number))
        return values_literal(self, number);
    return values_add(self, node);
}

value values_low(values *self, value whole) {
    const struct value_node *node = values_at(self, whole);
    if (node->width < 64)
        return whole;
    if (node->kind == VALUE_PAIR || node->kind == VALUE_EXTEND || node->kind == VALUE_WIDEN)
        return node->a;
    return fold(self, (struct value_node){VALUE_LOW, 32, .a = whole});
}

value values_high(values *self, value whole) {
    const struct value_node *node = values_at(self, whole);
    if (node->width < 64 || node->kind == VALUE_WIDEN)
        return ZERO;
    if (node->kind == VALUE_PAIR)
        return node->b;
    return fold(self, (struct value_node){VALUE_HIGH, 32, .a = whole});
}

value values_pair(values *self, value low, value high) {
    const struct value_node *lower = values_at(self, low);
    const struct value_node *upper = values_at(self, high);
    if (upper->kind == VALUE_HIGH && lower->kind == VALUE_LOW && lower->a == upper->a)
        return upper->a;
    return fold(self, (struct value_node){VALUE_PAIR, 64, .a = low, .b = high});
}

value values_extend(values *self, value word, bool is_signed) {
    return fold(self, (struct value_node){is_signed ? VALUE_EXTEND : VALUE_WIDEN, 64, .a = word});
}

value values_not(values *self, value of, unsigned width) {
    return fold(self, (struct value_node){VALUE_NOT, width, .a = of});
}

value values_sum(values *self, value a, value b) {
    if (a == ZERO || b == ZERO)
        return a == ZERO ? b : a;
    return fold(self, (struct value_node){VALUE_ADD, 64, .a = a, .b = b});
}

value values_product(values *self, value a, value b) {
    if (a == ZERO || b == ZERO)
        return ZERO;
    if (a == ONE || b == ONE)
        return a == ONE ? b : a;
    return fold(self, (struct value_node){VALUE_MULTIPLY, 64, .a = a, .b = b});
}

static uint8_t wider(const values *self, value a, value b) {
    return MAX(values_at(self, a)->width, values_at(self, b)->width);
}

value values_select(values *self, value condition, value a, value b) {
    if (a == b || values_known(self, condition))
        return values_is(self, condition, 0) ? b : a;
    return values_add(
        self, (struct value_node){VALUE_SELECT, wider(self, a, b), .a = a, .b = b, .c = condition});
}

value values_either(values *self, value a, value b) {
    if (a == b)
        return a;
    struct value_node node = {VALUE_EITHER, wider(self, a, b), .a = a, .b = b};
    if (values_known(self, a) && values_is(self, b, values_at(self, a)->number)) {
        node.known = 64;
        node.number = values_at(self, a)->number;
    }
    return values_add(self, node);
}

value values_logic(values *self, unsigned width, uint8_t table, value a, value b, value c) {
    if (width == 1 && table == (TABLE_A & TABLE_B) && (a == ONE || b == ONE))
        return a == ONE ? b : a;
    if (width == 32 && (table == (uint8_t)~TABLE_A || table == (uint8_t)~TABLE_B))
        return values_not(self, table == (uint8_t)~TABLE_A ? a : b, width);
    return fold(self,
                (struct value_node){VALUE_LOGIC, width, .detail = table, .a = a, .b = b, .c = c});
}

value values_compare(values *self, unsigned orders, value a, value b) {
    return fold(self, (struct value_node){VALUE_COMPARE, 1, .detail = orders, .a = a, .b = b});
}
