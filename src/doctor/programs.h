/* Reads the programs, libraries and folders that doctor is asked about. */
#ifndef CURE_DOCTOR_PROGRAMS_H
#define CURE_DOCTOR_PROGRAMS_H

#include "diagnose/binary/binary.h"

/* Adds the findings of a file or a folder. Fails, adding nothing, if that cannot be read at all. */
bool programs_examine(report *findings, const char *operand, const struct target_machine *machine,
                      GError **error);

/* Maps a program together with the libraries that it had loaded, a list that is NULL or ends with
 * NULL. Returns NULL if none of them has to do with CUDA. */
link_map *programs_map_process(library_search *search, const char *program,
                               const char *const *libraries);

#endif
