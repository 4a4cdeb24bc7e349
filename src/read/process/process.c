#include "read/process/process.h"

#include <string.h>

#include "read/program/program.h"

char *process_file_name(const char *path, const char *suffix) {
    const char *dot = strrchr(path, '.');
    return g_strdup_printf("%.*s%s", (int)(dot ? (size_t)(dot - path) : strlen(path)), path,
                           suffix);
}

char *process_file_beside(const char *path, const char *suffix) {
    static const char *const suffixes[] = {RECORD_SUFFIX, DUMP_SUFFIX, REPORT_SUFFIX, NULL};
    const char *dot = strrchr(path, '.');
    g_autofree char *other =
        dot && g_strv_contains(suffixes, dot) ? process_file_name(path, suffix) : NULL;
    return other && g_file_test(other, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&other) : NULL;
}

void process_set_record(process_evidence *self, record *facts) {
    self->record = facts;
    self->failed = facts && facts->process.exit_status != 0;
}

void process_read_dump(process_evidence *self, const char *path) {
    self->dump_path = g_strdup(path);
    self->dump = dump_open(path, &self->dump_error);
}

bool process_read(process_evidence *self, const char *path, GError **error) {
    g_autofree char *record_path = process_file_beside(path, RECORD_SUFFIX);
    g_autofree char *dump_path = process_file_beside(path, DUMP_SUFFIX);
    if (record_path)
        process_set_record(self, record_open(record_path, error));
    if (dump_path)
        process_read_dump(self, dump_path);
    return self->record || !record_path;
}

void process_resolve(process_evidence *self) {
    g_autofree char *folder = g_path_get_dirname(self->dump_path ? self->dump_path : ".");
    if (self->dump)
        dump_quote(self->dump, folder);
    if (self->record) {
        record_resolve(self->record);
        program_read(self->record, self->dump);
    }
}

void process_drop_dump(process_evidence *self) {
    g_clear_pointer(&self->dump, dump_free);
    g_clear_pointer(&self->dump_path, g_free);
    g_clear_error(&self->dump_error);
}

void process_clear(process_evidence *self) {
    g_clear_pointer(&self->record, record_free);
    process_drop_dump(self);
}
