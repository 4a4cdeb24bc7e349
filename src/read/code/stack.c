#include "read/code/stack.h"

static bool is_register(struct operand operand, unsigned index) {
    return operand.kind == OPERAND_REGISTER && operand.index == index;
}

/* Returns how far the function has first lowered the stack pointer, or 0. */
static int64_t frame_size(const struct access_site *site) {
    routine_spend(site->code, site->index / 8);
    for (uint32_t i = site->function_start; i < site->index; i++) {
        const struct instruction *each = &site->code->instructions[i];
        if (each->operation == OP_ADD && each->writes[TO_RESULT].first == STACK_POINTER &&
            is_register(each->a, STACK_POINTER) && each->b.kind == OPERAND_NUMBER)
            return -each->b.number;
    }
    return 0;
}

bool stack_is_frame_store(const struct access_site *site) {
    const struct instruction *each = &site->code->instructions[site->index];
    return each->memory.kind == ACCESS_STORE && each->memory.space == SPACE_LOCAL &&
           is_register(each->a, STACK_POINTER) && each->b.kind == OPERAND_NUMBER &&
           each->memory.offset >= 0 && each->memory.offset < frame_size(site);
}
