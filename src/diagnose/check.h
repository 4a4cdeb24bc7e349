/* Wording the findings of `cure doctor`. Strings live as long as the report. */
#ifndef CURE_DIAGNOSE_CHECK_H
#define CURE_DIAGNOSE_CHECK_H

#include <cure/status.h>

#include "finding/report.h"

/* A finding that is being written. */
struct check {
    report *findings;
    struct finding *finding;
};

/* Adds a finding. An id never changes once released, and docs/doctor.md has it. */
#define check_add(findings, kind, severity, id, ...)                                               \
    check_begin(findings, id, report_add(findings, kind, severity, __VA_ARGS__))
struct check check_begin(report *findings, const char *id, struct finding *finding);

#define check_machine(findings, ...) check_add(findings, FINDING_MACHINE, __VA_ARGS__)
#define check_binary(findings, ...) check_add(findings, FINDING_BINARY, __VA_ARGS__)

#define check_saw(check, ...) report_say((check).findings, &(check).finding->evidence, __VA_ARGS__)
#define check_fix(check, ...) report_say((check).findings, &(check).finding->fixes, __VA_ARGS__)

/* Adds the catalog's fixes for a status, if it has that status. */
void check_fix_status(struct check check, cure_library library, int value);

/* "cudaErrorNoKernelImageForDevice, 209" */
const char *check_status(report *findings, cure_library library, int value);

/* "12.8" for 12080 */
const char *check_version(report *findings, int version);

#endif
