/* Source files that debug information names. */
#ifndef CURE_READ_SOURCE_H
#define CURE_READ_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns a new string with a regular file of up to 16 MiB, or NULL. `size` may be NULL. */
char *source_load(const char *path, size_t *size);

/* Returns a new string with that line of a text, or NULL. */
char *source_line_of(const char *text, int line);

/* Returns a new string with that line of the file, or NULL. `size` is the file's size when it was
 * compiled, or 0 if that is not known; a file of another size has changed, and is not quoted. */
char *source_line(const char *path, uint64_t size, int line);

/* Returns a new string with the name of the Python function that holds that line, or NULL. */
char *source_python_function(const char *path, int line);

/* Tells whether a source file or a binary lies where installed libraries and toolkits do. */
bool source_is_installed(const char *path);

#endif
