/* cure status: what each watched process is doing now. */
#include <limits.h>
#include <string.h>

#include "base/input.h"
#include "cli/cli.h"
#include "diagnose/job/activity.h"
#include "diagnose/job/collectives.h"
#include "finding/json.h"
#include "print/status.h"
#include "print/text.h"
#include "read/process/process.h"
#include "read/process/running.h"

enum { EXIT_NOTHING = 1 };

static bool saves_in(const char *record_path, const char *folder) {
    g_autofree char *own = g_path_get_dirname(record_path);
    g_autofree char *link = g_build_filename(own, REPORT_LINK, NULL);
    g_autofree char *target = g_file_read_link(link, NULL);
    return strcmp(own, folder) == 0 || g_strcmp0(target, folder) == 0;
}

/* Those that run here come first, since they are newer than what was saved of them. */
static GPtrArray *list_folder(const char *given, GError **error) {
    g_autofree char *folder = realpath(given, NULL);
    g_autoptr(GPtrArray) saved = input_list(given, STATE_SUFFIX, error);
    GPtrArray *paths = saved && folder ? running_records(0) : NULL;
    for (guint i = paths ? paths->len : 0; i-- > 0;)
        if (!saves_in(paths->pdata[i], folder))
            g_ptr_array_remove_index(paths, i);
    if (paths)
        g_ptr_array_extend_and_steal(paths, g_steal_pointer(&saved));
    return paths;
}

static GPtrArray *list_records(const char *operand, GError **error) {
    guint64 pid = 0;
    if (operand && (g_file_test(operand, G_FILE_TEST_IS_DIR) ||
                    !g_ascii_string_to_unsigned(operand, 10, 1, INT_MAX, &pid, NULL)))
        return list_folder(operand, error);
    return running_records((int)pid);
}

static int by_rank(const void *left, const void *right) {
    const struct process *a = (*(const struct activity *const *)left)->process;
    const struct process *b = (*(const struct activity *const *)right)->process;
    if (a->rank.value != b->rank.value)
        return a->rank.value < b->rank.value ? -1 : 1;
    return (a->pid.value > b->pid.value) - (a->pid.value < b->pid.value);
}

/* A running process may end at any moment, so only a saved file is missed. */
static bool read_all(const GPtrArray *paths, job_ranks *ranks, struct list *activities) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool all_read = true;
    for (guint i = 0; i < paths->len; i++) {
        bool is_saved = g_str_has_suffix(paths->pdata[i], STATE_SUFFIX);
        g_autoptr(GError) error = NULL;
        g_autoptr(record) facts = record_open_brief(paths->pdata[i], &error);
        if (!facts && is_saved)
            terminal_complain("%s", error->message);
        all_read &= facts || !is_saved;
        if (!facts || !g_hash_table_add(
                          seen, g_strdup_printf("%s %d", facts->process.host, facts->process.pid)))
            continue;
        facts->process.running |= !is_saved;
        job_ranks_add(ranks, facts);
        report_append(ranks->findings, activities, activity_describe(ranks->findings, facts));
    }
    if (activities->count > 1)
        qsort((void *)activities->items, activities->count, sizeof *activities->items, by_rank);
    return all_read;
}

static void print(const report *findings, const struct list *activities, bool json) {
    if (json) {
        g_autoptr(json_t) object = report_to_json(findings);
        json_object_set_new(object, "processes", activities_to_json(activities));
        json_print(object, stdout);
    } else if (activities->count == 0) {
        terminal_complain("no process that uses CUDA is running under `cure run`");
    } else {
        status_print_text(activities, findings->here, stdout);
        if (findings->findings.count > 0)
            putchar('\n');
        report_print_text(findings, stdout);
    }
}

int command_status(int argc, char **argv) {
    gboolean json = false;
    const GOptionEntry options[] = {{"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL},
                                    {0}};
    const struct usage usage = {
        .operands = "[PID | DIR]",
        .summary =
            "Shows what each process under `cure run` is doing now, and whom the ranks wait\n"
            "for. PID is cure's, or any process's below it, and DIR is a run's --report\n"
            "folder. With neither, it shows all your runs. It stops nothing. Exits with 1 if\n"
            "there is no such process.",
        .examples = "  cure status\n"
                    "  cure status reports\n",
        .options = options,
    };
    if (!cli_parse(&usage, &argc, &argv))
        return EXIT_TROUBLE;
    if (argc > 1)
        return cli_complain("status takes one pid or folder; see `cure status --help`");
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) paths = list_records(argc ? argv[0] : NULL, &error);
    if (!paths)
        return cli_complain("%s", error ? error->message : "the folder is gone");

    g_autoptr(report) findings = report_new();
    g_autoptr(job_ranks) ranks = job_ranks_new(findings);
    struct list activities = {0};
    bool all_read = read_all(paths, ranks, &activities);
    diagnose_collectives(ranks);
    print(findings, &activities, json);
    return !all_read ? EXIT_TROUBLE : activities.count > 0 ? EXIT_SUCCESS : EXIT_NOTHING;
}
