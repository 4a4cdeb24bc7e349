#include "read/dump/barrier.h"

enum { BARRIER_COUNT = 16 };

struct place_after {
    uint64_t pc;
    bool is_barrier; /* the instruction before is one, and a warp stays here for no other reason */
    struct operand guard, number;
};

barriers *barriers_new(void) {
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
}

/* In a loop that can miss the barrier, a warp that stands after it may just be running. */
static struct place_after examine(modules *loaded, uint64_t pc) {
    struct code_place place;
    if (!modules_find_place(loaded, pc - INSTRUCTION_SIZE, &place))
        return (struct place_after){.pc = pc};
    const routine *code = place.site.code;
    uint32_t index = place.site.index;
    const struct instruction *before = &code->instructions[index];
    bool is_barrier = before->operation == OP_BARRIER && !(routine_is_target(code, index + 1) &&
                                                           routine_loops(code, index + 1, index));
    return (struct place_after){pc, is_barrier, before->guard, before->b};
}

/* Returns -1 for a register that the dump lacks. */
static int64_t read_operand(const struct stopped_thread *thread, struct operand operand) {
    if (operand.kind == OPERAND_NUMBER)
        return operand.number;
    if (!thread->has[operand.index])
        return -1;
    uint32_t held = thread->registers[operand.index];
    return operand.negated ? !held : held;
}

bool barriers_hold(barriers *self, modules *loaded, const struct warp_place *warp, size_t lane_row,
                   uint64_t pc, int *number) {
    struct place_after *place = g_hash_table_lookup(self, &pc);
    if (!place) {
        place = g_new(struct place_after, 1);
        *place = examine(loaded, pc);
        g_hash_table_add(self, place);
    }
    if (!place->is_barrier)
        return false;

    struct stopped_thread thread = {0};
    warp_read_registers(warp, lane_row, &thread);
    if (read_operand(&thread, place->guard) != 1)
        return false;
    int64_t given = read_operand(&thread, place->number);
    *number = given < BARRIER_COUNT ? (int)given : -1;
    return true;
}
