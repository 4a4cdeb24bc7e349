#include "read/code/operands.h"

#include <string.h>

/* Adds a word that is known if `number` is given. */
static value add_input(const struct operand_reader *self, enum value_kind kind, uint32_t detail,
                       const void *number) {
    uint32_t word = 0;
    if (number)
        memcpy(&word, number, sizeof word);
    return values_add(self->graph,
                      (struct value_node){kind, 32, number ? 64 : 0, detail, .number = word});
}

static value parameter_word(const struct operand_reader *self, uint32_t offset) {
    size_t size = 0;
    const char *bytes = self->inputs ? g_bytes_get_data(self->inputs->parameters, &size) : NULL;
    return add_input(self, VALUE_PARAMETER, offset,
                     (size_t)offset + 4 <= size ? bytes + offset : NULL);
}

/* The first bank holds the sizes of the block and of the grid, and further on the parameters. */
static value constant_word(const struct operand_reader *self, unsigned bank, int64_t offset) {
    const struct thread_inputs *inputs = self->inputs;
    uint64_t parameter = offset - self->code->parameters_at;
    uint64_t in_block = offset - (self->code->sm < 100 ? 0x0 : 0x360);
    uint64_t in_grid = offset - (self->code->sm < 100 ? 0xc : 0x370);
    if (bank != 0 || offset % 4 != 0)
        return values_leaf(self->graph, VALUE_OPAQUE, 32);
    if (parameter < self->code->parameters_size)
        return parameter_word(self, parameter);
    if (in_block < sizeof inputs->block_size)
        return add_input(self, VALUE_INDEX, 0, inputs ? &inputs->block_size[in_block / 4] : NULL);
    if (in_grid < sizeof inputs->grid_size)
        return add_input(self, VALUE_INDEX, 0, inputs ? &inputs->grid_size[in_grid / 4] : NULL);
    return values_leaf(self->graph, VALUE_OPAQUE, 32);
}

value operand_special(const struct operand_reader *self, unsigned number) {
    const struct thread_inputs *inputs = self->inputs;
    const uint32_t *known = NULL;
    if (inputs && number == SPECIAL_LANE)
        known = &inputs->lane;
    else if (inputs && number - SPECIAL_THREAD < 3)
        known = &inputs->thread[number - SPECIAL_THREAD];
    else if (inputs && number - SPECIAL_BLOCK < 3)
        known = &inputs->block[number - SPECIAL_BLOCK];
    return add_input(self, known ? VALUE_INDEX : VALUE_OPAQUE, 0, known);
}

/* Each use of a negated predicate makes a new value. */
static bool same_condition(const values *graph, value a, value b) {
    const struct value_node *first = values_at(graph, a);
    const struct value_node *second = values_at(graph, b);
    return a == b ||
           (first->kind == VALUE_NOT && second->kind == VALUE_NOT && first->a == second->a);
}

static value register_value(const struct operand_reader *self, unsigned index) {
    value held = self->state->of[index];
    const struct value_node *node = values_at(self->graph, held);
    bool same_guard =
        node->kind == VALUE_SELECT && same_condition(self->graph, node->c, self->guard);
    return same_guard ? node->a : held;
}

value operand_word(const struct operand_reader *self, struct operand operand) {
    switch (operand.kind) {
    case OPERAND_NUMBER:
        return values_literal(self->graph, (uint32_t)operand.number);
    case OPERAND_REGISTER:
        return register_value(self, operand.index);
    case OPERAND_CONSTANT:
        return constant_word(self, operand.index, operand.number);
    default:
        return values_leaf(self->graph, VALUE_OPAQUE, 32);
    }
}

value operand_pair(const struct operand_reader *self, struct operand operand) {
    if (operand.kind == OPERAND_NUMBER)
        return values_literal(self->graph, (uint64_t)operand.number);
    value low = operand_word(self, operand);
    if (operand.kind == OPERAND_REGISTER)
        operand.index++;
    else
        operand.number += 4;
    return values_pair(self->graph, low, operand_word(self, operand));
}

value operand_predicate(const struct operand_reader *self, struct operand operand) {
    if (operand.kind == OPERAND_UNKNOWN)
        return values_leaf(self->graph, VALUE_OPAQUE, 1);
    value held = operand_word(self, operand);
    return operand.negated ? values_not(self->graph, held, 1) : held;
}

value operand_condition(const struct operand_reader *self, const struct instruction *of) {
    return values_logic(self->graph, 1, TABLE_A & TABLE_B, self->guard,
                        operand_predicate(self, of->p), ZERO);
}

value operand_address(const struct operand_reader *self, const struct instruction *access) {
    values *graph = self->graph;
    const struct memory_operands *memory = &access->memory;
    value a = memory->wide_a ? operand_pair(self, access->a) : operand_word(self, access->a);
    value b = memory->wide_b ? operand_pair(self, access->b) : operand_word(self, access->b);
    value scaled = values_product(graph, a, values_literal(graph, 1U << memory->scale));
    value base = values_sum(graph, scaled, b);
    value sum = values_sum(graph, base, values_literal(graph, (uint64_t)(int64_t)memory->offset));
    return memory->wide_a || memory->wide_b ? sum : values_low(graph, sum);
}
