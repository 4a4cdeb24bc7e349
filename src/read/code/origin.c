/* Only the upper word of an address is followed back. A pointer's upper word is always a term of
 * it, whereas a 32-bit index reaches it only as a carry, a sign or a product. */
#include "read/code/origin.h"

#include <string.h>

/* One word of a value: twice its number, and one more for the upper. */
typedef uint32_t word_id;

/* How a word is made of others. */
struct word_parts {
    bool alternatives; /* it is one of them, and not their sum */
    unsigned count;
    word_id of[3];
};

static word_id word_of(value id, bool upper) {
    return 2 * id + upper;
}

static struct word_parts split(const values *graph, word_id word) {
    const struct value_node *node = values_at(graph, word / 2);
    bool upper = word % 2;
    word_id a = word_of(node->a, upper);
    word_id b = word_of(node->b, upper);
    if (upper && node->width < 64)
        return (struct word_parts){0};
    switch (node->kind) {
    case VALUE_EITHER:
    case VALUE_LOOP:
    case VALUE_SELECT:
        return (struct word_parts){true, 2, {a, b}};
    case VALUE_ADD:
    case VALUE_LOGIC: /* which aligns an address, or adds bits that do not overlap */
        return (struct word_parts){false, 3, {a, b, word_of(node->c, upper)}};
    case VALUE_ANY_LANE:
    case VALUE_LOW:
    case VALUE_EXTEND:
    case VALUE_WIDEN:
        return (struct word_parts){false, 1, {a}};
    case VALUE_HIGH:
        return (struct word_parts){false, 1, {word_of(node->a, true)}};
    case VALUE_PAIR:
        return (struct word_parts){false, 1, {word_of(upper ? node->b : node->a, false)}};
    default:
        return (struct word_parts){0};
    }
}

/* The words that make up one, with a flag for each word of the graph. */
struct word_set {
    const routine *code;
    const values *graph;
    GArray *words;
    bool *flags;
};

static void add_word(struct word_set *set, word_id word) {
    if (!set->flags[word])
        g_array_append_val(set->words, word);
    set->flags[word] = true;
}

static bool is_term(const values *graph, word_id word, word_id term) {
    const struct value_node *node = values_at(graph, word / 2);
    const struct value_node *wanted = values_at(graph, term / 2);
    return word == term || (word % 2 == 0 && node->kind == VALUE_PARAMETER &&
                            wanted->kind == VALUE_PARAMETER && node->detail == wanted->detail);
}

static bool parts_hold(const struct word_set *set, word_id word) {
    struct word_parts parts = split(set->graph, word);
    unsigned holding = 0;
    for (unsigned i = 0; i < parts.count; i++)
        holding += set->flags[parts.of[i]];
    return parts.alternatives ? holding == parts.count : holding > 0;
}

/* Tells whether `term` is a term of `sum` on every path. Both are in the set, whose flags are all
 * set before and after. Meanwhile a flag means that the word is not yet known to lack the term. */
static bool always_adds(struct word_set *set, word_id sum, word_id term) {
    bool changed = true;
    while (changed && routine_spend(set->code, set->words->len)) {
        changed = false;
        for (unsigned i = set->words->len; i-- > 0;) {
            word_id word = g_array_index(set->words, word_id, i);
            if (set->flags[word] && !is_term(set->graph, word, term) && !parts_hold(set, word)) {
                set->flags[word] = false;
                changed = true;
            }
        }
    }
    bool always = !changed && set->flags[sum];
    for (unsigned i = 0; i < set->words->len; i++)
        set->flags[g_array_index(set->words, word_id, i)] = true;
    return always;
}

/* With `all`, it leaves out the steps by which a loop advances a word: those are no pointers. */
static void collect(struct word_set *set, word_id root, struct word_set *all) {
    add_word(set, root);
    for (unsigned i = 0; i < set->words->len; i++) {
        word_id word = g_array_index(set->words, word_id, i);
        struct word_parts parts = split(set->graph, word);
        if (all && parts.count > 0 && values_at(set->graph, word / 2)->kind == VALUE_LOOP &&
            always_adds(all, parts.of[1], word))
            parts.count = 1;
        for (unsigned j = 0; j < parts.count; j++)
            add_word(set, parts.of[j]);
    }
}

static bool add_parameter(struct address_terms *terms, struct word_set *all, word_id word) {
    uint32_t offset = values_at(all->graph, word / 2)->detail - 4;
    for (unsigned i = 0; i < terms->count; i++)
        if (terms->parameters[i].offset == offset)
            return true;
    if (terms->count == ORIGIN_MOST_TERMS)
        return false;
    bool always = always_adds(all, g_array_index(all->words, word_id, 0), word);
    terms->parameters[terms->count++] = (struct parameter_term){offset, always};
    return true;
}

/* A variable's address can be a literal. Offsets and masks are within 2^40 of zero. */
static bool may_be_address(uint32_t upper_word) {
    return upper_word + 0x100 >= 0x200;
}

/* A pointer that is kept with a tag loses it by a shift to the right, by a cut to its lower bits,
 * or by a permutation. The compiler may shift its upper word right by shifting it left, into the
 * word above. */
static bool may_be_untagged(const values *graph, const struct value_node *node, bool upper) {
    enum { MOST_TAG_BITS = 17 };
    const struct value_node *count = values_at(graph, node->b);
    bool fixed = count->kind == VALUE_LITERAL;
    if (node->kind == VALUE_SHIFT_LEFT)
        return upper && fixed && count->number >= 32 - MOST_TAG_BITS;
    if (node->kind == VALUE_SHIFT_RIGHT && upper)
        return !fixed || count->number <= MOST_TAG_BITS;
    if (node->kind == VALUE_SHIFT_RIGHT)
        return fixed && count->number > 32 && count->number <= 32 + MOST_TAG_BITS;
    return node->kind == VALUE_PERMUTE;
}

static bool add_term(struct address_terms *terms, struct word_set *all, word_id word) {
    const struct value_node *node = values_at(all->graph, word / 2);
    if (word % 2 == 1 && node->width < 64)
        return true;
    if (node->kind == VALUE_PARAMETER && node->detail % 8 == 4)
        return add_parameter(terms, all, word);
    if (node->kind == VALUE_LITERAL)
        terms->other |= may_be_address(node->number >> 32 * (word % 2));
    terms->other |= may_be_untagged(all->graph, node, word % 2);
    terms->loaded |= node->kind == VALUE_LOADED;
    terms->other |=
        node->width > 1 && (node->kind == VALUE_OPAQUE || node->kind == VALUE_PARAMETER);
    return true;
}

bool origin_find_terms(const routine *code, const values *graph, value address,
                       struct address_terms *terms) {
    g_autoptr(GArray) every_word = g_array_new(false, false, sizeof(word_id));
    g_autoptr(GArray) without_steps = g_array_new(false, false, sizeof(word_id));
    bool *flags = g_new0(bool, 4 * (size_t)graph->len);
    struct word_set all = {code, graph, every_word, flags};
    struct word_set found = {code, graph, without_steps, flags + 2 * (size_t)graph->len};
    collect(&all, word_of(address, true), NULL);
    collect(&found, word_of(address, true), &all);

    *terms = (struct address_terms){0};
    bool fit = true;
    for (unsigned i = 0; i < found.words->len && fit; i++)
        fit = add_term(terms, &all, g_array_index(found.words, word_id, i));
    g_free(flags);
    return fit && routine_spend(code, all.words->len);
}

#define TEBIBYTE (UINT64_C(1) << 40)

static bool is_near(uint64_t a, uint64_t b) {
    return a - b + TEBIBYTE < 2 * TEBIBYTE;
}

/* The pointer must lie among the GPU's addresses, and every other parameter far below them. */
static const struct parameter_term *choose_by_value(const struct address_terms *terms,
                                                    GBytes *parameters, uint64_t gpu_address) {
    const struct parameter_term *chosen = NULL;
    size_t size;
    const char *bytes = g_bytes_get_data(parameters, &size);
    for (unsigned i = 0; i < terms->count; i++) {
        uint64_t number;
        if (terms->parameters[i].offset + sizeof number > size)
            return NULL;
        memcpy(&number, bytes + terms->parameters[i].offset, sizeof number);
        if (is_near(number, 0))
            continue;
        if (chosen || !is_near(number, gpu_address))
            return NULL;
        chosen = &terms->parameters[i];
    }
    return chosen;
}

const struct parameter_term *origin_choose(const struct address_terms *terms, GBytes *parameters,
                                           uint64_t gpu_address) {
    const struct parameter_term *chosen = NULL;
    if (terms->count == 1 && !terms->loaded && !terms->other)
        chosen = &terms->parameters[0];
    else if (parameters)
        chosen = choose_by_value(terms, parameters, gpu_address);
    return chosen && chosen->always ? chosen : NULL;
}
