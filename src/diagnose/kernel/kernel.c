#include "diagnose/kernel/kernel.h"

#include "diagnose/kernel/access.h"
#include "diagnose/kernel/advice.h"
#include "diagnose/kernel/assertion.h"
#include "diagnose/kernel/fault.h"
#include "diagnose/kernel/launch.h"
#include "diagnose/words.h"

static struct launched list_values(report *findings, const struct launch_choice *choice,
                                   int status) {
    return (struct launched){
        choice->facts, choice->only,
        choice->only ? values_list(findings->memory, choice->facts, choice->only->kernel) : NULL,
        status};
}

/* A user who calls cuBLAS knows nothing of its kernels. */
static const char *subject_of(report *findings, const struct finding *finding,
                              const struct kernel_owner *owner) {
    return owner->function ? owner->function : words_kernel(findings, finding->kernel);
}

static void explain_stop(report *findings, const struct stopped_grid *stopped,
                         const record *facts) {
    struct finding *finding = stopped->finding;
    int status = (int)finding->value.value;
    struct launch_choice choice =
        facts ? launch_choose(facts, stopped->group, status) : (struct launch_choice){0};
    struct launched launched = list_values(findings, &choice, status);
    struct bad_access bad = access_examine(stopped->group, status, choice.only ? &launched : NULL);
    struct kernel_owner owner = advice_find_owner(findings, finding, &choice);

    struct explanation why = fault_explain(findings, stopped);
    bool is_access = !why.summary;
    if (is_access)
        why = access_explain(findings, &bad, subject_of(findings, finding, &owner));
    why.fix = owner.function ? NULL : why.fix;
    explanation_apply(findings, finding, why);
    fault_describe(findings, stopped, bad.lane, owner.is_users);
    if (facts) {
        launch_describe(findings, finding, &choice);
        assertion_explain(findings, finding, &choice);
    }
    const char *name_of_origin =
        choice.only ? arguments_describe(findings, finding, &launched, bad.origin) : NULL;
    if (is_access)
        access_describe(findings, finding, &bad, name_of_origin);
    advice_add(findings, finding, &owner);
    g_clear_pointer(&launched.values, g_array_unref);
    g_clear_pointer(&choice.candidates, g_array_unref);
}

void diagnose_dump(report *findings, const dump *state, const record *facts, int status) {
    g_autoptr(GArray) grids = fault_add_all(findings, state, status);
    for (unsigned i = 0; i < grids->len; i++)
        explain_stop(findings, &g_array_index(grids, struct stopped_grid, i), facts);
}

static const char *plain_summary(report *findings, const struct finding *finding) {
    const char *who = words_kernel(findings, finding->kernel);
    if (finding->kind == FINDING_HANG)
        return report_string(findings, "%s has not ended", who);
    return finding->name ? report_string(findings, "%s faulted: %s (%s, %d)", who, finding->message,
                                         finding->name, (int)finding->value.value)
                         : report_string(findings, "%s faulted", who);
}

void diagnose_without_dump(report *findings, struct finding *finding, const record *facts) {
    int status = (int)finding->value.value;
    struct launch_choice choice = launch_choose(facts, NULL, status);
    struct launched launched = list_values(findings, &choice, status);
    if (facts->assertion)
        assertion_place(findings, finding, facts->assertion);
    launch_describe(findings, finding, &choice);
    finding->kernel = finding->launch ? finding->launch->kernel : NULL;
    finding->summary = plain_summary(findings, finding);
    assertion_explain(findings, finding, &choice);
    if (choice.only)
        arguments_describe(findings, finding, &launched, NULL);
    struct kernel_owner owner = advice_find_owner(findings, finding, &choice);
    advice_add(findings, finding, &owner);
    g_clear_pointer(&launched.values, g_array_unref);
    g_array_unref(choice.candidates);
}
