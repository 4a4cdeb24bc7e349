#include "diagnose/log/account.h"

#include "diagnose/log/reasoning.h"
#include "diagnose/log/template.h"
#include "read/log/framework.h"

static reasoner *const reasoners[REASON_COUNT] = {
    [REASON_ACCESS] = reason_access,
    [REASON_ARCHITECTURE] = reason_architecture,
    [REASON_ASSERTION] = reason_assertion,
    [REASON_BLAS_PARAMETER] = reason_blas_parameter,
    [REASON_COMPILER_TARGET] = reason_compiler_target,
    [REASON_DRIVER_VERSION] = reason_driver_version,
    [REASON_EXCEPTION] = reason_exception,
    [REASON_FREE_MEMORY] = reason_free_memory,
    [REASON_MEMORY_SHARE] = reason_memory_share,
    [REASON_MMU_FAULT] = reason_mmu_fault,
    [REASON_PTX_VERSION] = reason_ptx_version,
    [REASON_REFUSED_GPU] = reason_refused_gpu,
    [REASON_SHORTAGE] = reason_shortage,
};

static void append_known(report *findings, struct list *list, const char *line) {
    if (line)
        report_append(findings, list, line);
}

static struct account in_words_of_rule(report *findings, const struct log_event *event) {
    const struct log_rule *rule = event->rule;
    struct account account = {.cause = rule->cause};
    if (rule->summary)
        account.summary = template_fill(findings, rule->summary, event);
    for (size_t i = 0; i < RULE_MOST_ADVICE; i++) {
        if (rule->causes[i])
            append_known(findings, &account.causes,
                         template_fill(findings, rule->causes[i], event));
        if (rule->fixes[i])
            append_known(findings, &account.fixes, template_fill(findings, rule->fixes[i], event));
    }
    return account;
}

static struct account as_concluded(report *findings, const struct conclusion *conclusion) {
    struct account account = {.summary = conclusion->why.summary,
                              .cause = conclusion->why.cause,
                              .harmless = conclusion->harmless};
    append_known(findings, &account.fixes, conclusion->why.fix);
    append_known(findings, &account.fixes, conclusion->other_fix);
    return account;
}

static struct account account_by(report *findings, const struct failure *failure,
                                 const struct log_event *event) {
    const struct premises given = {findings, event, failure->coded ? failure->coded->status : NULL,
                                   failure->log->frameworks};
    reasoner *reason = reasoners[event->rule->reasoning];
    struct conclusion conclusion = reason ? reason(&given) : (struct conclusion){0};
    struct account account = conclusion.why.summary ? as_concluded(findings, &conclusion)
                                                    : in_words_of_rule(findings, event);
    account.assertion = conclusion.assertion;
    account.id = event->rule->id;
    account.source = event;
    return account;
}

/* A reason for the present one is better than it, and so is a proved cause than none. A clue does
 * not overrule a proved cause. */
static bool is_better(const struct account *other, const struct account *present) {
    if (!other->summary || !present->summary)
        return other->summary != NULL;
    const struct log_rule *rule = other->source->rule;
    if (present->cause && rule->level == RULE_CLUE)
        return false;
    return rule_explains(rule, present->id) ||
           (present->source->rule->last_resort && !rule->last_resort) ||
           (other->cause && !present->cause && !rule_explains(present->source->rule, other->id));
}

struct account account_of(report *findings, const struct failure *failure) {
    struct account best = {0};
    FOR_EACH_REASON(reason, failure) {
        struct account other = account_by(findings, failure, reason);
        if (is_better(&other, &best))
            best = other;
    }
    if (!best.id && failure_rule(failure))
        best.id = failure_rule(failure)->id;
    return best;
}

static struct list for_frameworks(report *findings, struct list advice, unsigned frameworks) {
    struct list kept = {0};
    for (size_t i = 0; i < advice.count; i++) {
        unsigned meant_for = framework_of_advice(advice.items[i]);
        if (!meant_for || (meant_for & frameworks))
            report_append(findings, &kept, advice.items[i]);
    }
    return kept;
}

void account_apply(const struct account *self, report *findings, struct finding *finding,
                   unsigned frameworks) {
    bool advises = self->summary && self->fixes.count > 0;
    if (self->summary)
        finding->summary = self->summary;
    if (self->harmless)
        finding->severity = SEVERITY_NOTE;
    finding->id = self->id;
    finding->cause = self->cause;
    finding->assertion = self->assertion;
    finding->causes =
        for_frameworks(findings, advises ? self->causes : finding->causes, frameworks);
    finding->fixes = for_frameworks(findings, advises ? self->fixes : finding->fixes, frameworks);
}
