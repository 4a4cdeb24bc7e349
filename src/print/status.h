/* The table of `cure status`. */
#ifndef CURE_PRINT_STATUS_H
#define CURE_PRINT_STATUS_H

#include <stdio.h>

#include "finding/activity.h"

/* Prints a row for each struct activity, or one for all the ranks that do the same. */
void status_print_text(const struct list *activities, const char *here, FILE *stream);

#endif
