/* What a program's own files say of the kernel that went wrong: its parameters, its source text,
 * and the lines of the model that it was compiled from. */
#ifndef CURE_READ_PROGRAM_PROGRAM_H
#define CURE_READ_PROGRAM_PROGRAM_H

#include "read/dump/dump.h"
#include "read/record/record.h"

/* Adds to a resolved record what it lacks, and to the dump, which may be NULL, the lines of kernels
 * that were compiled at run time. Files that are gone add nothing. */
void program_read(record *facts, dump *state);

#endif
