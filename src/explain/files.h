/* The files that `cure explain` reads. */
#ifndef CURE_EXPLAIN_FILES_H
#define CURE_EXPLAIN_FILES_H

#include <cure/status.h>

#include "finding/report.h"

/* Adds the findings of a file, of the files in a folder, or for "-" of standard input. Complains of
 * each that cannot be read, and then returns false. */
bool explain_path(report *findings, const char *path, cure_library only);

#endif
