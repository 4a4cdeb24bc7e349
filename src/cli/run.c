/* cure run: watches a command, and reports what went wrong on the GPU. */
#include <math.h>

#include "cli/cli.h"
#include "run/run.h"

enum { LONGEST_HANG = 1000000 };

static bool parse(struct run_options *self, int argc, char **argv) {
    const GOptionEntry options[] = {
        {"report", 0, 0, G_OPTION_ARG_FILENAME, &self->report_folder,
         "Keep each process's report, dump and record in DIR", "DIR"},
        {"hang", 0, 0, G_OPTION_ARG_DOUBLE, &self->hang_seconds,
         "Report and end a process whose kernel runs this long", "SECONDS"},
        {"guard", 0, 0, G_OPTION_ARG_NONE, &self->guard.is_on,
         "End each allocation at unmapped memory, so that an overrun is found", NULL},
        {"guard-memory", 0, 0, G_OPTION_ARG_STRING, &self->guard.memory,
         "Spend at most this on guarding, such as 8G (default: 1/16 of the GPU)", "SIZE"},
        {"guard-align", 0, 0, G_OPTION_ARG_INT, &self->guard.alignment,
         "Align guarded allocations to this (default: 32)", "BYTES"},
        {"guard-start", 0, 0, G_OPTION_ARG_NONE, &self->guard.at_start,
         "Put the unmapped memory before each allocation instead", NULL},
        {"no-dump", 0, 0, G_OPTION_ARG_NONE, &self->no_dump,
         "Take no GPU core dump; list the launches that could be guilty", NULL},
        {"abort", 0, 0, G_OPTION_ARG_NONE, &self->abort,
         "Let the driver abort a process once its dump is written", NULL},
        {"trace", 0, 0, G_OPTION_ARG_NONE, &self->trace, "Print each call of the driver", NULL},
        {"fail", 0, 0, G_OPTION_ARG_STRING_ARRAY, &self->fail_rules,
         "Make calls fail: FUNCTION[:N[+]]=STATUS", "RULE"},
        {"runtime", 0, 0, G_OPTION_ARG_NONE, &self->runtime,
         "Use the open runtime in place of NVIDIA's libcudart", NULL},
        {"outer-report", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME_ARRAY,
         &self->outer_report_folders},
        {0},
    };
    const struct usage usage = {
        .operands = "-- COMMAND [ARGUMENT]...",
        .summary =
            "Runs a command and, if it fails on the GPU, names the kernel, its line and the\n"
            "line that launched it. Reports on standard error, and exits as the command did.\n"
            "SIGRTMIN makes it report and end what is stuck on the GPU now.",
        .examples =
            "  cure run -- python train.py\n"
            "  cure run --guard -- pytest\n"
            "  cure run --hang 60 --report reports -- torchrun --nproc-per-node 8 train.py\n"
            "  cure run --fail cuMemAlloc:3=OUT_OF_MEMORY -- ./program\n",
        .options = options,
        .options_first = true,
    };
    if (!cli_parse(&usage, &argc, &argv))
        return false;
    self->command = argv;
    if (argc == 0)
        terminal_complain("no command to run; see `cure run --help`");
    else if (self->hang_seconds <= 0 || self->hang_seconds > LONGEST_HANG)
        terminal_complain("--hang takes a number of seconds above 0, and at most %d", LONGEST_HANG);
    else
        return guard_check_options(&self->guard);
    return false;
}

/* Returns a new vector of the same words, with those of `inherited` in front of the options. */
static char **join_arguments(int *argc, char **argv, char **inherited) {
    GPtrArray *all = g_ptr_array_new();
    g_ptr_array_add(all, argv[0]);
    for (char **word = inherited; word && *word; word++)
        g_ptr_array_add(all, *word);
    for (int i = 1; i <= *argc; i++)
        g_ptr_array_add(all, argv[i]);
    *argc = (int)all->len - 1;
    return (char **)g_ptr_array_free(all, false);
}

int command_run(int argc, char **argv) {
    const char *outer = g_getenv(RUN_INHERITED_OPTIONS);
    g_auto(GStrv) inherited = NULL;
    g_shell_parse_argv(outer ? outer : "", NULL, &inherited, NULL);
    g_autofree char **arguments = join_arguments(&argc, argv, inherited);

    struct run_options options = {.hang_seconds = NAN};
    struct child child;
    bool ran = parse(&options, argc, arguments) && run_command(&options, &child);
    g_free(options.report_folder);
    g_free(options.guard.memory);
    g_strfreev(options.outer_report_folders);
    g_strfreev(options.fail_rules);
    return ran ? child_imitate(&child) : EXIT_TROUBLE;
}
