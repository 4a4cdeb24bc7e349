/* The names of a kernel's parameters, from its DWARF. */
#ifndef CURE_READ_DUMP_PARAMETERS_H
#define CURE_READ_DUMP_PARAMETERS_H

#include <stdint.h>

#include <elfutils/libdw.h>

/* Returns the names for the function that starts at `entry`, for g_strfreev(). One that has no name
 * is empty. Returns NULL if the function is not described. `dwarf` may be NULL. */
char **parameters_read_names(Dwarf *dwarf, uint64_t entry);

#endif
