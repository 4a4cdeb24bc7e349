/* Phrases that a line only talks about: in source code, in a compiler's remark or as advice. */
#ifndef CURE_READ_LOG_FALSE_MATCH_H
#define CURE_READ_LOG_FALSE_MATCH_H

#include <stdbool.h>

#include "read/log/line.h"

bool is_false_match(const struct line *line, const struct span *span);

#endif
