/* `cure doctor --json` with a folder for the root: doctor_on_tree ROOT SECONDS [PATH]... */
#include <stdio.h>
#include <stdlib.h>

#include "doctor/doctor.h"
#include "finding/json.h"
#include "print/terminal.h"

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    g_autoptr(GArray) none = g_array_new(false, false, sizeof(int));
    struct doctor_request request = {
        .machine = {argv[1], true, (int)strtol(argv[2], NULL, 10)},
        .architectures = none,
        .paths = argv + 3,
    };
    g_autoptr(report) findings = report_new();
    if (!doctor_examine(findings, &request, NULL))
        return 2;
    g_autoptr(json_t) object = report_to_json(findings);
    json_print(object, stdout);
    return 0;
}
