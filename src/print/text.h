/* A report as text for people. */
#ifndef CURE_PRINT_TEXT_H
#define CURE_PRINT_TEXT_H

#include <stdio.h>

#include "finding/report.h"

/* Prints the findings in one write, so that the reports of several processes do not interleave.
 * The caller checks the stream. */
void report_print_text(const report *self, FILE *stream);

#endif
