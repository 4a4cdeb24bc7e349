/* The mapped file. All but store_open() and store_close() need the lock.
 *
 * The process can be killed between any two instructions, so an item is written first, and counted
 * only then. */
#ifndef CURE_RECORDER_CORE_STORE_H
#define CURE_RECORDER_CORE_STORE_H

#include "recorder/core/map.h"
#include "recorder/core/state.h"

/* Maps FOLDER/HOST.PID.record as recorder.file. Where it cannot, it says so and maps plain memory.
 * Returns false if even that fails. */
bool store_open(const char *folder);
void store_close(void);

/* Tells whether a table has room for `count` items in all, taking disk space if need be. If the
 * disk is full, the table's capacity becomes what it has. */
bool store_reserve(struct layout_table *table, void *items, size_t item_size, uint64_t count);

/* Returns the next slot of a table. A full table is a ring, which gives its oldest, or else gives
 * NULL. */
static inline void *store_next(struct layout_table *table, void *items, size_t item_size,
                               bool ring) {
    uint64_t count = atomic_load_explicit(&table->count, memory_order_relaxed);
    if (count >= table->backed && table->backed < table->capacity)
        store_reserve(table, items, item_size, count + 1);
    if (count >= table->capacity && !ring)
        return NULL;
    return (char *)items + layout_slot(table, count) * item_size;
}

static inline void store_commit(struct layout_table *table, size_t count) {
    count += atomic_load_explicit(&table->count, memory_order_relaxed);
    atomic_store_explicit(&table->count, count, memory_order_release);
}

/* Starts to fetch what a ring will overwrite next, which has long since left the caches. */
static inline void store_prefetch(const struct layout_table *table, const void *items,
                                  size_t item_size, size_t bytes) {
    enum { CACHE_LINE = 64 };
    uint64_t count = atomic_load_explicit(&table->count, memory_order_relaxed);
    uintptr_t next = (uintptr_t)items + layout_slot(table, count) * item_size;
    for (size_t at = 0; at < bytes + CACHE_LINE; at += CACHE_LINE)
        __builtin_prefetch((const void *)(next + at), 1);
}

#define STORE_TABLE(name)                                                                          \
    &recorder.file->header.name, recorder.file->name, sizeof *recorder.file->name
#define STORE_NEXT(name) store_next(STORE_TABLE(name), true)
#define STORE_NEXT_UNLESS_FULL(name) store_next(STORE_TABLE(name), false)
#define STORE_COMMIT(name) store_commit(&recorder.file->header.name, 1)

/* Takes the next `size` bytes of a ring, in one piece, and stores their position. */
uint8_t *store_take_bytes(struct layout_table *table, uint8_t *ring, size_t size,
                          uint64_t *position);

/* Return the one copy of these bytes in the table of text, or 0 if it is full. */
layout_text store_bytes(const void *bytes, size_t size);
layout_text store_string(const char *string);

#endif
