/* The folder that `--report` names. */
#ifndef CURE_RUN_KEEP_H
#define CURE_RUN_KEEP_H

#include "finding/report.h"
#include "read/process/process.h"

/* Makes the folder if need be, and moves what an earlier run left there to earlier/TIME/. Returns
 * its absolute path in a new string, or NULL. */
char *keep_prepare(const char *folder, GError **error);

/* Saves a process's findings as HOST[.rankN].PID.json and, if there are any, its dump and record
 * beside them, all for the user alone. */
bool keep_process(const char *folder, const process_evidence *evidence, int pid,
                  const report *findings, GError **error);

#endif
