#include "explain/logs.h"

#include "diagnose/log/log.h"
#include "print/text.h"
#include "read/log/log.h"

struct log_set {
    GPtrArray *logs; /* of log_facts */
    cure_library only;
    FILE *live;
    GHashTable *printed; /* the headings of what has gone to `live` */
    int64_t appearances; /* of events in the log that is being read, when it was last diagnosed */
};

log_set *log_set_new(cure_library only, FILE *live) {
    log_set *self = g_new0(log_set, 1);
    self->logs = g_ptr_array_new_with_free_func((GDestroyNotify)log_facts_free);
    self->only = only;
    self->live = live;
    self->printed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return self;
}

void log_set_free(log_set *self) {
    g_ptr_array_unref(self->logs);
    g_hash_table_unref(self->printed);
    g_free(self);
}

/* An assertion is printed when it is read, and not again when its status comes. */
static char *heading_of(const struct finding *finding) {
    return g_strconcat(finding->id ? finding->id : finding->name, " ", finding->summary, NULL);
}

static report *diagnose_unprinted(const log_set *self) {
    report *findings = report_new();
    diagnose_logs(findings, (log_facts **)self->logs->pdata, self->logs->len, self->only);
    struct list all = findings->findings;
    findings->findings = (struct list){0};
    for (size_t i = 0; i < all.count; i++) {
        g_autofree char *heading = heading_of(all.items[i]);
        if (!g_hash_table_contains(self->printed, heading))
            report_append(findings, &findings->findings, all.items[i]);
    }
    return findings;
}

static int64_t count_appearances(const log_facts *facts) {
    int64_t count = 0;
    for (guint i = 0; i < facts->events->len; i++)
        count += ((const struct log_event *)facts->events->pdata[i])->count;
    return count;
}

static void print_new(const log_facts *facts, void *data) {
    log_set *self = data;
    if (count_appearances(facts) == self->appearances)
        return;
    self->appearances = count_appearances(facts);
    g_autoptr(report) findings = diagnose_unprinted(self);
    if (findings->findings.count == 0)
        return;
    report_print_text(findings, self->live);
    fputc('\n', self->live);
    fflush(self->live);
    for (size_t i = 0; i < findings->findings.count; i++)
        g_hash_table_add(self->printed, heading_of(report_finding(findings, i)));
}

bool log_set_read(log_set *self, input *file, const char *name, GError **error) {
    log_facts *facts = log_facts_new(name);
    g_ptr_array_add(self->logs, facts);
    self->appearances = 0;
    const struct log_listener listener = {print_new, self};
    return log_read(file, facts, self->live ? &listener : NULL, error);
}

bool log_set_diagnose(log_set *self, report *findings) {
    report *rest = diagnose_unprinted(self);
    bool found = rest->findings.count > 0 || g_hash_table_size(self->printed) > 0;
    report_take(findings, rest);
    return found;
}
