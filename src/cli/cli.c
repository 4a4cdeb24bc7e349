#include "cli/cli.h"

#include <string.h>

#include "finding/json.h"
#include "print/text.h"

static void drop_argument(int *argc, char **argv, int index) {
    memmove(argv + index, argv + index + 1, (size_t)(*argc - index) * sizeof *argv);
    --*argc;
}

static bool is_option(const char *argument) {
    bool negative_number = g_ascii_isdigit(argument[1]);
    return argument[0] == '-' && argument[1] != '\0' && !negative_number;
}

bool cli_parse(const struct usage *usage, int *argc, char ***argv) {
    g_autofree char *name = g_strconcat("cure ", (*argv)[0], NULL);
    g_set_prgname(name);

    g_autoptr(GOptionContext) context = g_option_context_new(usage->operands);
    g_option_context_set_summary(context, usage->summary);
    g_autofree char *examples = g_strconcat("Examples:\n", usage->examples, NULL);
    g_option_context_set_description(context, examples);
    g_option_context_set_strict_posix(context, usage->options_first);
    g_option_context_set_ignore_unknown_options(context, true);
    g_option_context_add_main_entries(context, usage->options, NULL);

    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, argc, argv, &error)) {
        terminal_complain("%s; see `%s --help`", error->message, name);
        return false;
    }

    /* GLib would take a negative status for an option, so the unknown ones are judged here. */
    drop_argument(argc, *argv, 0);
    for (int i = 0; i < *argc; i++) {
        const char *argument = (*argv)[i];
        if (strcmp(argument, "--") == 0) {
            drop_argument(argc, *argv, i);
            break;
        }
        if (argument[0] && is_option(argument)) {
            terminal_complain("unknown option %s; see `%s --help`", argument, name);
            return false;
        }
        if (usage->options_first)
            break;
    }
    return true;
}

void cli_print(const report *findings, bool json) {
    if (json) {
        g_autoptr(json_t) object = report_to_json(findings);
        json_print(object, stdout);
    } else {
        report_print_text(findings, stdout);
    }
}
