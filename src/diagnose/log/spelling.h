/* Compares what a user typed with the names of statuses, forgiving case, punctuation and slips. */
#ifndef CURE_DIAGNOSE_LOG_SPELLING_H
#define CURE_DIAGNOSE_LOG_SPELLING_H

#include <stdbool.h>

#include <glib.h>

/* Returns the text's letters, in lower case, and digits. The caller frees them. */
char *spelling_letters(const char *text);

/* Tells whether spelling_letters() of the text would be `letters`. */
bool spelling_has_letters(const char *text, const char *letters);

/* Returns the few statuses whose names are nearest to `typed`, or none if none is near. Of those
 * that are equally near, the earlier in `statuses` comes first. */
GPtrArray *spelling_nearest(const GPtrArray *statuses, const char *typed);

#endif
