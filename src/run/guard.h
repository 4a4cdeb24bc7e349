/* The command's side of --guard: its options, and the line that says what was not guarded. */
#ifndef CURE_RUN_GUARD_H
#define CURE_RUN_GUARD_H

#include "read/record/record.h"

/* As GLib's parser stores them, with 0 for what is not given. */
struct guard_options {
    int is_on, at_start, alignment;
    char *memory;
};

/* Over all processes. */
struct guard_counts {
    struct record_guard allocations;
    unsigned caching_processes; /* in which PyTorch kept its own cache */
};

/* Turns the guard on if any of its options is given. Returns false, after saying why, for a bad
 * one.
 */
bool guard_check_options(struct guard_options *options);

/* Appends the options as for a shell, each after a space. */
void guard_spell_options(const struct guard_options *options, GString *words);

/* Edits the command's environment. `libraries` is the recorder's folder. */
void guard_set_up(const struct guard_options *options, const char *libraries, char ***environment);

void guard_count(struct guard_counts *counts, const record *facts);

/* Prints one line, unless all of the program's own allocations were guarded. */
void guard_tell_counts(const struct guard_counts *counts);

#endif
