#include "run/keep.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "finding/json.h"
#include "format/rank.h"
#include "print/terminal.h"
#include "read/kind.h"

enum { PRIVATE_FILE = 0600, PRIVATE_FOLDER = 0700 };

/* Returns a new array of the paths of the reports that `cure run` has saved in a folder. */
static GPtrArray *list_reports(const char *folder) {
    GPtrArray *paths = input_list(folder, REPORT_SUFFIX, NULL);
    for (unsigned i = paths ? paths->len : 0; i-- > 0;) {
        const char *path = paths->pdata[i];
        bool has_our_name = g_regex_match_simple("\\.\\d+\\.json$", path, G_REGEX_RAW, 0) &&
                            g_file_test(path, G_FILE_TEST_IS_REGULAR);
        g_autoptr(input) file = has_our_name ? input_open(path, NULL) : NULL;
        if (!file || input_kind_of(file) != INPUT_REPORT)
            g_ptr_array_remove_index_fast(paths, i);
    }
    return paths;
}

/* When each rank has a cure of its own, the reports of other ranks may be of this very job. But one
 * of our own rank, or of none, cannot be. */
static bool is_of_earlier_run(const char *path) {
    int rank = rank_from_environment();
    const char *mark = strstr(strrchr(path, '/'), ".rank");
    return rank < 0 || !mark || strtol(mark + strlen(".rank"), NULL, 10) == rank;
}

static bool move_aside(const char *folder, const GPtrArray *reports, GError **error) {
    static const char *const suffixes[] = {RECORD_SUFFIX, DUMP_SUFFIX, STATE_SUFFIX, REPORT_SUFFIX};
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%Y-%m-%d_%H.%M.%S.%f");
    g_autofree char *aside = g_build_filename(folder, EARLIER_FOLDER, time, NULL);
    if (g_mkdir_with_parents(aside, PRIVATE_FOLDER) != 0)
        return input_fail_with_errno(error);

    for (unsigned i = 0; i < reports->len; i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(suffixes); j++) {
            g_autofree char *from = process_file_name(reports->pdata[i], suffixes[j]);
            g_autofree char *to = g_strconcat(aside, strrchr(from, '/'), NULL);
            if (rename(from, to) != 0 && errno != ENOENT)
                return input_fail_with_errno(error);
        }
    }
    rmdir(aside); /* if another rank was quicker */
    return true;
}

static bool clear_earlier_run(const char *folder, GError **error) {
    g_autoptr(GPtrArray) reports = list_reports(folder);
    for (unsigned i = 0; reports && i < reports->len; i++)
        if (is_of_earlier_run(reports->pdata[i]))
            return move_aside(folder, reports, error);
    return true;
}

char *keep_prepare(const char *folder, GError **error) {
    bool usable = g_mkdir_with_parents(folder, PRIVATE_FOLDER) == 0 && access(folder, W_OK) == 0;
    g_autofree char *absolute = usable ? realpath(folder, NULL) : NULL;
    if (!absolute)
        input_fail_with_errno(error);
    return absolute && clear_earlier_run(absolute, error) ? g_steal_pointer(&absolute) : NULL;
}

/* A process that called exec(), or got the pid of an earlier one, does not replace its findings. */
char *keep_choose_path(const char *folder, const record *facts, int pid) {
    g_autoptr(GString) stem = g_string_new(NULL);
    g_string_printf(stem, "%s/%s", folder, facts ? facts->process.host : g_get_host_name());
    g_strdelimit(stem->str + strlen(folder) + 1, "/", '_');
    int rank = facts ? facts->process.rank : rank_from_environment();
    if (rank >= 0)
        g_string_append_printf(stem, ".rank%d", rank);
    g_string_append_printf(stem, ".%d", pid);

    char *path = g_strconcat(stem->str, REPORT_SUFFIX, NULL);
    for (int serial = 2;; serial++) {
        g_autofree char *its_record = process_file_beside(path, RECORD_SUFFIX);
        if (!its_record)
            return path;
        g_free(path);
        path = g_strdup_printf("%s.%d" REPORT_SUFFIX, stem->str, serial);
    }
}

static bool copy_dump(const process_evidence *evidence, const char *path, GError **error) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(evidence->dump_path, false, error);
    return file && g_file_set_contents_full(path, g_mapped_file_get_contents(file),
                                            (gssize)g_mapped_file_get_length(file),
                                            G_FILE_SET_CONTENTS_CONSISTENT, PRIVATE_FILE, error);
}

bool keep_process(const char *path, const process_evidence *evidence, const report *findings,
                  GError **error) {
    g_autoptr(json_t) json = report_to_json(findings);
    g_autofree char *text = json_to_text(json);
    /* An empty one is not worth waiting for the disk. */
    bool empty = findings->findings.count == 0;
    GFileSetContentsFlags flags =
        G_FILE_SET_CONTENTS_CONSISTENT | (empty ? G_FILE_SET_CONTENTS_ONLY_EXISTING : 0);
    if (!g_file_set_contents_full(path, text, -1, flags, PRIVATE_FILE, error))
        return false;

    g_autofree char *record_path = process_file_name(path, RECORD_SUFFIX);
    g_autofree char *dump_path = process_file_name(path, DUMP_SUFFIX);
    return empty || !evidence ||
           ((!evidence->record || record_keep(evidence->record, record_path, error)) &&
            (!evidence->dump_path || copy_dump(evidence, dump_path, error)));
}

/* The report is what tells a later run that these files are old. */
bool keep_state(const char *path, const record *brief, GError **error) {
    g_autoptr(report) nothing = report_new();
    g_autofree char *state_path = process_file_name(path, STATE_SUFFIX);
    return (g_file_test(path, G_FILE_TEST_EXISTS) || keep_process(path, NULL, nothing, error)) &&
           record_keep(brief, state_path, error);
}
