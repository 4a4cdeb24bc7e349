#include "diagnose/calls/memory.h"

#include "diagnose/stack.h"
#include "diagnose/words.h"

enum { MOST_HOLDERS = 4 };

/* The allocations made at one place. */
struct holder {
    const char *where;
    uint64_t bytes;
    unsigned count;
};

static bool was_held(const struct record_allocation *allocation,
                     const struct record_failure *failure) {
    return (allocation->kind == MEMORY_DEVICE || allocation->kind == MEMORY_POOL ||
            allocation->kind == MEMORY_MAPPED) &&
           (allocation->device == failure->device || allocation->device < 0) &&
           allocation->allocated.time <= failure->time &&
           (allocation->live || allocation->freed.time > failure->time);
}

static int by_most_bytes(const void *left, const void *right) {
    const struct holder *a = left;
    const struct holder *b = right;
    return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

/* Returns the holders, the largest first. */
static GList *find_holders(report *findings, const record *facts,
                           const struct record_failure *failure) {
    g_autoptr(GHashTable) by_stack = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_place = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < facts->allocations->len; i++) {
        const struct record_allocation *allocation =
            &g_array_index(facts->allocations, struct record_allocation, i);
        if (!was_held(allocation, failure))
            continue;

        void *stack = GUINT_TO_POINTER(allocation->allocated.stack);
        struct holder *holder = g_hash_table_lookup(by_stack, stack);
        if (!holder) {
            const char *where = stack_where(findings, facts, allocation->allocated.stack);
            holder = g_hash_table_lookup(by_place, where);
            if (!holder)
                holder = report_alloc(findings, sizeof *holder);
            holder->where = where;
            g_hash_table_insert(by_place, (void *)where, holder);
            g_hash_table_insert(by_stack, stack, holder);
        }
        holder->bytes += allocation->size;
        holder->count++;
    }
    return g_list_sort(g_hash_table_get_values(by_place), by_most_bytes);
}

void diagnose_memory(report *findings, struct finding *finding, const record *facts,
                     const struct record_failure *failure) {
    report_say(findings, &finding->evidence, "it asked for %s, when %s of %s were free",
               words_size(findings, failure->requested), words_size(findings, failure->free),
               words_size(findings, failure->total));

    g_autoptr(GList) holders = find_holders(findings, facts, failure);
    uint64_t ours = 0;
    for (const GList *link = holders; link; link = link->next)
        ours += ((const struct holder *)link->data)->bytes;
    uint64_t used = failure->total - MIN(failure->free, failure->total);
    uint64_t theirs = used - MIN(ours, used);
    report_say(findings, &finding->evidence,
               "this process had allocated %s; other processes and the driver held %s",
               words_size(findings, ours), words_size(findings, theirs));

    const GList *link = holders;
    for (int shown = 0; link && shown < MOST_HOLDERS; link = link->next, shown++) {
        const struct holder *holder = link->data;
        report_say(findings, &finding->evidence, "%s in %u allocation%s at %s",
                   words_size(findings, holder->bytes), holder->count, words_plural(holder->count),
                   holder->where);
    }

    report_append(findings, &finding->fixes,
                  failure->requested > failure->total
                      ? "the request exceeds the whole GPU: check how its size is computed"
                  : theirs > ours ? "see with nvidia-smi what else uses this GPU, or choose another"
                                  : "free what is no longer needed, or work in smaller batches");
}
