#include "diagnose/check.h"

#include <string.h>

struct check check_begin(report *findings, const char *id, struct finding *finding) {
    finding->id = id;
    return (struct check){findings, finding};
}

/* Advice to run `cure doctor` is of no use to one who just has. */
void check_fix_status(struct check check, cure_library library, int value) {
    const cure_status *status = cure_status_find(library, value);
    for (size_t i = 0; status && status->fixes[i]; i++)
        if (!strstr(status->fixes[i], "cure doctor"))
            report_append(check.findings, &check.finding->fixes, status->fixes[i]);
}

const char *check_status(report *findings, cure_library library, int value) {
    return report_string(findings, "%s, %d", cure_status_name(library, value), value);
}

const char *check_version(report *findings, int version) {
    return report_string(findings, "%d.%d", version / 1000, version % 1000 / 10);
}
