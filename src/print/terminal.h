/* Making text fit for a terminal. */
#ifndef CURE_PRINT_TERMINAL_H
#define CURE_PRINT_TERMINAL_H

#include <stdio.h>

#include "base/json.h"

/* Tells whether the stream is a terminal whose user has not turned colour off. */
bool terminal_wants_colour(FILE *stream);

/* Appends any bytes as one line of UTF-8 that a terminal shows and does not obey. */
void terminal_append(GString *out, const char *bytes);

/* Prints formatted text as terminal_append() would, then a newline. */
G_GNUC_PRINTF(2, 3) void terminal_print_line(FILE *stream, const char *format, ...);

/* Prints a line of cure's own on standard error. */
#define terminal_complain(...) terminal_print_line(stderr, "cure: " __VA_ARGS__)

/* Returns a new string of indented ASCII that ends with a newline. */
char *json_to_text(const json_t *json);

/* Prints that string. The caller checks the stream. */
void json_print(const json_t *json, FILE *stream);

#endif
