/* The folder that `--report` names. */
#ifndef CURE_RUN_KEEP_H
#define CURE_RUN_KEEP_H

#include "finding/report.h"
#include "read/process/process.h"

/* Makes the folder if need be, and moves what an earlier run left there to earlier/TIME/. Returns
 * its absolute path in a new string, or NULL. */
char *keep_prepare(const char *folder, GError **error);

/* Returns a new string: the path HOST[.rankN].PID.json of a process's report. `facts` may be NULL.
 */
char *keep_choose_path(const char *folder, const record *facts, int pid);

/* Saves a process's findings there and, if there are any, its dump and record beside them, all for
 * the user alone. */
bool keep_process(const char *path, const process_evidence *evidence, const report *findings,
                  GError **error);

/* Saves a brief record beside that report, which is made if it is not there yet. */
bool keep_state(const char *path, const record *brief, GError **error);

#endif
