#include "base/arena.h"

#include <string.h>

void *arena_adopt(arena *self, void *block) {
    if (block)
        g_ptr_array_add(self, block);
    return block;
}

void arena_append(arena *self, struct list *list, const void *item) {
    /* The room is the count rounded up to a power of two, so a list need not store it. */
    bool full = (list->count & (list->count - 1)) == 0;
    if (full) {
        const void **larger = arena_alloc(self, MAX(2 * list->count, 1) * sizeof *larger);
        if (list->count > 0)
            memcpy(larger, list->items, list->count * sizeof *larger);
        list->items = larger;
    }
    list->items[list->count++] = item;
}
