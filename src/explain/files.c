#include "explain/files.h"

#include <string.h>

#include "diagnose/job/process.h"
#include "diagnose/log/log.h"
#include "diagnose/log/query.h"
#include "finding/json.h"
#include "print/terminal.h"
#include "read/kind.h"

static bool explain_dump(report *findings, input *file, const char *path, GError **error) {
    g_autoptr(GBytes) bytes = input_contents(file, SIZE_MAX, error);
    g_auto(process_evidence)
        evidence = {.dump = bytes ? dump_read(bytes, error) : NULL, .dump_path = g_strdup(path)};
    process_resolve(&evidence);
    diagnose_evidence(findings, &evidence);
    return evidence.dump != NULL;
}

static bool explain_record(report *findings, input *file, GError **error) {
    g_auto(process_evidence) evidence = {0};
    if (input_make_whole(file, SIZE_MAX, error))
        process_set_record(&evidence, record_read(file->fd, error));
    process_resolve(&evidence);
    diagnose_evidence(findings, &evidence);
    return evidence.record != NULL;
}

/* Either file may be damaged, and the other still tells something. */
static bool explain_dump_and_record(report *findings, const char *path, GError **error) {
    g_auto(process_evidence) evidence = {0};
    bool read = process_read(&evidence, path, error);
    process_resolve(&evidence);
    if (read || evidence.dump)
        diagnose_evidence(findings, &evidence);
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

static bool explain_log(report *findings, const input *file, cure_library only, GError **error) {
    g_autoptr(log_facts) facts = log_read(file->fd, file->head, file->head_size, error);
    if (facts)
        diagnose_log(findings, facts, only);
    return facts != NULL;
}

static bool explain_input(report *findings, input *file, const char *path, cure_library only,
                          GError **error) {
    switch (input_kind_of(file)) {
    case INPUT_ELF:
        return explain_dump(findings, file, path, error);
    case INPUT_RECORD:
        return explain_record(findings, file, error);
    case INPUT_REPORT:
        return explain_report(findings, file, error);
    case INPUT_NUMBER:
        if (strcmp(path, "-") != 0)
            return explain_log(findings, file, only, error);
        explain_number(findings, file, only);
        return true;
    case INPUT_LOG:
        return explain_log(findings, file, only, error);
    }
    g_assert_not_reached();
}

/* In a folder, a program is just passed over. */
static bool explain_file(report *findings, const char *path, cure_library only, bool in_folder) {
    size_t first = findings->findings.count;
    g_autoptr(GError) error = NULL;
    g_autofree char *its_record =
        g_str_has_suffix(path, DUMP_SUFFIX) && g_file_test(path, G_FILE_TEST_IS_REGULAR)
            ? process_file_beside(path, RECORD_SUFFIX)
            : NULL;
    g_autoptr(input) file = its_record ? NULL : input_open(path, &error);
    bool read = its_record ? explain_dump_and_record(findings, path, &error)
                           : file && explain_input(findings, file, path, only, &error);

    const char *name = report_copy(findings, strcmp(path, "-") == 0 ? "(standard input)" : path);
    bool names_its_own = file && input_kind_of(file) == INPUT_REPORT;
    for (size_t i = first; i < findings->findings.count && !names_its_own; i++)
        report_finding(findings, i)->input = name;
    if (read || (in_folder && g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NXIO)))
        return true;
    terminal_complain("%s: %s", name, error->message);
    return false;
}

/* A report has all that its dump and record show, and a dump is read along with its record. */
static bool is_covered(const char *path) {
    g_autofree char *its_report = process_file_beside(path, REPORT_SUFFIX);
    g_autofree char *its_dump = process_file_beside(path, DUMP_SUFFIX);
    const char *best = its_report ? its_report : its_dump;
    return best && strcmp(best, path) != 0;
}

static bool explain_folder(report *findings, const char *folder, cure_library only) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) paths = input_list(folder, "", &error);
    if (!paths) {
        terminal_complain("%s", error->message);
        return false;
    }
    bool all_read = true;
    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !is_covered(path))
            all_read &= explain_file(findings, path, only, true);
    }
    return all_read;
}

bool explain_path(report *findings, const char *path, cure_library only) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return explain_folder(findings, path, only);
    return explain_file(findings, path, only, false);
}
