#include "diagnose/log/job.h"

#include "diagnose/words.h"
#include "finding/cause.h"

#include "diagnose/log/consequence.h"
#include "finding/setup_cause.h"

static rank_set *ranks_that_waited(const GPtrArray *failures) {
    rank_set *ranks = rank_set_new();
    for (guint i = 0; i < failures->len; i++) {
        const struct failure *failure = failures->pdata[i];
        if (consequence_is_from_peer(failure)) {
            rank_set_add_all(ranks, failure->ranks);
            rank_set_add(ranks, failure->log->rank);
        }
    }
    return ranks;
}

/* Adds the ranks that printed a traceback, and are not among those that waited. */
static void add_raised(rank_set *raised, const rank_set *waiting, const log_facts *log) {
    for (guint i = 0; i < log->events->len; i++) {
        const struct log_event *event = log->events->pdata[i];
        if (!event->rule || !rule_explains(event->rule, RULE_TRACEBACK))
            continue;
        FOR_EACH_RANK(rank, event->ranks) {
            if (!rank_set_has(waiting, rank))
                rank_set_add(raised, rank);
        }
    }
}

/* Ranks count from 0, so there are all those below the highest that is seen. */
static void add_silent(rank_set *silent, const rank_set *waiting, log_facts *const *logs,
                       size_t count) {
    int highest = NO_RANK;
    FOR_EACH_RANK(rank, waiting) {
        highest = rank;
    }
    for (size_t i = 0; i < count; i++)
        highest = MAX(highest, logs[i]->rank);
    for (int rank = 0; rank <= highest; rank++) {
        if (!rank_set_has(waiting, rank))
            rank_set_add(silent, rank);
    }
}

static void blame(report *findings, struct finding *finding, const rank_set *raised) {
    const char *ranks = words_ranks(findings, raised);
    finding->summary =
        report_string(findings, "%s raised an exception, and %s", ranks, finding->summary);
    finding->cause = CAUSE_FAILED_RANK;
    finding->causes = finding->fixes = (struct list){0};
    report_say(findings, &finding->fixes, "read the traceback of %s: the others only followed",
               ranks);
}

void job_tell_absent(report *findings, struct finding *finding, const GPtrArray *failures,
                     log_facts *const *logs, size_t count) {
    g_autoptr(rank_set) waiting = ranks_that_waited(failures);
    g_autoptr(rank_set) raised = rank_set_new();
    g_autoptr(rank_set) silent = rank_set_new();
    if (rank_set_is_empty(waiting))
        return;
    for (size_t i = 0; i < count; i++)
        add_raised(raised, waiting, logs[i]);
    add_silent(silent, waiting, logs, count);

    if (!rank_set_is_empty(raised))
        blame(findings, finding, raised);
    else if (!rank_set_is_empty(silent) && (rank_set_has_several(waiting) || count > 1))
        report_say(findings, &finding->evidence, "these logs have no such report from %s",
                   words_ranks(findings, silent));
}
