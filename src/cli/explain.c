/* cure explain: tells what each operand is, and prints what it shows. */
#include <string.h>

#include <cure/status.h>

#include "cli/cli.h"
#include "diagnose/job/collectives.h"
#include "diagnose/job/job.h"
#include "diagnose/log/query.h"
#include "explain/files.h"

enum { EXIT_NOTHING = 1 };

struct explained {
    bool found;
    bool trouble;
};

static bool is_path(const char *operand) {
    return strcmp(operand, "-") == 0 || g_file_test(operand, G_FILE_TEST_EXISTS);
}

static bool looks_like_a_path(const char *operand) {
    return g_regex_match_simple("^\\S*(/\\S*|\\.[a-zA-Z]\\w*)$", operand, G_REGEX_RAW, 0);
}

static bool has_reading(const char *words, cure_library only) {
    g_autoptr(report) scratch = report_new();
    return diagnose_query(scratch, words, only);
}

/* Returns the operands as one, if they are a message that was typed without quotes. */
static char *join_message(char **operands, cure_library only) {
    bool each_stands_alone = true;
    for (char **operand = operands; *operand; operand++)
        if (is_path(*operand) || looks_like_a_path(*operand))
            return NULL;
    for (char **operand = operands; *operand; operand++)
        each_stands_alone &= has_reading(*operand, only);
    g_autofree char *message = g_strjoinv(" ", operands);
    return !each_stands_alone && has_reading(message, only) ? g_steal_pointer(&message) : NULL;
}

static void explain(const struct explainer *explainer, const char *operand,
                    struct explained *outcome) {
    report *findings = explainer->findings;
    cure_library only = explainer->only;
    size_t before = findings->findings.count;
    if (is_path(operand)) {
        outcome->trouble |= !explain_path(explainer, operand);
        outcome->found |= findings->findings.count > before;
    } else if (looks_like_a_path(operand) && !has_reading(operand, only)) {
        terminal_complain("%s: No such file or directory", operand);
        outcome->trouble = true;
    } else {
        outcome->found |= diagnose_query(findings, operand, only);
    }
}

static int complain_of_library(const char *name) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (cure_library library = 0; library < CURE_LIBRARY_COUNT; library++)
        g_string_append_printf(names, " %s", cure_library_name(library));
    return cli_complain("no library `%s`; there are:%s", name, names->str);
}

int command_explain(int argc, char **argv) {
    gboolean json = false;
    g_autofree char *library = NULL;
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL},
        {"library", 0, 0, G_OPTION_ARG_STRING, &library,
         "Take codes as those of one library, such as cublas", "NAME"},
        {0},
    };
    const struct usage usage = {
        .operands = "[CODE | NAME | MESSAGE | FILE | DIR | -]...",
        .summary =
            "Explains a status, a log, a GPU core dump or the reports of `cure run`. With no\n"
            "operand, reads standard input. Exits with 0 if it found something, 1 if not, and\n"
            "2 on trouble.",
        .examples = "  cure explain 700\n"
                    "  cure explain --library cublas 13\n"
                    "  cure explain train.log gpu.core\n"
                    "  cure explain logs/\n"
                    "  dmesg | cure explain\n",
        .options = options,
    };
    if (!cli_parse(&usage, &argc, &argv))
        return EXIT_TROUBLE;
    cure_library only = library ? cure_library_find(library) : CURE_LIBRARY_UNKNOWN;
    if (library && only == CURE_LIBRARY_UNKNOWN)
        return complain_of_library(library);

    g_autoptr(report) findings = report_new();
    g_autoptr(log_set) logs = log_set_new(only, json ? NULL : stdout);
    g_autoptr(job_ranks) ranks = job_ranks_new(findings);
    const struct explainer explainer = {findings, logs, ranks, only};
    struct explained outcome = {0};
    g_autofree char *message = argc > 1 ? join_message(argv, only) : NULL;
    if (message || argc == 0)
        explain(&explainer, message ? message : "-", &outcome);
    for (int i = 0; i < argc && !message; i++)
        explain(&explainer, argv[i], &outcome);

    diagnose_job(findings);
    outcome.found |= diagnose_collectives(ranks);
    outcome.found |= log_set_diagnose(logs, findings);
    cli_print(findings, json);
    if (findings->findings.count == 0 && !outcome.found && !outcome.trouble && !json)
        terminal_complain("nothing found");
    return outcome.trouble ? EXIT_TROUBLE : outcome.found ? EXIT_SUCCESS : EXIT_NOTHING;
}
