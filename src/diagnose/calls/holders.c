#include "diagnose/calls/holders.h"

#include "diagnose/stack.h"
#include "diagnose/words.h"

enum { MOST_LISTED = 4 };

/* What was made at one place. */
struct holder {
    const char *where;
    uint64_t bytes;
    unsigned count;
};

struct holders {
    report *findings;
    const record *facts;
    GHashTable *by_stack, *by_place;
};

holders *holders_new(report *findings, const record *facts) {
    holders *self = g_new(holders, 1);
    *self = (holders){findings, facts, g_hash_table_new(NULL, NULL),
                      g_hash_table_new(g_str_hash, g_str_equal)};
    return self;
}

void holders_free(holders *self) {
    g_hash_table_unref(self->by_stack);
    g_hash_table_unref(self->by_place);
    g_free(self);
}

static struct holder *find(holders *self, record_stack_id stack) {
    const struct launch *site = stack_describe(self->findings, self->facts, stack, NULL).launch;
    const char *where = words_place(self->findings, site->model ? site->model : &site->place);
    struct holder *holder = g_hash_table_lookup(self->by_place, where);
    if (!holder) {
        holder = report_alloc(self->findings, sizeof *holder);
        holder->where = where;
        g_hash_table_insert(self->by_place, (void *)where, holder);
    }
    g_hash_table_insert(self->by_stack, GUINT_TO_POINTER(stack), holder);
    return holder;
}

void holders_add(holders *self, record_stack_id stack, uint64_t bytes) {
    struct holder *holder = g_hash_table_lookup(self->by_stack, GUINT_TO_POINTER(stack));
    holder = holder ? holder : find(self, stack);
    holder->bytes += bytes;
    holder->count++;
}

static int by_most_bytes(const void *left, const void *right) {
    const struct holder *a = left;
    const struct holder *b = right;
    return a->bytes != b->bytes ? (a->bytes < b->bytes ? 1 : -1) : g_strcmp0(a->where, b->where);
}

void holders_describe(const holders *self, struct finding *finding, const char *what) {
    report *findings = self->findings;
    g_autoptr(GList) all = g_list_sort(g_hash_table_get_values(self->by_place), by_most_bytes);
    const GList *link = all;
    for (int listed = 0; link && listed < MOST_LISTED; link = link->next, listed++) {
        const struct holder *holder = link->data;
        report_say(findings, &finding->evidence, "%s in %s %s%s at %s",
                   words_size(findings, holder->bytes), words_count(findings, holder->count), what,
                   words_plural(holder->count), holder->where);
    }
}
