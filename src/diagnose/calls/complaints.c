#include "diagnose/calls/complaints.h"

#include <stdio.h>

#include "diagnose/cublas.h"
#include "diagnose/stack.h"
#include "diagnose/status.h"

static void add(report *findings, const struct record_complaint *complaint,
                const struct call_site *site) {
    struct finding *finding = report_add(findings, FINDING_CALL, SEVERITY_ERROR,
                                         "%s refused one of its parameters", site->nvidia_function);
    finding->function = site->nvidia_function;
    finding->launch = site->launch;
    finding->count = known((int64_t)complaint->count);
    finding->cause = CAUSE_INVALID_PARAMETER;
    g_autofree char *text = g_strstrip(g_strdup(complaint->text));
    report_say(findings, &finding->evidence, "it printed: %s", text);

    char routine[32], number[8];
    if (!g_str_has_prefix(site->nvidia_function, "cublas") ||
        sscanf(text, "** On entry to %31s parameter number %7[0-9]", routine, number) != 2)
        return;
    struct explanation why = cublas_explain(findings, routine, (int)strtol(number, NULL, 10));
    why.summary = report_string(findings, "%s failed: %s", site->nvidia_function, why.summary);
    diagnose_name_status(findings, finding, cure_status_find_name("CUBLAS_STATUS_INVALID_VALUE"));
    explanation_apply(findings, finding, why);
}

int64_t complaints_add(report *findings, const record *facts, bool failed) {
    int64_t last = 0;
    for (unsigned i = 0; i < facts->complaints->len; i++) {
        const struct record_complaint *complaint =
            &g_array_index(facts->complaints, struct record_complaint, i);
        struct call_site site = stack_describe(findings, facts, complaint->stack, NULL);
        /* The BLAS of the CPU prints the same line. */
        if (!site.nvidia_function || !(site.is_direct || failed))
            continue;
        add(findings, complaint, &site);
        last = complaint->time;
    }
    return last;
}
