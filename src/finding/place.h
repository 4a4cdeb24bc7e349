/* How a sentence names a place in code. */
#ifndef CURE_FINDING_PLACE_H
#define CURE_FINDING_PLACE_H

#include "finding/report.h"

/* Returns a new string: "file:line in function", or as much of that as is known. Of a path it has
 * only the part below Python's packages, or below `here`. */
char *place_to_text(const struct place *place, const char *here);

/* Returns a new string: a C++ name that, if long, has lost its innermost template arguments. */
char *place_shorten_name(const char *name);

#endif
