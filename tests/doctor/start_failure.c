/* What `cure run` would add: doctor_start_failure STATUS_NAME PROGRAM [LOADED_LIBRARY]... */
#include <stdio.h>

#include "doctor/doctor.h"
#include "finding/json.h"
#include "print/terminal.h"

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    g_autoptr(report) findings = report_new();
    doctor_explain_failure(findings, argv[2], (const char *const *)argv + 3,
                           cure_status_find_name(argv[1]));
    g_autoptr(json_t) object = report_to_json(findings);
    json_print(object, stdout);
    return 0;
}
