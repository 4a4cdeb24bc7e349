#include "read/log/facts.h"

#include "read/log/stamp.h"

static void free_event(void *pointer) {
    struct log_event *event = pointer;
    g_clear_pointer(&event->values, g_hash_table_unref);
    rank_set_free(event->ranks);
    g_free(event->quote);
    g_free(event);
}

log_facts *log_facts_new(const char *name) {
    log_facts *facts = g_new0(log_facts, 1);
    facts->name = g_strdup(name);
    facts->rank = name ? stamp_rank_of_path(name) : NO_RANK;
    facts->events = g_ptr_array_new_with_free_func(free_event);
    return facts;
}

void log_facts_free(log_facts *facts) {
    g_ptr_array_unref(facts->events);
    g_free(facts->name);
    g_free(facts);
}

const char *log_event_text(const struct log_event *event, const char *name) {
    return event->values ? g_hash_table_lookup(event->values, name) : NULL;
}
