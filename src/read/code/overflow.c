#include "read/code/overflow.h"

#include "read/code/instruction.h"

static enum value_kind kind_of(const values *graph, value id) {
    return values_at(graph, id)->kind;
}

static bool is_computed(const values *graph, value word) {
    enum value_kind kind = kind_of(graph, word);
    return kind == VALUE_LOW || kind == VALUE_LOOP ||
           (kind == VALUE_LOGIC && (kind_of(graph, values_at(graph, word)->a) == VALUE_LOW ||
                                    kind_of(graph, values_at(graph, word)->b) == VALUE_LOW));
}

/* Tells whether the inputs of a value are terms of any address that it is a term of. */
static bool passes_terms(const values *graph, const struct value_node *node) {
    if (node->kind == VALUE_MULTIPLY)
        return kind_of(graph, node->a) == VALUE_LITERAL || kind_of(graph, node->b) == VALUE_LITERAL;
    return node->kind == VALUE_ADD || node->kind == VALUE_PAIR || node->kind == VALUE_LOW ||
           node->kind == VALUE_HIGH || node->kind == VALUE_SHIFT_LEFT;
}

bool overflow_is_possible(const values *graph, value address) {
    bool *is_term = g_new0(bool, address + 1);
    is_term[address] = true;
    bool possible = false;
    for (value id = address; id > ONE && !possible; id--) {
        const struct value_node *node = values_at(graph, id);
        if (!is_term[id])
            continue;
        possible = node->kind == VALUE_EXTEND && is_computed(graph, node->a);
        if (passes_terms(graph, node))
            is_term[node->a] = is_term[node->b] = true;
        else if (node->kind == VALUE_LOOP)
            is_term[node->a] = true;
    }
    g_free(is_term);
    return possible;
}

/* Two other readings of a known value. */
struct exact_value {
    int64_t integer; /* of its lower word, had no sum or product on the way been cut to 32 bits */
    uint64_t wide;   /* of it all, had each word that was widened been that integer */
};

static int64_t signed_word(uint64_t number) {
    return (int32_t)(uint32_t)number;
}

/* `x | y` is `x + y` when they share no bit, so what x lost is lost from the result too. */
static int64_t lost_through_logic(const values *graph, const struct value_node *node,
                                  const struct exact_value *exact) {
    static const uint8_t tables[] = {TABLE_A, TABLE_B, TABLE_C};
    const value inputs[] = {node->a, node->b, node->c};
    for (unsigned i = 0; i < 3; i++) {
        uint64_t given[3];
        for (unsigned j = 0; j < 3; j++)
            given[j] = j == i ? 0 : values_at(graph, inputs[j])->number;
        uint64_t own = values_at(graph, inputs[i])->number;
        int64_t lost = 0;
        if ((node->detail & tables[i]) == tables[i] &&
            (values_compute(node, given[0], given[1], given[2]) & own) == 0 &&
            !__builtin_sub_overflow(exact[inputs[i]].integer, signed_word(own), &lost) && lost)
            return lost;
    }
    return 0;
}

/* Returns false if the value is no such sum or product, or is too large even for 64 bits. */
static bool find_integer(const values *graph, const struct value_node *node,
                         const struct exact_value *exact, int64_t *integer) {
    int64_t a = exact[node->a].integer;
    int64_t b = exact[node->b].integer;
    switch (node->kind) {
    case VALUE_LOW:
    case VALUE_PAIR:
    case VALUE_EXTEND:
    case VALUE_WIDEN:
        *integer = a;
        return true;
    case VALUE_NOT:
        *integer = ~a;
        return node->width > 1;
    case VALUE_ADD:
        return !__builtin_add_overflow(a, b, integer);
    case VALUE_MULTIPLY:
        return !__builtin_mul_overflow(a, b, integer);
    case VALUE_SHIFT_LEFT:
        return b >= 0 && b < 32 && !__builtin_mul_overflow(a, INT64_C(1) << b, integer);
    case VALUE_LOGIC:
        return !__builtin_add_overflow(signed_word(node->number),
                                       lost_through_logic(graph, node, exact), integer);
    default:
        return false;
    }
}

static struct exact_value find_exact(const values *graph, const struct value_node *node,
                                     const struct exact_value *exact) {
    struct exact_value plain = {signed_word(node->number), node->number};
    if (node->kind == VALUE_SELECT && node->known == 64 && values_known(graph, node->c))
        return exact[values_is(graph, node->c, 0) ? node->b : node->a];
    if (node->kind <= VALUE_SELECT || !values_known(graph, node->a) ||
        !values_known(graph, node->b) || !values_known(graph, node->c))
        return plain;

    struct exact_value found = plain;
    if (!find_integer(graph, node, exact, &found.integer))
        found.integer = plain.integer;
    if (node->kind == VALUE_EXTEND && found.integer > INT32_MAX)
        found.wide = (uint64_t)found.integer;
    else if (node->kind >= VALUE_LOW && node->kind <= VALUE_SHIFT_LEFT &&
             node->kind != VALUE_EXTEND)
        found.wide = values_compute(node, exact[node->a].wide, exact[node->b].wide, 0);
    return found;
}

/* A word that is widened may be the lower half of a longer number, which loses nothing. It is the
 * whole offset only in `parameter + word * literal`, with perhaps a literal added. */
static uint64_t lost_from_unsigned(const values *graph, value address,
                                   const struct exact_value *exact) {
    const struct value_node *sum = values_at(graph, address);
    if (sum->kind == VALUE_ADD && kind_of(graph, sum->b) == VALUE_LITERAL)
        sum = values_at(graph, sum->a);
    const struct value_node *product = values_at(graph, sum->a);
    const struct value_node *pointer = values_at(graph, sum->b);
    if (sum->kind != VALUE_ADD || pointer->kind != VALUE_PAIR ||
        kind_of(graph, pointer->b) != VALUE_PARAMETER || product->kind != VALUE_MULTIPLY ||
        kind_of(graph, product->a) != VALUE_WIDEN || kind_of(graph, product->b) != VALUE_LITERAL ||
        exact[product->a].integer <= UINT32_MAX)
        return 0;
    return ((uint64_t)exact[product->a].integer >> 32 << 32) * values_at(graph, product->b)->number;
}

bool overflow_happened(const values *graph, value address, uint64_t *unwrapped) {
    struct exact_value *exact = g_new0(struct exact_value, address + 1);
    for (value id = 0; id <= address; id++)
        exact[id] = find_exact(graph, values_at(graph, id), exact);
    *unwrapped = exact[address].wide + lost_from_unsigned(graph, address, exact);
    g_free(exact);

    /* An offset loses a multiple of 2^32. Any other difference comes from a quotient. */
    uint64_t lost = *unwrapped - values_at(graph, address)->number;
    return lost != 0 && (uint32_t)lost == 0;
}
