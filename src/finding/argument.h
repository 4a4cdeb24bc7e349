/* How a sentence names an argument of a kernel. */
#ifndef CURE_FINDING_ARGUMENT_H
#define CURE_FINDING_ARGUMENT_H

#include "finding/report.h"

/* Returns a new string: "argument 0 (`x`)", or for a member, which may be NULL, "member `x` of
 * argument 0". */
char *argument_to_text(const struct argument *argument, const struct argument *member);

#endif
