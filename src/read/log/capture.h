/* Tries the patterns of a rule, and keeps what their named groups capture. */
#ifndef CURE_READ_LOG_CAPTURE_H
#define CURE_READ_LOG_CAPTURE_H

#include <glib.h>

#include "read/log/rule.h"

/* Returns a new table of strings by name. */
GHashTable *capture_new(void);

/* Returns such a table if the line fits the message, or else NULL. */
GHashTable *capture_message(const struct rule_message *message, const char *start, const char *end);

/* Adds the figures in the text, which is at most LINE_LONGEST bytes, that the table lacks. */
void capture_figures(GHashTable *values, const struct log_rule *rule, const char *start,
                     const char *end);

#endif
