/* From an address in device code to its function and source lines. */
#ifndef CURE_READ_DUMP_CUBIN_H
#define CURE_READ_DUMP_CUBIN_H

#include <stdbool.h>
#include <stdint.h>

#include <glib.h>

#include "read/code/routine.h"

typedef struct cubin cubin;

struct cubin_function {
    const char *symbol; /* valid while the cubin is open */
    uint64_t start;
    size_t section;
    const char *kernel; /* that this is or lies within; NULL for one that kernels share */
};

/* Opens a relocated image, or returns NULL. The bytes must outlive the result. */
cubin *cubin_open(char *bytes, size_t size);
void cubin_close(cubin *self);

/* Finds the innermost function that holds the address. */
bool cubin_find_function(const cubin *self, uint64_t address, struct cubin_function *found);

/* Appends a struct dump_frame for each function inlined at the address, and one for `function`. */
void cubin_add_frames(cubin *self, const struct cubin_function *function, uint64_t address,
                      GArray *frames);

/* Returns the names of a kernel's parameters as parameters_read_names() does. */
char **cubin_parameter_names(cubin *self, const struct cubin_function *kernel);

/* Sets the bytes of `image` to the section that holds the function, and `start` to their address.
 */
bool cubin_find_code(const cubin *self, const struct cubin_function *function,
                     struct routine_image *image, uint64_t *start);

/* Adds to `image` where that section's parameters are, and appends to its `jumps`. */
void cubin_read_attributes(const cubin *self, const struct cubin_function *function,
                           struct routine_image *image);

#endif
