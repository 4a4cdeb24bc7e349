/* cure devices */
#include <stdlib.h>

#include "cli/cli.h"
#include "diagnose/machine/devices.h"
#include "doctor/doctor.h"
#include "print/devices.h"

int command_devices(int argc, char **argv) {
    gboolean all = false, json = false;
    const GOptionEntry options[] = {
        {"all", 'a', 0, G_OPTION_ARG_NONE, &all, "show every attribute of each GPU", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "print JSON, with every attribute", NULL},
        {0},
    };
    const struct usage usage = {
        .summary = "Lists the GPUs as CUDA numbers them, beside the numbers of nvidia-smi.\n"
                   "Needs only the driver. Exits with 1 when there is none, and says why.",
        .examples = "  cure devices\n"
                    "  CUDA_VISIBLE_DEVICES=2,3 cure devices\n"
                    "  cure devices --all | grep shared_memory\n",
        .options = options,
    };
    if (!cli_parse(&usage, &argc, &argv))
        return EXIT_TROUBLE;
    if (argc > 0)
        return cli_complain("devices takes no operand, but got %s; see `cure devices --help`",
                            argv[0]);

    g_autoptr(device_survey) survey = device_survey_read();
    g_autoptr(report) findings = report_new();
    diagnose_devices(findings, survey);
    if (survey->gpus->len == 0)
        doctor_examine_apart(findings);

    if (json) {
        g_autoptr(json_t) object = report_to_json(findings);
        devices_add_json(object, survey);
        json_print(object, stdout);
    } else {
        if (devices_print_text(survey, all) && findings->findings.count > 0)
            putchar('\n');
        cli_print(findings, false);
    }
    return survey->gpus->len > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
