/* Regular expressions, each compiled when it is first used and kept for the life of the process. */
#ifndef CURE_READ_LOG_PATTERN_H
#define CURE_READ_LOG_PATTERN_H

#include <stdbool.h>

#include <glib.h>

/* `source` is a string literal, and the text may hold any bytes. Returns the first match, which
 * the caller frees, or NULL. Only one thread may call. */
GMatchInfo *pattern_find(const char *source, const char *start, const char *end);

/* The same for a line that was wrapped, and may have lost the space between two words. */
GMatchInfo *pattern_find_unwrapped(const char *source, const char *start, const char *end);

/* The same for a text that has no spaces. Those of the pattern do not count. */
GMatchInfo *pattern_find_unspaced(const char *source, const char *start, const char *end);

bool pattern_is_in(const char *source, const char *start, const char *end);

/* Returns the value of a group of digits, or 0 if it took no part in the match. */
int pattern_number(const GMatchInfo *match, int group);

#endif
