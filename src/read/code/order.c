#include "read/code/order.h"

struct search_frame {
    uint32_t index;
    unsigned tried; /* of its successors */
};

/* The next instruction comes last, which keeps straight code together in the order. */
static bool next_successor(const routine *code, struct search_frame *frame, uint32_t *successor) {
    const uint32_t *targets;
    unsigned count = routine_targets(code, frame->index, &targets);
    unsigned turn = frame->tried++;
    *successor = turn < count ? targets[turn] : frame->index + 1;
    return turn < count || (turn == count && routine_goes_on(code, frame->index));
}

/* This is the reverse of the order in which a depth-first search leaves them. */
GArray *order_instructions(const routine *code, uint32_t start) {
    bool *seen = g_new0(bool, code->count + 1);
    struct search_frame *stack = g_new(struct search_frame, code->count + 1);
    GArray *order = g_array_sized_new(false, false, sizeof(uint32_t), code->count + 1);
    g_array_set_size(order, code->count + 1);
    uint32_t free_places = order->len;

    stack[0] = (struct search_frame){.index = start};
    seen[start] = true;
    for (uint32_t depth = 1, successor; depth > 0;) {
        if (!next_successor(code, &stack[depth - 1], &successor)) {
            g_array_index(order, uint32_t, --free_places) = stack[--depth].index;
        } else if (!seen[successor]) {
            seen[successor] = true;
            stack[depth++] = (struct search_frame){.index = successor};
        }
    }
    g_free(stack);
    g_free(seen);
    return g_array_remove_range(order, 0, free_places);
}
