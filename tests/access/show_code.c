#include "access/show.h"

static const char *const operations[] = {
    [OP_UNKNOWN] = "unknown",
    [OP_OTHER] = "other",
    [OP_MOVE] = "move",
    [OP_ANY_LANE] = "any_lane",
    [OP_SPECIAL] = "special",
    [OP_CONSTANT] = "constant",
    [OP_ADD] = "add",
    [OP_SHIFT_ADD] = "shift_add",
    [OP_MULTIPLY] = "multiply",
    [OP_MULTIPLY_LONG] = "multiply_long",
    [OP_SHIFT] = "shift",
    [OP_LOGIC] = "logic",
    [OP_PERMUTE] = "permute",
    [OP_SELECT] = "select",
    [OP_LIMIT] = "limit",
    [OP_ABSOLUTE] = "absolute",
    [OP_COMPARE] = "compare",
    [OP_PREDICATES] = "predicates",
    [OP_EXTRACT] = "extract",
    [OP_PACK] = "pack",
    [OP_UNPACK] = "unpack",
    [OP_TO_FLOAT] = "to_float",
    [OP_RECIPROCAL] = "reciprocal",
    [OP_TO_INTEGER] = "to_integer",
    [OP_MEMORY] = "memory",
    [OP_BARRIER] = "barrier",
    [OP_BRANCH] = "branch",
    [OP_BRANCH_INDIRECT] = "branch_indirect",
    [OP_CALL] = "call",
    [OP_CALL_FAR] = "call_far",
    [OP_RETURN] = "return",
    [OP_EXIT] = "exit",
};

static json_t *show_register(unsigned index, bool negated) {
    const char *file = register_is_uniform(index) ? "U" : "";
    bool is_predicate = index >= FIRST_PREDICATE;
    return json_sprintf("%s%s%c%u", negated ? "-" : "", file, is_predicate ? 'P' : 'R',
                        index % (is_predicate ? 8 : 256));
}

static json_t *show_operand(struct operand operand) {
    switch (operand.kind) {
    case OPERAND_NUMBER:
        return json_integer(operand.number);
    case OPERAND_REGISTER:
        return show_register(operand.index, operand.negated);
    case OPERAND_CONSTANT:
        return json_sprintf("%sc%u:%" G_GINT64_FORMAT, operand.negated ? "-" : "", operand.index,
                            operand.number);
    default:
        return json_null();
    }
}

static json_t *show_writes(const struct instruction *decoded) {
    json_t *shown = json_array();
    for (unsigned i = 0; i < WRITE_COUNT; i++)
        for (unsigned j = 0; j < decoded->writes[i].count; j++)
            json_array_append_new(shown, show_register(decoded->writes[i].first + j, false));
    return shown;
}

static json_t *show_memory(const struct memory_operands *memory) {
    json_t *shown = show_access(memory->kind, memory->space, memory->size);
    json_object_update_new(shown, json_pack("{si si sb}", "scale", 1 << memory->scale, "offset",
                                            memory->offset, "wide_a", memory->wide_a));
    return shown;
}

json_t *show_instruction(const struct instruction *decoded) {
    json_t *shown = json_pack(
        "{ss so so so so so so so si si sb sb sb sb sb sb sI}", "operation",
        operations[decoded->operation], "guard", show_operand(decoded->guard), "writes",
        show_writes(decoded), "a", show_operand(decoded->a), "b", show_operand(decoded->b), "c",
        show_operand(decoded->c), "p", show_operand(decoded->p), "q", show_operand(decoded->q),
        "detail", decoded->detail, "table", decoded->table, "signed", decoded->is_signed, "wide",
        decoded->is_wide, "continues", decoded->continues, "high", decoded->high, "rightward",
        decoded->rightward, "modular", decoded->modular, "distance", (json_int_t)decoded->distance);
    if (decoded->operation == OP_MEMORY)
        json_object_update_new(shown, show_memory(&decoded->memory));
    return shown;
}
