/* The commands, and what they share. */
#ifndef CURE_CLI_CLI_H
#define CURE_CLI_CLI_H

#include "finding/report.h"
#include "print/terminal.h"

/* The exit status for a wrong command line or input that cannot be read. */
enum { EXIT_TROUBLE = 2 };

/* Each command gets its own name as argv[0], and returns the exit status. */
int command_run(int argc, char **argv);
int command_status(int argc, char **argv);
int command_explain(int argc, char **argv);
int command_doctor(int argc, char **argv);
int command_devices(int argc, char **argv);
int command_export(int argc, char **argv);

struct usage {
    const char *operands; /* such as "[FILE]..." */
    const char *summary;
    const char *examples;
    const GOptionEntry *options;
    bool options_first; /* the first operand ends the options */
};

/* Takes the options, the command's name and any "--" out of the arguments, which leaves the
 * operands. Exits after --help. On a mistake, complains and returns false. */
bool cli_parse(const struct usage *usage, int *argc, char ***argv);

/* Prints "cure: MESSAGE" on standard error, made safe for a terminal. Returns EXIT_TROUBLE. */
#define cli_complain(...) (terminal_complain(__VA_ARGS__), EXIT_TROUBLE)

/* Prints the findings on standard output. Whether that worked is checked once, by main(). */
void cli_print(const report *findings, bool json);

#endif
