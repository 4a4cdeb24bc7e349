/* Whether a program, a library or a folder of them will run on given GPUs. */
#ifndef CURE_DIAGNOSE_BINARY_BINARY_H
#define CURE_DIAGNOSE_BINARY_BINARY_H

#include "diagnose/binary/fit.h"
#include "finding/report.h"
#include "read/binary/folder.h"
#include "read/binary/link_map.h"
#include "read/machine/machine.h"

/* The machine that the code is to run on. */
struct target_machine {
    GArray *architectures; /* of int; empty if not known */
    int driver;            /* the CUDA release that it supports, or 0 if not known */
    char **environment;    /* NULL if not known */
    bool elsewhere;        /* not this machine, whose settings then say nothing of it */
    bool no_compiler;      /* the driver lacks its compiler for PTX */
    bool broken;           /* CUDA does not start there, whatever the program */
};

/* What one process would run. */
struct subject {
    const char *name;
    const link_map *map;
    bool loose; /* the libraries of a folder, of which a process may use only some */
};

/* Return this machine, and another one of which the user has told. They fill `architectures`. */
struct target_machine target_here(report *findings, const struct machine *machine,
                                  GArray *architectures);
struct target_machine target_elsewhere(report *findings, const GArray *given, int driver,
                                       GArray *architectures);

/* Tells whether a path names Python's interpreter. */
bool binary_is_python(const char *path);

/* Lists a file's GPU code, in full or in a line. */
void binary_describe(report *findings, const struct binary *file, bool in_full);

/* Judges a finished map. `described` holds the files that are listed already, or is NULL to list
 * none. */
void diagnose_subject(report *findings, const struct subject *subject,
                      const struct target_machine *machine, GHashTable *described);

/* Report what could not be judged: in a folder, and a file, which without `trouble` has no section
 * table. */
void diagnose_unread(report *findings, const folder *contents);
void diagnose_unreadable(report *findings, const char *path, const GError *trouble);

/* Holds ptxas or NVRTC against the driver and the GPUs. */
void diagnose_compiler(report *findings, const struct binary *compiler,
                       const struct target_machine *machine);

/* The parts of diagnose_subject(). The first returns false if the libraries keep the process from
 * working, and the second then, being `hindered`, does not say that it will run. */
bool diagnose_libraries(report *findings, const struct subject *subject,
                        const struct target_machine *machine);
void diagnose_code(report *findings, const struct subject *subject,
                   const struct target_machine *machine, bool hindered);

#endif
