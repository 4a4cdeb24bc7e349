/* The reader of records as a command, for the tests of the recorder and for making fixtures. */
#include <inttypes.h>
#include <stdio.h>

#include "read/process/process.h"

static bool print_progress(const char *path, GError **error) {
    struct record_progress progress;
    if (!record_read_progress(path, &progress, error))
        return false;
    printf(
        "{\"pid\": %d, \"faulted\": %d, \"outstanding\": %d, \"exact\": %d, \"launches\": %" PRIu64
        ", \"completions\": %" PRIu64 ", \"not_ready\": %" PRIu64 ", \"blocked_since\": %" PRId64
        "}\n",
        progress.pid, progress.faulted, progress.outstanding, progress.exact, progress.launches,
        progress.completions, progress.not_ready, progress.blocked_since);
    return true;
}

static bool keep(const char *path, const char *copy, GError **error) {
    g_auto(process_evidence) evidence = {0};
    g_autofree char *dump_path = process_file_beside(path, DUMP_SUFFIX);
    process_set_record(&evidence, record_open(path, error));
    if (dump_path)
        process_read_dump(&evidence, dump_path);
    process_resolve(&evidence);
    return evidence.record && record_keep(evidence.record, copy, error);
}

int main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    if (argc == 3 && g_str_equal(argv[1], "progress") && print_progress(argv[2], &error))
        return 0;
    if (argc == 4 && g_str_equal(argv[1], "keep") && keep(argv[2], argv[3], &error))
        return 0;
    fprintf(stderr, "%s\n",
            error ? error->message : "usage: record-tool progress RECORD | keep RECORD COPY");
    return 2;
}
