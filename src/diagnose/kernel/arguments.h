/* What a kernel was given, and where its pointers point. */
#ifndef CURE_DIAGNOSE_KERNEL_ARGUMENTS_H
#define CURE_DIAGNOSE_KERNEL_ARGUMENTS_H

#include "diagnose/kernel/pointer.h"
#include "diagnose/kernel/values.h"

/* The one launch that went wrong. */
struct launched {
    const record *facts;
    const struct candidate *candidate;
    GArray *values; /* of struct kernel_value */
    int status;     /* the runtime's */
};

/* Tells whether a launch was given a pointer that would explain that access, and that status of the
 * runtime. */
bool arguments_explain(const record *facts, const struct candidate *candidate,
                       const struct dump_access *access, int status);

/* Returns the value that an access's address was computed from, or NULL if that is not proved. */
const struct kernel_value *arguments_find_origin(const struct launched *launched,
                                                 const struct dump_access *access);

/* Fills in the finding's arguments. Given an `origin`, no other is suspected, and a name for it is
 * returned. Otherwise the fixes that they suggest are added, unless the finding has its cause. */
const char *arguments_describe(report *findings, struct finding *finding,
                               const struct launched *launched, const struct kernel_value *origin);

#endif
