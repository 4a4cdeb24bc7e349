#include "read/code/solve.h"

struct solver {
    values *graph;
    bool progress, contradiction;
};

static uint64_t low_bits(uint64_t number, unsigned bits) {
    return bits < 64 ? number & ((UINT64_C(1) << bits) - 1) : number;
}

/* Notes the low bits of a value. */
static void learn(struct solver *self, value id, uint64_t number, unsigned bits) {
    struct value_node *node = values_at(self->graph, id);
    if (bits == 0)
        return;
    number = low_bits(number, bits);
    if (low_bits(number ^ node->number, MIN(bits, node->known)) != 0 ||
        low_bits(number, node->width) != number) {
        self->contradiction = true;
    } else if (bits > node->known) {
        node->number = number;
        node->known = node->width < 64 ? 64 : bits;
        self->progress = true;
    }
}

static void undo_sum(struct solver *self, const struct value_node *sum, value term, value other) {
    const struct value_node *given = values_at(self->graph, other);
    learn(self, term, sum->number - given->number, MIN(sum->known, given->known));
}

/* A word times a small number does not overflow 64 bits, so dividing undoes it. */
static void undo_product(struct solver *self, const struct value_node *product, value factor,
                         value other) {
    enum value_kind kind = values_at(self->graph, factor)->kind;
    const struct value_node *given = values_at(self->graph, other);
    if ((kind == VALUE_EXTEND || kind == VALUE_WIDEN) && product->known == 64 &&
        given->known == 64 && given->number > 0 && given->number <= INT32_MAX)
        learn(self, factor, (uint64_t)((int64_t)product->number / (int64_t)given->number), 64);
}

static void undo(struct solver *self, const struct value_node *node) {
    const struct value_node *a = values_at(self->graph, node->a);
    switch (node->kind) {
    case VALUE_SELECT:
        if (values_known(self->graph, node->c))
            learn(self, values_is(self->graph, node->c, 0) ? node->b : node->a, node->number,
                  node->known);
        break;
    case VALUE_LOW:
    case VALUE_EXTEND:
    case VALUE_WIDEN:
        learn(self, node->a, node->number, 32);
        break;
    case VALUE_HIGH:
        learn(self, node->a, node->number << 32 | low_bits(a->number, 32), a->known ? 64 : 0);
        break;
    case VALUE_PAIR:
        learn(self, node->a, node->number, 32);
        learn(self, node->b, node->number >> 32, node->known - 32);
        break;
    case VALUE_NOT:
        learn(self, node->a, low_bits(~node->number, node->width), node->known);
        break;
    case VALUE_ADD:
        undo_sum(self, node, node->a, node->b);
        undo_sum(self, node, node->b, node->a);
        break;
    case VALUE_MULTIPLY:
        undo_product(self, node, node->a, node->b);
        undo_product(self, node, node->b, node->a);
        break;
    default:
        break;
    }
}

bool solve_given(values *graph, value id, uint64_t number) {
    struct solver self = {.graph = graph};
    learn(&self, id, number, 64);
    return !self.contradiction;
}

bool solve_rest(values *graph) {
    struct solver self = {.graph = graph, .progress = true};
    for (unsigned sweep = 0; sweep < SOLVE_SWEEPS && self.progress; sweep++) {
        self.progress = false;
        for (value id = graph->len; id-- > 0;)
            if (values_at(graph, id)->known)
                undo(&self, values_at(graph, id));
        for (value id = 0; id < graph->len; id++) {
            uint64_t number = 0;
            unsigned bits = values_evaluate(graph, values_at(graph, id), &number);
            learn(&self, id, number, bits);
        }
    }
    return !self.contradiction;
}

/* The estimate is low by about 2 in 2^24. */
static unsigned estimate_inverse(const values *graph, value divisor, uint64_t *number) {
    if (!values_known(graph, divisor) || values_is(graph, divisor, 0))
        return 0;
    *number = ((UINT64_C(1) << 32) - 512) / values_at(graph, divisor)->number;
    return 64;
}

/* Our steps replace any that the registers gave, since the two must not be mixed. */
void solve_divisions(values *graph) {
    bool *replaced = g_new0(bool, graph->len);
    for (value id = 0; id < graph->len; id++) {
        struct value_node *node = values_at(graph, id);
        uint64_t number = 0;
        unsigned bits = 0;
        if (node->kind == VALUE_INVERSE && !node->known)
            bits = estimate_inverse(graph, node->a, &number);
        else if (replaced[node->a] || replaced[node->b] || replaced[node->c])
            bits = values_evaluate(graph, node, &number);
        if (bits > 0 && bits >= node->known) {
            node->known = bits;
            node->number = number;
            replaced[id] = true;
        }
    }
    g_free(replaced);
}
