/* A pass runs each instruction once, in an order where only loops jump back. It assumes that a loop
 * changes just the registers that earlier passes saw it change. Passes repeat until that is true.
 */
#include "read/code/paths.h"

#include "read/code/execute.h"
#include "read/code/order.h"

enum { COST_OF_STATE = 32, MOST_VALUES = 1 << 21, MOST_STATES = 1 << 13 };

struct loop_head {
    bool varies[STATE_SIZE];
    bool entered; /* in this pass, with this state */
    struct thread_state state;
};

struct path_point {
    uint32_t rank;                /* in the order */
    struct thread_state *arrived; /* by the paths that this pass has run so far */
    struct loop_head *loop;
};

struct path_pass {
    values *graph;
    struct path_search *search;
    const routine *code;
    GArray *order;
    struct path_point *points;
    unsigned states; /* how many exist */
    uint32_t rank;   /* of the instruction that runs */
    bool repeat, failed;
};

static struct thread_state *copy_state(struct path_pass *self, const struct thread_state *state) {
    self->failed |= !routine_spend(self->code, COST_OF_STATE) || ++self->states > MOST_STATES;
    struct thread_state *copy = g_new(struct thread_state, 1);
    *copy = *state;
    return copy;
}

static void free_state(struct path_pass *self, struct thread_state *state) {
    self->states -= state != NULL;
    g_free(state);
}

static void enter_loop(struct path_pass *self, struct loop_head *loop, struct thread_state *state) {
    for (unsigned i = 0; i < STATE_SIZE; i++) {
        struct value_node node = {VALUE_LOOP, i < FIRST_PREDICATE ? 32 : 1, .a = state->of[i],
                                  .b = self->graph->len};
        if (loop->varies[i])
            state->of[i] = values_add(self->graph, node);
    }
    routine_spend(self->code, COST_OF_STATE);
    loop->entered = true;
    loop->state = *state;
}

static void close_loop(struct path_pass *self, struct loop_head *loop,
                       const struct thread_state *state) {
    self->failed |= !loop->entered; /* it has a second way in */
    for (unsigned i = 0; i < STATE_SIZE && loop->entered; i++) {
        value head = loop->state.of[i];
        if (state->of[i] == head)
            continue;
        if (!loop->varies[i] || self->repeat) {
            loop->varies[i] = self->repeat = true;
            continue;
        }
        value other = values_at(self->graph, head)->b;
        value next = other == head ? state->of[i] : values_either(self->graph, other, state->of[i]);
        values_at(self->graph, head)->b = next;
    }
}

/* Takes the state over. */
static void arrive(struct path_pass *self, uint32_t index, struct thread_state *state) {
    struct path_point *point = &self->points[index];
    if (point->rank <= self->rank) {
        close_loop(self, point->loop, state);
    } else if (point->arrived) {
        for (unsigned i = 0; i < STATE_SIZE; i++)
            point->arrived->of[i] = values_either(self->graph, point->arrived->of[i], state->of[i]);
    } else {
        point->arrived = g_steal_pointer(&state);
    }
    free_state(self, state);
}

static void return_from_call(struct path_pass *self, uint32_t index, struct thread_state *state) {
    const struct call_effect *effect = routine_call_effect(self->code, index);
    if (!effect->returns)
        return;
    struct thread_state *after = copy_state(self, state);
    for (unsigned i = 0; i < REGISTER_COUNT; i++)
        if (effect->changes[i])
            execute_forget(self->graph, after, i);
    if (self->search->mark_in_callee)
        after->of[PASSED_MARK] = values_either(self->graph, after->of[PASSED_MARK], ONE);
    arrive(self, index + 1, after);
}

static void jump(struct path_pass *self, uint32_t index, struct thread_state *state) {
    enum operation operation = self->code->instructions[index].operation;
    const uint32_t *targets;
    unsigned count = routine_targets(self->code, index, &targets);
    for (unsigned i = 0; i < count && !self->failed; i++)
        arrive(self, targets[i], copy_state(self, state));
    if (operation == OP_CALL || operation == OP_CALL_FAR)
        return_from_call(self, index, state);
    self->search->returns |= operation == OP_RETURN;
    self->search->calls_far |= operation == OP_CALL_FAR;
}

/* Returns whether the thread can go straight on to the next instruction. */
static bool run(struct path_pass *self, uint32_t index, struct thread_state *state) {
    const struct path_search *search = self->search;
    const struct instruction *each = &self->code->instructions[index];
    if (each->awaits & search->busy)
        return false;
    struct operand_reader reader = {self->graph, self->code, search->inputs, state, ONE};
    reader.guard = operand_predicate(&reader, each->guard);
    if (index == search->mark)
        state->of[PASSED_MARK] = ONE;
    if (each->operation < OP_BRANCH) {
        execute_instruction(&reader, each, state);
        return true;
    }
    value taken = operand_condition(&reader, each);
    if (!values_is(self->graph, taken, 0))
        jump(self, index, state);
    return !values_is(self->graph, taken, 1);
}

static void visit(struct path_pass *self, uint32_t index) {
    struct path_point *point = &self->points[index];
    struct thread_state *state = g_steal_pointer(&point->arrived);
    if (point->loop)
        point->loop->entered = false;
    if (!state)
        return;
    if (point->loop)
        enter_loop(self, point->loop, state);
    for (unsigned i = 0; i < G_N_ELEMENTS(self->search->stops); i++)
        if (self->search->stops[i].index == index)
            self->search->stops[i] = (struct path_stop){index, true, *state};

    self->failed |= !routine_understands(self->code, index) || self->graph->len > MOST_VALUES;
    if (!self->failed && index < self->code->count && run(self, index, state))
        arrive(self, index + 1, g_steal_pointer(&state));
    free_state(self, state);
}

static void run_pass(struct path_pass *self, const struct thread_state *initial) {
    struct path_search *search = self->search;
    unsigned values_before = self->graph->len;
    search->stops[0].reached = search->stops[1].reached = false;
    self->repeat = false;
    self->points[search->start].arrived = copy_state(self, initial);
    for (self->rank = 0; self->rank < self->order->len; self->rank++)
        visit(self, g_array_index(self->order, uint32_t, self->rank));
    self->failed |= !routine_spend(self->code, self->order->len + self->graph->len - values_before);
    if (self->repeat)
        g_array_set_size(self->graph, values_before);
}

static void note_jump(struct path_pass *self, uint32_t from, uint32_t to) {
    struct path_point *point = &self->points[to];
    if (point->rank > self->points[from].rank || point->loop)
        return;
    self->failed |= ++self->states > MOST_STATES;
    point->loop = self->failed ? NULL : g_new0(struct loop_head, 1);
}

static void find_loops(struct path_pass *self) {
    for (uint32_t rank = 0; rank < self->order->len; rank++)
        self->points[g_array_index(self->order, uint32_t, rank)].rank = rank;
    for (uint32_t rank = 0; rank < self->order->len; rank++) {
        uint32_t index = g_array_index(self->order, uint32_t, rank);
        const uint32_t *targets;
        for (unsigned i = routine_targets(self->code, index, &targets); i-- > 0;)
            note_jump(self, index, targets[i]);
        if (routine_goes_on(self->code, index))
            note_jump(self, index, index + 1);
    }
}

bool paths_follow(values *graph, struct path_search *search) {
    const routine *code = search->code;
    if (!routine_spend(code, (int64_t)code->count + code->targets->len + STATE_SIZE))
        return false;
    struct thread_state unknown = {.of[PASSED_MARK] = ZERO};
    for (unsigned i = 0; i < REGISTER_COUNT && !search->initial; i++)
        execute_forget(graph, &unknown, i);

    g_autoptr(GArray) order = order_instructions(code, search->start);
    struct path_point *points = g_new0(struct path_point, code->count + 1);
    struct path_pass self = {graph, search, code, order, points, .repeat = true};
    find_loops(&self);
    while (self.repeat && !self.failed)
        run_pass(&self, search->initial ? search->initial : &unknown);
    for (uint32_t i = 0; i <= code->count; i++)
        g_free(points[i].loop);
    g_free(points);
    return !self.failed;
}
