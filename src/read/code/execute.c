#include "read/code/execute.h"

/* A result that is not computed. */
#define NONE UINT32_MAX

enum { MOST_WORDS = 4 };

/* One instruction as it runs. All its operands are read before anything is written. */
struct execution {
    const struct operand_reader *reader;
    const struct instruction *each;
    values *graph;
    value words[MOST_WORDS], predicates[PREDICATE_COUNT];
};

static value word(const struct execution *self, struct operand operand) {
    return operand_word(self->reader, operand);
}

static value predicate(const struct execution *self, struct operand operand) {
    return operand_predicate(self->reader, operand);
}

static value literal(const struct execution *self, uint64_t number) {
    return values_literal(self->graph, number);
}

/* Reads an operand as wide as the instruction is. */
static value whole(const struct execution *self, struct operand operand) {
    return self->each->is_wide ? operand_pair(self->reader, operand) : word(self, operand);
}

static void set_result(struct execution *self, value result) {
    self->words[0] = values_low(self->graph, result);
    if (self->each->writes[TO_RESULT].count > 1)
        self->words[1] = values_high(self->graph, result);
}

static value half(const struct execution *self, value of) {
    return self->each->high ? values_high(self->graph, of) : values_low(self->graph, of);
}

/* Negating a word can carry out of it, so the result is wider than `width`. */
static value term(const struct execution *self, value of, bool negated, unsigned width) {
    if (!negated)
        return of;
    value inverted = values_not(self->graph, of, width);
    return self->each->continues ? inverted : values_sum(self->graph, inverted, ONE);
}

static value plus_carries(const struct execution *self, value sum) {
    sum = values_sum(self->graph, sum, predicate(self, self->each->p));
    return values_sum(self->graph, sum, predicate(self, self->each->q));
}

/* The two predicates add up to what the sum carries out of its word. */
static void set_carries(struct execution *self, value sum) {
    for (unsigned i = 0; i < 2; i++)
        if (self->each->writes[TO_PREDICATE + i].count)
            self->predicates[i] = values_compare(self->graph, ORDER_GREATER | ORDER_EQUAL, sum,
                                                 literal(self, (i + UINT64_C(1)) << 32));
}

static value shifted(const struct execution *self, enum value_kind kind, value of, value count) {
    if (count == ZERO)
        return of;
    return values_add(self->graph,
                      (struct value_node){kind, 64, .detail = self->each->is_signed, of, count});
}

static void run_move(struct execution *self) {
    set_result(self, whole(self, self->each->b));
}

static void derive(struct execution *self, enum value_kind kind, value from) {
    set_result(self, values_add(self->graph, (struct value_node){kind, 32, .a = from}));
}

static void run_any_lane(struct execution *self) {
    derive(self, VALUE_ANY_LANE, word(self, self->each->a));
}

static void run_special(struct execution *self) {
    set_result(self, operand_special(self->reader, self->each->detail));
}

/* Returns `count` bits of a word, from bit `first` on, signed if the instruction is. */
static value extract(const struct execution *self, value from, unsigned first, unsigned count) {
    value top = shifted(self, VALUE_SHIFT_LEFT, from, literal(self, 64 - first - count));
    return values_low(self->graph,
                      shifted(self, VALUE_SHIFT_RIGHT, top, literal(self, 64 - count)));
}

static void run_extract(struct execution *self) {
    set_result(self, extract(self, word(self, self->each->a), 0, self->each->detail));
}

static void run_constant(struct execution *self) {
    const struct instruction *each = self->each;
    value index = word(self, each->a);
    struct operand at = each->b;
    at.number += (int32_t)values_at(self->graph, index)->number;
    if (!values_known(self->graph, index) || at.number < 0 || at.number % each->detail != 0)
        return;
    unsigned byte = at.number % 4;
    at.number -= byte;
    for (unsigned i = 0; i < each->writes[TO_RESULT].count; i++, at.number += 4)
        self->words[i] = word(self, at);
    if (each->detail < 4 && self->words[0] != NONE)
        self->words[0] = extract(self, self->words[0], 8 * byte, 8 * each->detail);
}

static void run_add(struct execution *self) {
    const struct instruction *each = self->each;
    const struct operand operands[] = {each->a, each->b, each->c};
    value sum = ZERO;
    for (unsigned i = 0; i < G_N_ELEMENTS(operands); i++) {
        value added = whole(self, operands[i]);
        added = term(self, added, operands[i].negated, each->is_wide ? 64 : 32);
        sum = values_sum(self->graph, sum, added);
    }
    sum = plus_carries(self, sum);
    set_result(self, sum);
    if (!each->is_wide)
        set_carries(self, sum);
}

/* For a signed word, the upper words of x and of 2x are the same, and the compiler writes 2x for
 * both. They differ once x is taken to be wider, so find out from the carry which one is meant. */
static value upper_of_doubled(const struct execution *self, value a) {
    value carry = predicate(self, self->each->p);
    const struct value_node *test = values_at(self->graph, carry);
    uint64_t times = test->kind == VALUE_COMPARE ? values_times_in(self->graph, test->a, a) : 0;
    if (times != 1 && times != 2)
        return extract(self, a, 31, 1);
    value extended = values_extend(self->graph, a, true);
    return half(self, shifted(self, VALUE_SHIFT_LEFT, extended, literal(self, times - 1)));
}

static value shifted_part(const struct execution *self) {
    const struct instruction *each = self->each;
    value a = word(self, each->a);
    if (each->is_signed && each->detail == 1)
        return upper_of_doubled(self, a);
    value source = each->is_signed ? values_extend(self->graph, a, true)
                                   : values_pair(self->graph, a, word(self, each->c));
    return half(self, shifted(self, VALUE_SHIFT_LEFT, source, literal(self, each->detail)));
}

static void run_shift_add(struct execution *self) {
    const struct instruction *each = self->each;
    value part = shifted_part(self);
    value first = term(self, part, each->a.negated, 32);
    value second = term(self, word(self, each->b), each->b.negated, 32);
    value sum = plus_carries(self, values_sum(self->graph, first, second));
    set_result(self, sum);
    set_carries(self, sum);
}

static void run_multiply(struct execution *self) {
    const struct instruction *each = self->each;
    value a = word(self, each->a);
    value product = values_product(self->graph, a, word(self, each->b));
    value added = term(self, word(self, each->c), each->c.negated, 32);
    set_result(self, plus_carries(self, values_sum(self->graph, product, added)));
}

static void run_multiply_long(struct execution *self) {
    const struct instruction *each = self->each;
    value a = values_extend(self->graph, word(self, each->a), each->is_signed);
    value b = values_extend(self->graph, word(self, each->b), each->is_signed);
    value added = term(self, operand_pair(self->reader, each->c), each->c.negated, 64);
    value sum =
        plus_carries(self, values_sum(self->graph, values_product(self->graph, a, b), added));
    set_result(self, each->high ? values_high(self->graph, sum) : sum);
    if (each->writes[TO_PREDICATE].count && !each->is_signed && !each->continues &&
        !each->c.negated)
        self->predicates[0] = values_compare(self->graph, ORDER_LESS, sum, added);
}

static void run_shift(struct execution *self) {
    const struct instruction *each = self->each;
    values *graph = self->graph;
    value count = word(self, each->b);
    value most = literal(self, each->detail - each->modular);
    count = each->modular
                ? values_logic(graph, 32, TABLE_A & TABLE_B, count, most, ZERO)
                : values_select(graph, values_compare(graph, ORDER_LESS, count, most), count, most);
    value upper = word(self, each->c);
    if (each->rightward && each->is_signed && each->high && values_is(graph, count, 31)) {
        set_result(self, values_high(graph, values_extend(graph, upper, true)));
        return;
    }
    value source = values_pair(graph, word(self, each->a), upper);
    enum value_kind kind = each->rightward ? VALUE_SHIFT_RIGHT : VALUE_SHIFT_LEFT;
    set_result(self, half(self, shifted(self, kind, source, count)));
}

static value combine(const struct execution *self, value test) {
    return values_logic(self->graph, 1, self->each->table, test, predicate(self, self->each->p),
                        ZERO);
}

static void run_logic(struct execution *self) {
    const struct instruction *each = self->each;
    value a = word(self, each->a);
    value b = word(self, each->b);
    value result = values_logic(self->graph, 32, each->detail, a, b, word(self, each->c));
    set_result(self, result);
    if (each->writes[TO_PREDICATE].count)
        self->predicates[0] =
            combine(self, values_compare(self->graph, ORDER_GREATER, result, ZERO));
}

static void run_permute(struct execution *self) {
    const struct instruction *each = self->each;
    value low = word(self, each->a);
    value bytes = values_pair(self->graph, low, word(self, each->c));
    set_result(self, values_add(self->graph, (struct value_node){VALUE_PERMUTE, 32, .a = bytes,
                                                                 word(self, each->b)}));
}

/* Each word is chosen by itself, as it is when a guard chooses. */
static void choose(struct execution *self, value condition, value a, value b) {
    values *graph = self->graph;
    self->words[0] = values_select(graph, condition, values_low(graph, a), values_low(graph, b));
    self->words[1] = values_select(graph, condition, values_high(graph, a), values_high(graph, b));
}

static void run_select(struct execution *self) {
    value a = whole(self, self->each->a);
    value b = whole(self, self->each->b);
    choose(self, predicate(self, self->each->p), a, b);
}

/* Signed numbers compare as unsigned ones do once half the range is added to each. */
static value compare(const struct execution *self, unsigned orders, value a, value b) {
    if (self->each->is_signed) {
        value bias = literal(self, UINT64_C(1) << (self->each->is_wide ? 63 : 31));
        a = values_sum(self->graph, a, bias);
        b = values_sum(self->graph, b, bias);
    }
    if (!self->each->is_wide) {
        a = values_low(self->graph, a);
        b = values_low(self->graph, b);
    }
    return values_compare(self->graph, orders, a, b);
}

static void run_limit(struct execution *self) {
    const struct instruction *each = self->each;
    value added = term(self, word(self, each->c), each->c.negated, 32);
    value a = values_sum(self->graph, whole(self, each->a), added);
    value b = whole(self, each->b);
    value less = compare(self, ORDER_LESS, a, b);
    value takes_b =
        values_logic(self->graph, 1, TABLE_A ^ TABLE_B, less, predicate(self, each->p), ZERO);
    choose(self, takes_b, b, a);
}

static void run_absolute(struct execution *self) {
    value b = word(self, self->each->b);
    value negative = values_compare(self->graph, ORDER_GREATER, b, literal(self, INT32_MAX));
    choose(self, negative, term(self, b, true, 32), b);
}

static void run_compare(struct execution *self) {
    const struct instruction *each = self->each;
    value a = whole(self, each->a);
    value b = whole(self, each->b);
    value test = compare(self, each->detail, a, b);
    if (each->continues) {
        value equal = values_compare(self->graph, ORDER_EQUAL, a, b);
        test = values_select(self->graph, equal, predicate(self, each->q), test);
    }
    self->predicates[0] = combine(self, test);
    if (each->writes[TO_SECOND_PREDICATE].count)
        self->predicates[1] = combine(self, values_not(self->graph, test, 1));
}

static void run_predicates(struct execution *self) {
    const struct instruction *each = self->each;
    value a = predicate(self, each->a);
    value b = predicate(self, each->b);
    value c = predicate(self, each->c);
    self->predicates[0] = values_logic(self->graph, 1, each->detail, a, b, c);
    self->predicates[1] = values_logic(self->graph, 1, each->table, a, b, c);
}

static value predicate_numbered(const struct execution *self, unsigned number) {
    return predicate(self,
                     (struct operand){.kind = OPERAND_REGISTER, .index = FIRST_PREDICATE + number});
}

static void run_pack(struct execution *self) {
    uint32_t mask = self->each->b.number;
    value packed = values_logic(self->graph, 32, TABLE_A & TABLE_B, word(self, self->each->a),
                                literal(self, ~mask), ZERO);
    for (unsigned i = 0; i < PREDICATE_COUNT; i++) {
        value bit = literal(self, mask & 1U << i);
        packed = values_sum(self->graph, packed,
                            values_product(self->graph, predicate_numbered(self, i), bit));
    }
    set_result(self, packed);
}

static void run_unpack(struct execution *self) {
    value packed = word(self, self->each->a);
    for (unsigned i = 0; i < PREDICATE_COUNT; i++)
        self->predicates[i] =
            self->each->b.number >> i & 1
                ? values_compare(self->graph, ORDER_GREATER, extract(self, packed, i, 1), ZERO)
                : self->reader->state->of[FIRST_PREDICATE + i];
}

static void run_to_float(struct execution *self) {
    derive(self, VALUE_FLOAT, word(self, self->each->b));
}

static void run_reciprocal(struct execution *self) {
    derive(self, VALUE_RECIPROCAL, word(self, self->each->b));
}

/* A division adds 32 to the exponent of the reciprocal, and takes 2 from its last place. */
static void run_to_integer(struct execution *self) {
    enum { SCALING = (32 << 23) - 2 };
    value scaled = word(self, self->each->b);
    const struct value_node *low = values_at(self->graph, scaled);
    const struct value_node *sum = values_at(self->graph, low->a);
    const struct value_node *reciprocal = values_at(self->graph, sum->a);
    const struct value_node *divisor = values_at(self->graph, reciprocal->a);
    if (low->kind == VALUE_LOW && sum->kind == VALUE_ADD &&
        values_is(self->graph, sum->b, SCALING) && reciprocal->kind == VALUE_RECIPROCAL &&
        divisor->kind == VALUE_FLOAT)
        derive(self, VALUE_INVERSE, divisor->a);
}

/* Local memory holds the compiler's copies of registers and parameters, not the user's data. */
static void run_memory(struct execution *self) {
    unsigned count = MIN(self->each->writes[TO_RESULT].count, MOST_WORDS);
    for (unsigned i = 0; i < count && self->each->memory.space != SPACE_LOCAL; i++)
        self->words[i] = values_leaf(self->graph, VALUE_LOADED, 32);
}

static void (*const runners[OP_EXIT + 1])(struct execution *) = {
    [OP_MOVE] = run_move,
    [OP_ANY_LANE] = run_any_lane,
    [OP_SPECIAL] = run_special,
    [OP_CONSTANT] = run_constant,
    [OP_ADD] = run_add,
    [OP_SHIFT_ADD] = run_shift_add,
    [OP_MULTIPLY] = run_multiply,
    [OP_MULTIPLY_LONG] = run_multiply_long,
    [OP_SHIFT] = run_shift,
    [OP_LOGIC] = run_logic,
    [OP_PERMUTE] = run_permute,
    [OP_SELECT] = run_select,
    [OP_LIMIT] = run_limit,
    [OP_ABSOLUTE] = run_absolute,
    [OP_COMPARE] = run_compare,
    [OP_PREDICATES] = run_predicates,
    [OP_EXTRACT] = run_extract,
    [OP_PACK] = run_pack,
    [OP_UNPACK] = run_unpack,
    [OP_TO_FLOAT] = run_to_float,
    [OP_RECIPROCAL] = run_reciprocal,
    [OP_TO_INTEGER] = run_to_integer,
    [OP_MEMORY] = run_memory,
};

void execute_forget(values *graph, struct thread_state *state, unsigned index) {
    state->of[index] = values_leaf(graph, VALUE_OPAQUE, index < FIRST_PREDICATE ? 32 : 1);
}

/* Under a lane's own guard, another lane may write a uniform register when this one does not. */
static bool others_may_write(const struct instruction *each, unsigned index) {
    return register_is_uniform(index) && each->guard.kind == OPERAND_REGISTER &&
           !register_is_uniform(each->guard.index);
}

static void assign(const struct execution *self, struct thread_state *state, unsigned index,
                   value result) {
    value before = state->of[index];
    execute_forget(self->graph, state, index);
    if (others_may_write(self->each, index))
        before = state->of[index];
    state->of[index] = values_select(self->graph, self->reader->guard,
                                     result == NONE ? state->of[index] : result, before);
}

static value result_for(const struct execution *self, unsigned write, unsigned offset) {
    if (write == TO_RESULT)
        return offset < MOST_WORDS ? self->words[offset] : NONE;
    return write == TO_SECOND_RESULT ? NONE : self->predicates[write - TO_PREDICATE + offset];
}

void execute_instruction(const struct operand_reader *reader, const struct instruction *each,
                         struct thread_state *state) {
    struct execution self = {.reader = reader, .each = each, .graph = reader->graph};
    for (unsigned i = 0; i < PREDICATE_COUNT; i++)
        self.words[i % MOST_WORDS] = self.predicates[i] = NONE;
    if (runners[each->operation] && !values_is(self.graph, reader->guard, 0))
        runners[each->operation](&self);
    for (unsigned i = 0; i < WRITE_COUNT; i++)
        for (unsigned j = 0; j < each->writes[i].count; j++)
            assign(&self, state, each->writes[i].first + j, result_for(&self, i, j));
}
