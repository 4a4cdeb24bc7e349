/* cure doctor */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "diagnose/releases.h"
#include "doctor/doctor.h"

/* Returns the number in the first group, or 0, and sets `second` from the other. */
static int match_numbers(const char *pattern, const char *text, int *second) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return 0;
    g_autofree char *one = g_match_info_fetch(match, 1);
    g_autofree char *other = g_match_info_fetch(match, 2);
    *second = other ? (int)strtol(other, NULL, 10) : 0;
    return (int)strtol(one, NULL, 10);
}

/* Takes sm_90, compute_90, 90 and 9.0. A GPU has no suffix, so that of sm_90a is dropped. */
static int parse_gpu(const char *text) {
    int minor = 0;
    int major = match_numbers("^(?:sm_?|compute_)?([2-9]|[1-9]\\d)\\.?(\\d)[af]?$", text, &minor);
    return major ? major * 10 + minor : 0;
}

/* Returns 570 for 570.86.15, or 0. */
static int parse_branch(const char *text) {
    return match_numbers("^\\s*[rv]?(\\d{3})(?:\\.\\d+)*\\s*$", text, &(int){0});
}

/* Takes the CUDA release, as 12.8, CUDA 12.8 or 12080, or the driver's own version, 570.86.15. */
static int parse_driver(const char *text) {
    int minor = 0;
    int major = match_numbers("^\\s*(?:cuda[ -]?|v)?([1-9]\\d?)(?:\\.(\\d\\d?)(?:\\.\\d+)?)?\\s*$",
                              text, &minor);
    if (!major)
        major = match_numbers("^\\s*([1-9]\\d)(\\d\\d)0\\s*$", text, &minor);
    if (major)
        return major * 1000 + minor * 10;
    return release_of_driver_branch(parse_branch(text));
}

static bool parse_gpus(char **options, GArray *architectures) {
    for (char **option = options; option && *option; option++) {
        guint before = architectures->len;
        g_auto(GStrv) words = g_strsplit_set(*option, ",; \t\r\n", -1);
        bool sound = true;
        for (char **word = words; *word; word++) {
            int architecture = parse_gpu(*word);
            sound &= architecture || !**word;
            if (architecture)
                g_array_append_val(architectures, architecture);
        }
        if (!sound || architectures->len == before) {
            terminal_complain("--gpu takes a compute capability such as sm_90 or 9.0, not `%s`: "
                              "`nvidia-smi --query-gpu=compute_cap --format=csv` prints it",
                              *option);
            return false;
        }
    }
    return true;
}

static int examine(const struct doctor_request *request, bool json) {
    g_autoptr(report) findings = report_new();
    g_autoptr(GError) error = NULL;
    if (!doctor_examine(findings, request, &error))
        return cli_complain("%s", error->message);
    cli_print(findings, json);
    return report_has(findings, SEVERITY_ERROR) ? EXIT_FAILURE : EXIT_SUCCESS;
}

int command_doctor(int argc, char **argv) {
    gboolean json = false;
    g_auto(GStrv) gpus = NULL;
    g_autofree char *driver = NULL;
    int timeout = MACHINE_USUAL_TIMEOUT;
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the findings as JSON", NULL},
        {"gpu", 0, 0, G_OPTION_ARG_STRING_ARRAY, &gpus,
         "Judge for this GPU, not for this machine; may be repeated", "sm_NN"},
        {"driver", 0, 0, G_OPTION_ARG_STRING, &driver,
         "Judge for a driver that supports this CUDA, not for this machine", "X.Y"},
        {"timeout", 0, 0, G_OPTION_ARG_INT, &timeout,
         "Wait this long for each call to the driver (" G_STRINGIFY(MACHINE_USUAL_TIMEOUT) ")",
         "SECONDS"},
        {0},
    };
    const struct usage usage = {
        .operands = "[PROGRAM | LIBRARY | DIR]...",
        .summary = "Finds why CUDA does not work on this machine, or for a program, which it only\n"
                   "reads. Exits with 1 if it finds an error.",
        .examples = "  cure doctor\n"
                    "  cure doctor ./program\n"
                    "  cure doctor .venv\n"
                    "  cure doctor --gpu sm_120 --driver 12.8 libkernels.so",
        .options = options,
    };
    if (!cli_parse(&usage, &argc, &argv))
        return EXIT_TROUBLE;

    g_autoptr(GArray) architectures = g_array_new(false, false, sizeof(int));
    struct doctor_request request = {.machine = {"/", true, timeout},
                                     .architectures = architectures,
                                     .driver = driver ? parse_driver(driver) : 0,
                                     .paths = argv};
    if (!parse_gpus(gpus, architectures))
        return EXIT_TROUBLE;
    if (driver && release_branch_is_too_new(parse_branch(driver)))
        return cli_complain("driver %s is newer than any that cure knows: give --driver the "
                            "\"CUDA Version\" that nvidia-smi prints on that machine",
                            driver);
    if (driver && !request.driver)
        return cli_complain("--driver takes a CUDA release such as 12.8, or a driver's version "
                            "such as 570.86, not `%s`",
                            driver);
    if ((gpus || driver) && argc == 0)
        return cli_complain("--gpu and --driver need a program, a library or a folder to judge");
    if (timeout < 1)
        return cli_complain("--timeout takes a number of seconds, 1 or more");
    return examine(&request, json);
}
