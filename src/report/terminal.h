/* Making text fit for a terminal. */
#ifndef CURE_REPORT_TERMINAL_H
#define CURE_REPORT_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

#include <glib.h>

/* Tells whether the stream is a terminal whose user has not turned colour off. */
bool terminal_wants_colour(FILE *stream);

/* Appends any bytes as one line of UTF-8 that a terminal shows and does not obey. */
void terminal_append(GString *out, const char *bytes);

/* Prints formatted text as terminal_append() would, then a newline. */
G_GNUC_PRINTF(2, 3) void terminal_print_line(FILE *stream, const char *format, ...);

/* Prints a line of cure's own on standard error. */
#define terminal_complain(...) terminal_print_line(stderr, "cure: " __VA_ARGS__)

/* Returns a new string: a C++ name that, if long, has lost its innermost template arguments. */
char *terminal_shorten_name(const char *name);

/* Returns the part of a path below Python's packages or the working folder, or else the whole. */
const char *terminal_shorten_path(const char *path);

#endif
