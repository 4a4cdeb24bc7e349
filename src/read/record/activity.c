/* What a process is doing, in the file that the recorder maps: its waits, test and collectives. */
#include <string.h>

#include "read/record/store.h"

/* Of each communicator's collectives, and of each peer's, this many that have ended are read. */
enum { ENDED_KEPT = 8 };

bool record_function_waits_for_work(const char *function) {
    return function && (strstr(function, "Synchronize") || strstr(function, "Memcpy") ||
                        strstr(function, "MemFree"));
}

void mapped_read_waits(record *self) {
    const struct layout *file = self->mapped->file;
    for (uint32_t i = 0; i < layout_used(&file->header.threads); i++) {
        const struct layout_thread *thread = &file->threads[i];
        if (thread->since == 0 || !record_function_name(thread->function))
            continue;
        struct record_wait wait = {thread->id, record_function_name(thread->function),
                                   mapped_stack(self, thread->stack), thread->since};
        g_array_append_val(self->waits, wait);
    }
}

const char *mapped_test_of(record *self, uint64_t launch) {
    struct layout *file = self->mapped->file;
    const struct layout_table *table = &file->header.tests;
    for (uint32_t age = 1; age <= layout_used(table); age++) {
        struct layout_test *test = &file->tests[layout_slot(table, table->count - age)];
        if (test->after_launch >= launch)
            continue;
        test->name[sizeof test->name - 1] = '\0';
        if (g_str_has_suffix(test->name, " (call)"))
            test->name[strlen(test->name) - strlen(" (call)")] = '\0';
        return *test->name ? test->name : NULL;
    }
    return NULL;
}

/* Counts one that has ended, and tells whether it is among the last of its kind. */
static bool is_recent(GHashTable *counts, const struct layout_collective *raw) {
    bool has_peer = collective_is_between_two(raw->operation);
    char *key = g_strdup_printf("%" G_GUINT64_FORMAT " %d %d %u", raw->communicator, raw->rank,
                                has_peer ? raw->peer : 0, has_peer ? raw->operation : 0);
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + 1;
    g_hash_table_insert(counts, key, GUINT_TO_POINTER(count));
    return count <= ENDED_KEPT;
}

static void read_collectives(record *self, struct layout *file) {
    const struct layout_table *table = &file->header.collectives;
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t age = 0; age < layout_used(table); age++) {
        const struct layout_collective *raw = layout_find_collective(file, table->count - age);
        bool ended = raw && layout_collective_ended(file, raw);
        if (!raw || raw->operation >= COLLECTIVE_COUNT || (ended && !is_recent(counts, raw)))
            continue;
        struct record_collective collective = {.operation = raw->operation,
                                               .ended = ended,
                                               .abandoned = raw->outcome == OUTCOME_ABANDONED,
                                               .stack = mapped_stack(self, raw->stack),
                                               COLLECTIVE_FIELDS(COPY)};
        g_array_prepend_val(self->collectives, collective);
    }
    self->collectives_lost = table->count > table->capacity;
}

void mapped_read_activity(record *self) {
    struct layout *file = self->mapped->file;
    for (uint32_t i = 0; i < layout_used(&file->header.communicators); i++) {
        const struct layout_communicator *raw = &file->communicators[i];
        struct record_communicator communicator = {COMMUNICATOR_FIELDS(COPY)};
        g_array_append_val(self->communicators, communicator);
    }
    read_collectives(self, file);
    self->process.still_since = file->header.sample.since;
    if (self->process.still_since)
        self->process.stack = mapped_stack(self, MAPPED_SAMPLE);
}
