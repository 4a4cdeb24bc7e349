/* Prints the findings of each log by itself, as a JSON report a line. `cure explain` would take
 * them for the ranks of one job, and a process for each would be slow. */
#include <stdlib.h>

#include "explain/files.h"
#include "finding/json.h"

int main(int argc, char **argv) {
    bool all_read = true;
    for (int i = 1; i < argc; i++) {
        g_autoptr(report) findings = report_new();
        g_autoptr(job_ranks) ranks = job_ranks_new(findings);
        g_autoptr(log_set) logs = log_set_new(CURE_LIBRARY_UNKNOWN, NULL);
        all_read &=
            explain_path(&(struct explainer){findings, logs, ranks, CURE_LIBRARY_UNKNOWN}, argv[i]);
        log_set_diagnose(logs, findings);
        g_autoptr(json_t) json = report_to_json(findings);
        json_dumpf(json, stdout, JSON_ENSURE_ASCII);
        putchar('\n');
    }
    return all_read ? EXIT_SUCCESS : EXIT_FAILURE;
}
