#include "read/code/routine.h"

#include <stdlib.h>

enum { MOST_INSTRUCTIONS = 1 << 17, COST_OF_DECODING = 16 };

static int compare_jumps(const void *left, const void *right) {
    const struct indirect_jump *a = left;
    const struct indirect_jump *b = right;
    return (a->from > b->from) - (a->from < b->from);
}

/* A jump out of the code makes its instruction one that we do not understand. */
static void add_target(routine *self, struct instruction *from, int64_t offset) {
    uint32_t index = (uint32_t)(offset / INSTRUCTION_SIZE);
    if (offset >= 0 && offset < (int64_t)self->count * INSTRUCTION_SIZE &&
        offset % INSTRUCTION_SIZE == 0)
        g_array_append_val(self->targets, index);
    else
        from->operation = from->operation == OP_CALL ? OP_CALL_FAR : OP_UNKNOWN;
}

static void list_targets(routine *self, GArray *jumps) {
    g_array_sort(jumps, compare_jumps);
    unsigned next = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        struct instruction *each = &self->instructions[i];
        int64_t offset = (int64_t)i * INSTRUCTION_SIZE;
        if (each->operation == OP_BRANCH || each->operation == OP_CALL)
            add_target(self, each, offset + INSTRUCTION_SIZE + each->distance);
        else if (each->operation == OP_EXIT)
            g_array_append_val(self->targets, self->count);
        for (; next < jumps->len; next++) {
            struct indirect_jump jump = g_array_index(jumps, struct indirect_jump, next);
            if (jump.from > offset)
                break;
            if (jump.from == offset && each->operation == OP_BRANCH_INDIRECT)
                add_target(self, each, jump.to);
        }
        self->first_target[i + 1] = self->targets->len;
    }
    self->first_target[self->count + 1] = self->targets->len;
}

routine *routine_decode(const struct routine_image *image, int64_t *budget) {
    size_t count = image->size / INSTRUCTION_SIZE;
    if (count == 0 || count > MOST_INSTRUCTIONS || *budget < 0)
        return NULL;
    routine *self = g_new(routine, 1);
    *self = (routine){
        .sm = image->sm,
        .parameters_at = image->parameters_at,
        .parameters_size = image->parameters_size,
        .count = count,
        .instructions = g_new(struct instruction, count),
        .first_target = g_new0(uint32_t, count + 2),
        .targets = g_array_sized_new(false, false, sizeof(uint32_t), 1),
        .effects = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .budget = budget,
    };
    for (size_t i = 0; i < count; i++)
        self->instructions[i] = instruction_decode(image->bytes + i * INSTRUCTION_SIZE, image->sm);
    g_autoptr(GArray) jumps = image->jumps
                                  ? g_array_copy(image->jumps)
                                  : g_array_new(false, false, sizeof(struct indirect_jump));
    list_targets(self, jumps);
    routine_spend(self, COST_OF_DECODING * ((int64_t)count + jumps->len));
    return self;
}

void routine_free(routine *self) {
    g_hash_table_unref(self->effects);
    g_array_unref(self->targets);
    g_free(self->first_target);
    g_free(self->instructions);
    g_free(self);
}

bool routine_spend(const routine *self, int64_t work) {
    *self->budget -= work;
    return *self->budget >= 0;
}

unsigned routine_targets(const routine *self, uint32_t index, const uint32_t **targets) {
    *targets = &g_array_index(self->targets, uint32_t, self->first_target[index]);
    return self->first_target[index + 1] - self->first_target[index];
}

static bool is_true(struct operand predicate) {
    return predicate.kind == OPERAND_NUMBER && predicate.number == 1;
}

bool routine_goes_on(const routine *self, uint32_t index) {
    if (index == self->count)
        return false;
    const struct instruction *each = &self->instructions[index];
    bool leaves = each->operation == OP_BRANCH || each->operation == OP_BRANCH_INDIRECT ||
                  each->operation == OP_RETURN || each->operation == OP_EXIT;
    return !(leaves && is_true(each->guard) && is_true(each->p));
}

bool routine_understands(const routine *self, uint32_t index) {
    const uint32_t *targets;
    enum operation operation = index < self->count ? self->instructions[index].operation : OP_EXIT;
    return operation != OP_UNKNOWN &&
           (operation != OP_BRANCH_INDIRECT || routine_targets(self, index, &targets) > 0);
}

bool routine_is_target(const routine *self, uint32_t index) {
    routine_spend(self, self->targets->len / 8);
    for (unsigned i = 0; i < self->targets->len; i++)
        if (g_array_index(self->targets, uint32_t, i) == index)
            return true;
    return false;
}

static void enlist(GArray *found, bool *seen, uint32_t index) {
    if (!seen[index])
        g_array_append_val(found, index);
    seen[index] = true;
}

/* Lists `from` and what can follow it without running `avoided`, and `from` again if it can follow
 * itself. Returns NULL if that is not known. */
static GArray *list_reachable(const routine *self, uint32_t from, uint32_t avoided) {
    if (!routine_spend(self, self->count / 8))
        return NULL;
    bool *seen = g_new0(bool, self->count + 1);
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(uint32_t));
    g_array_append_val(found, from);
    seen[self->count] = seen[avoided] = true;
    bool known = true;
    for (unsigned i = 0; i < found->len && known; i++) {
        uint32_t index = g_array_index(found, uint32_t, i);
        const uint32_t *targets;
        unsigned count = routine_targets(self, index, &targets);
        known = routine_understands(self, index) && routine_spend(self, 1 + count);
        for (unsigned j = 0; j < count; j++)
            enlist(found, seen, targets[j]);
        if (routine_goes_on(self, index))
            enlist(found, seen, index + 1);
    }
    g_free(seen);
    return known ? g_steal_pointer(&found) : NULL;
}

bool routine_loops(const routine *self, uint32_t index, uint32_t avoided) {
    g_autoptr(GArray) found = list_reachable(self, index, avoided);
    for (unsigned i = 1; found && i < found->len; i++)
        if (g_array_index(found, uint32_t, i) == index)
            return true;
    return !found;
}

/* The calling convention has a function keep these for its caller. R20 and R21 are not among them:
 * they hold where to return to. */
static bool is_saved(unsigned index) {
    return index == STACK_POINTER || index == 2 ||
           (index >= 16 && index < 32 && index != 20 && index != 21);
}

static void add_far_call(struct call_effect *effect) {
    for (unsigned i = 0; i < REGISTER_COUNT; i++)
        effect->changes[i] |= !is_saved(i);
}

static void add_instruction(struct call_effect *effect, const struct instruction *each) {
    effect->returns |= each->operation == OP_RETURN;
    if (each->operation == OP_CALL_FAR)
        add_far_call(effect);
    for (unsigned i = 0; i < WRITE_COUNT; i++)
        for (unsigned j = 0; j < each->writes[i].count; j++)
            effect->changes[each->writes[i].first + j] = true;
}

/* `callee` is the routine's count for a function that lies elsewhere. */
static struct call_effect *find_effect(const routine *self, uint32_t callee) {
    struct call_effect *effect = g_new0(struct call_effect, 1);
    if (callee == self->count) {
        effect->returns = true;
        add_far_call(effect);
        return effect;
    }
    g_autoptr(GArray) body = list_reachable(self, callee, self->count);
    for (unsigned i = 0; body && i < body->len; i++)
        add_instruction(effect, &self->instructions[g_array_index(body, uint32_t, i)]);
    for (unsigned i = 0; !body && i < REGISTER_COUNT; i++)
        effect->returns = effect->changes[i] = true;
    return effect;
}

const struct call_effect *routine_call_effect(const routine *self, uint32_t index) {
    const uint32_t *targets;
    uint32_t callee = routine_targets(self, index, &targets) ? targets[0] : self->count;
    struct call_effect *effect = g_hash_table_lookup(self->effects, GUINT_TO_POINTER(callee));
    if (!effect) {
        effect = find_effect(self, callee);
        g_hash_table_insert(self->effects, GUINT_TO_POINTER(callee), effect);
    }
    return effect;
}
