#include "explain/files.h"

#include <string.h>

#include "base/unpack.h"
#include "diagnose/job/process.h"
#include "diagnose/log/query.h"
#include "finding/json.h"
#include "print/terminal.h"
#include "read/kind.h"

static void name_findings(report *findings, size_t first, const char *name) {
    for (size_t i = first; i < findings->findings.count; i++)
        report_finding(findings, i)->input = report_copy(findings, name);
}

static bool explain_dump(report *findings, input *file, const char *path, GError **error) {
    g_autoptr(GBytes) bytes = input_contents(file, SIZE_MAX, error);
    g_auto(process_evidence)
        evidence = {.dump = bytes ? dump_read(bytes, error) : NULL, .dump_path = g_strdup(path)};
    process_resolve(&evidence);
    diagnose_evidence(findings, &evidence);
    return evidence.dump != NULL;
}

static bool explain_record(const struct explainer *self, input *file, GError **error) {
    g_auto(process_evidence) evidence = {0};
    if (input_make_whole(file, SIZE_MAX, error))
        process_set_record(&evidence, record_read(file->fd, error));
    if (evidence.record && evidence.record->process.is_brief) {
        job_ranks_add(self->ranks, evidence.record);
        return true;
    }
    process_resolve(&evidence);
    diagnose_evidence(self->findings, &evidence);
    return evidence.record != NULL;
}

/* Either file may be damaged, and the other still tells something. */
static bool explain_dump_and_record(report *findings, const char *path, GError **error) {
    size_t first = findings->findings.count;
    g_auto(process_evidence) evidence = {0};
    bool read = process_read(&evidence, path, error);
    process_resolve(&evidence);
    if (read || evidence.dump)
        diagnose_evidence(findings, &evidence);
    name_findings(findings, first, path);
    return read;
}

static bool explain_report(report *findings, input *file, GError **error) {
    g_autoptr(GBytes) bytes = input_contents(file, INPUT_LARGEST_REPORT, error);
    if (!bytes)
        return false;
    size_t size;
    const char *text = g_bytes_get_data(bytes, &size);
    const char *end = text + size;

    /* There may be several, as after `cat`, and a fence of Markdown around them. */
    json_error_t syntax;
    for (text = memchr(text, '{', size); text && text < end;) {
        g_autoptr(json_t) json =
            json_loadb(text, (size_t)(end - text), JSON_DISABLE_EOF_CHECK, &syntax);
        if (!json)
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "a damaged report: line %d: %s",
                        syntax.line, syntax.text);
        if (!json || !report_add_json(findings, json, error))
            return false;
        text += syntax.position;
        while (text < end && (g_ascii_isspace(*text) || *text == '`'))
            text++;
    }
    return true;
}

static void explain_number(report *findings, const input *file, cure_library only) {
    g_autofree char *number = g_strndup(file->head, file->head_size);
    diagnose_query(findings, g_strstrip(number), only);
}

/* A file, or each of the files in an archive. */
struct named_file {
    const struct explainer *explainer;
    const char *path;
    bool in_folder;
};

static const char *name_of(const struct named_file *operand) {
    return strcmp(operand->path, "-") == 0 ? "(standard input)" : operand->path;
}

static bool explain_input(const struct named_file *operand, input *file, const char *name,
                          GError **error) {
    const struct explainer *self = operand->explainer;
    switch (input_kind_of(file)) {
    case INPUT_ELF:
        return explain_dump(self->findings, file, name, error);
    case INPUT_RECORD:
        return explain_record(self, file, error);
    case INPUT_REPORT:
        return explain_report(self->findings, file, error);
    case INPUT_NUMBER:
        if (strcmp(operand->path, "-") != 0)
            return log_set_read(self->logs, file, name, error);
        explain_number(self->findings, file, self->only);
        return true;
    case INPUT_LOG:
        return log_set_read(self->logs, file, name, error);
    }
    g_assert_not_reached();
}

/* In a folder or an archive, a program is just passed over. */
static bool explain_member(input *file, const char *member, void *data, GError **error) {
    const struct named_file *operand = data;
    report *findings = operand->explainer->findings;
    size_t first = findings->findings.count;
    g_autofree char *name = g_build_filename(name_of(operand), member, NULL);
    g_autoptr(GError) trouble = NULL;
    bool read = explain_input(operand, file, name, &trouble);
    if (input_kind_of(file) != INPUT_REPORT)
        name_findings(findings, first, name);
    if (read || ((operand->in_folder || member) &&
                 g_error_matches(trouble, G_FILE_ERROR, G_FILE_ERROR_NXIO)))
        return true;
    g_propagate_error(error, g_steal_pointer(&trouble));
    if (member)
        g_prefix_error(error, "%s: ", member);
    return false;
}

static bool has_record(const char *path) {
    g_autofree char *its_record =
        g_str_has_suffix(path, DUMP_SUFFIX) && g_file_test(path, G_FILE_TEST_IS_REGULAR)
            ? process_file_beside(path, RECORD_SUFFIX)
            : NULL;
    return its_record != NULL;
}

static bool explain_file(const struct explainer *self, const char *path, bool in_folder) {
    struct named_file operand = {self, path, in_folder};
    g_autoptr(GError) error = NULL;
    bool read = has_record(path) ? explain_dump_and_record(self->findings, path, &error)
                                 : unpack_visit(path, explain_member, &operand, &error);
    if (!read)
        terminal_complain("%s: %s", name_of(&operand), error->message);
    return read;
}

/* A report has all that its dump and record show, and a dump is read along with its record. */
static bool is_covered(const char *path) {
    g_autofree char *its_report = process_file_beside(path, REPORT_SUFFIX);
    g_autofree char *its_dump = process_file_beside(path, DUMP_SUFFIX);
    const char *best = its_report ? its_report : its_dump;
    return best && strcmp(best, path) != 0;
}

/* A link to a folder could lead in a circle, and a hidden one is a tool's own, as .git is. */
static bool is_subfolder(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
           strrchr(path, '/')[1] != '.' && !g_str_has_suffix(path, "/" EARLIER_FOLDER);
}

/* Adds its subfolders to `folders`. */
static bool explain_folder(const struct explainer *self, const char *folder, GPtrArray *folders) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) paths = input_list(folder, "", &error);
    if (!paths) {
        terminal_complain("%s", error->message);
        return false;
    }
    bool all_read = true;
    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (is_subfolder(path))
            g_ptr_array_add(folders, g_strdup(path));
        else if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !is_covered(path))
            all_read &= explain_file(self, path, true);
    }
    return all_read;
}

bool explain_path(const struct explainer *self, const char *path) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return explain_file(self, path, false);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(path));
    bool all_read = true;
    for (unsigned i = 0; i < folders->len; i++)
        all_read &= explain_folder(self, folders->pdata[i], folders);
    return all_read;
}
