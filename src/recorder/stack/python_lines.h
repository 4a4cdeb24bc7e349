/* The tables in which CPython keeps the line of each instruction. */
#ifndef CURE_RECORDER_STACK_PYTHON_LINES_H
#define CURE_RECORDER_STACK_PYTHON_LINES_H

#include <stddef.h>
#include <stdint.h>

/* Returns the line of the instruction at that byte, in Python 3.`minor`, or -1 if it has none. The
 * table may hold any bytes. */
int python_line_at(int minor, const uint8_t *table, size_t size, int first_line, int instruction);

#endif
