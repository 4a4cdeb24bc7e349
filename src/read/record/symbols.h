/* The functions and lines of host code, from the files that a process had loaded. */
#ifndef CURE_READ_RECORD_SYMBOLS_H
#define CURE_READ_RECORD_SYMBOLS_H

#include <stdint.h>

#include <elfutils/libdw.h>
#include <glib.h>

typedef struct symbols symbols;

symbols *symbols_new(void);
void symbols_free(symbols *self);

/* Appends the struct record_frame of a call that returns to an address of a file: several where
 * it was inlined. Their strings live as long as `self` and `path`. A file that is gone, or has
 * another build id than the one given, if any, yields only its path and the address. */
void symbols_resolve(symbols *self, const char *path, const char *build_id, uint64_t address,
                     GArray *frames);

/* Returns the unit of debug information that holds such a call, or NULL. It lives as long as
 * `self`.
 */
Dwarf_Die *symbols_unit(symbols *self, const char *path, uint64_t address);

#endif
