/* Chooses the command. */
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

#include <cure/api.h>

#include "cli/cli.h"

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"run", command_run, "run a program and, if it fails on the GPU, name the kernel and line"},
    {"status", command_status, "show what each process under `cure run` is doing now"},
    {"explain", command_explain, "explain a code, a log, a core dump or a saved report"},
    {"doctor", command_doctor, "find why CUDA does not work on this machine, or for a program"},
    {"devices", command_devices, "list the GPUs"},
    {"export", command_export, "write every status as constants for a programming language"},
};

static void print_usage(FILE *stream) {
    fputs("Usage: cure COMMAND [OPTION]... [OPERAND]...\n"
          "Says exactly what went wrong with CUDA.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\nOptions:\n"
          "  -h, --help  show this, or after a command its options\n"
          "  --version   show the version\n"
          "\nExamples:\n"
          "  cure run -- python train.py\n"
          "  cure explain 700\n"
          "  cure explain train.log\n"
          "  cure doctor ./program\n",
          stream);
}

static int dispatch(int argc, char **argv) {
    if (argc == 0) {
        print_usage(stderr);
        return EXIT_TROUBLE;
    }
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[0])) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(argv[0], "--version") == 0) {
        printf("cure %s\n", cure_version());
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (strcmp(argv[0], commands[i].name) == 0)
            return commands[i].run(argc, argv);
    return cli_complain("no command `%s`; see `cure --help`", argv[0]);
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "");
    int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout))
        return cli_complain("cannot write the output: %s", g_strerror(errno));
    return status;
}
