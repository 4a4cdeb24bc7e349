/* What launchers and loggers put before a line, or in a file's name: a rank and a time. */
#ifndef CURE_READ_LOG_STAMP_H
#define CURE_READ_LOG_STAMP_H

#include <stdint.h>

enum { NO_TIME = 0 };

/* These return NO_RANK where there is none. */
int stamp_rank(const char *start, const char *end);
int stamp_rank_of_path(const char *path);

/* Returns microseconds that serve only to compare times, as many stamps lack the year. */
int64_t stamp_time(const char *start, const char *end);

#endif
