/* Memory that is freed all at once, and plain values that live in it. */
#ifndef CURE_BASE_ARENA_H
#define CURE_BASE_ARENA_H

#include <stdbool.h>
#include <stdint.h>

#include <glib.h>

typedef GPtrArray arena;

/* The items are strings, or the structures that a comment names. A zeroed list is empty. */
struct list {
    const void **items;
    size_t count;
};

struct number {
    bool known;
    int64_t value;
};

struct triple {
    bool known;
    uint32_t axes[3];
};

#define arena_new() g_ptr_array_new_with_free_func(g_free)
#define arena_free(self) g_ptr_array_unref(self)

/* Takes over a block from g_malloc(), or NULL, and returns it. */
void *arena_adopt(arena *self, void *block);

/* Returns zeroed memory. */
#define arena_alloc(self, size) arena_adopt(self, g_malloc0(size))

/* Appends an item, which must live as long as the arena, to a list of that arena. */
void arena_append(arena *self, struct list *list, const void *item);

#endif
