/* The source lines of device code, from its DWARF. */
#ifndef CURE_READ_DUMP_LINES_H
#define CURE_READ_DUMP_LINES_H

#include <stdint.h>

#include <elfutils/libdw.h>
#include <glib.h>

/* Appends a struct dump_frame for each function inlined at the address, innermost first, and then
 * one with no name for the function that holds them. `dwarf` may be NULL. */
void lines_add_frames(Dwarf *dwarf, uint64_t address, GArray *frames);

/* Returns the line of a function's first instruction, which is that of its name, or 0. */
int lines_of_function(Dwarf *dwarf, uint64_t start);

#endif
