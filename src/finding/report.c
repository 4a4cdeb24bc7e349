#include "finding/report.h"

#include <string.h>

const char *const severity_names[] = {"error", "warning", "note", NULL};

static const char *const kind_names[FINDING_OTHER] = {"status",  "fault",  "hang", "call",
                                                      "machine", "binary", "hint"};

enum finding_kind finding_kind_named(const char *name) {
    enum finding_kind kind = 0;
    while (kind < FINDING_OTHER && strcmp(name, kind_names[kind]) != 0)
        kind++;
    return kind;
}

report *report_new(void) {
    report *self = g_new0(report, 1);
    self->memory = arena_new();
    self->here = arena_adopt(self->memory, g_get_current_dir());
    return self;
}

void report_free(report *self) {
    arena_free(self->memory);
    g_free(self);
}

const char *report_copy(report *self, const char *string) {
    return arena_adopt(self->memory, g_strdup(string));
}

struct finding *report_add(report *self, enum finding_kind kind, enum severity severity,
                           const char *summary, ...) {
    struct finding *finding = report_alloc(self, sizeof *finding);
    finding->kind = kind;
    finding->kind_name = kind_names[kind];
    finding->severity = severity;

    va_list arguments;
    va_start(arguments, summary);
    finding->summary = arena_adopt(self->memory, g_strdup_vprintf(summary, arguments));
    va_end(arguments);

    report_append(self, &self->findings, finding);
    return finding;
}

void report_take(report *self, report *other) {
    for (size_t i = 0; i < other->findings.count; i++)
        report_append(self, &self->findings, other->findings.items[i]);
    g_ptr_array_extend_and_steal(self->memory, other->memory);
    g_free(other);
}

bool report_has(const report *self, enum severity severity) {
    for (size_t i = 0; i < self->findings.count; i++) {
        const struct finding *finding = self->findings.items[i];
        if (finding->severity == severity)
            return true;
    }
    return false;
}
