#include "diagnose/log/log.h"

#include "diagnose/log/consequence.h"
#include "diagnose/log/job.h"
#include "diagnose/log/spread.h"
#include "diagnose/status.h"
#include "read/log/family.h"

/* Only a name binds a status to the driver or the runtime, and only a number to an era. */
static const cure_status *seen_from(const struct log_event *event, cure_library only) {
    const cure_status *status = event->status;
    if (only == CURE_LIBRARY_UNKNOWN || status->library == only)
        return status;
    if (family_of(status->library) != family_of(only))
        return NULL;
    const cure_status *renumbered = cure_status_find(only, status->value);
    return event->form == LOG_NUMBER && renumbered ? renumbered : cure_status_twin(status, only);
}

static void note_numbering(report *findings, struct finding *finding, const cure_status *status,
                           enum log_form form) {
    cure_library family = family_of(status->library);
    if (status->library == family_earlier(family)) {
        const cure_status *today = cure_status_twin(status, family);
        if (today && today->value != status->value)
            report_say(findings, &finding->evidence,
                       "%d is its number in older releases; today it is %d", status->value,
                       today->value);
        return;
    }
    const cure_status *earlier = cure_status_find(family_earlier(status->library), status->value);
    if (form == LOG_NUMBER && earlier && !family_same_condition(status, earlier))
        report_say(findings, &finding->evidence,
                   "the log gives only the number, which in older releases meant %s",
                   earlier->name);
}

static void add_quote(report *findings, struct finding *finding, const struct log_event *event) {
    report_say(findings, &finding->evidence, "line %" G_GINT64_FORMAT ": %s", event->line,
               event->quote);
}

/* Quotes the line that first reports it, that of its reason and that of its status, each once. */
static void add_quotes(report *findings, struct finding *finding, const struct spread *spread) {
    const struct log_event *lead = spread->first->lead, *coded = spread->first->coded;
    const struct log_event *source = spread->account.source ? spread->account.source : lead;
    report_say(findings, &finding->evidence, "%s", lead->quote);
    if (source->line != lead->line)
        add_quote(findings, finding, source);
    if (coded && coded->line != lead->line && coded->line != source->line)
        add_quote(findings, finding, coded);
}

static void tell_origin(report *findings, struct finding *finding, const struct failure *failure) {
    const struct failure *origin = failure->origin;
    g_autoptr(GString) text = g_string_new("it comes after ");
    g_string_append(text, origin->coded ? origin->coded->status->name : "the failure");
    if (origin->rank != NO_RANK && origin->rank != failure->rank)
        g_string_append_printf(text, " of rank %d", origin->rank);
    g_string_append_printf(text, ", on line %" G_GINT64_FORMAT, origin->lead->line);
    if (origin->log != failure->log)
        g_string_append_printf(text, " of %s", origin->log->name);
    report_say(findings, &finding->evidence, "%s", text->str);
}

static void place(report *findings, struct finding *finding, const struct spread *spread) {
    const struct log_event *lead = spread->first->lead;
    finding->input = report_copy(findings, spread->first->log->name);
    finding->line = known(lead->line);
    finding->count = known(spread->count);
    if (spread->first->rank == NO_RANK)
        return;
    struct process *process = report_alloc(findings, sizeof *process);
    process->rank = known(spread->first->rank);
    finding->process = process;
}

/* Returns NULL if the failure is not of that library. */
static struct finding *add_spread(report *findings, const struct spread *spread,
                                  cure_library only) {
    const struct failure *failure = spread->first;
    const cure_status *status = failure->coded ? seen_from(failure->coded, only) : NULL;
    if (!status && only != CURE_LIBRARY_UNKNOWN)
        return NULL;

    struct finding *finding = status ? diagnose_status(findings, status)
                                     : report_add(findings, FINDING_HINT, failure_severity(failure),
                                                  "%s", failure->lead->quote);
    account_apply(&spread->account, findings, finding, spread->frameworks);
    place(findings, finding, spread);
    add_quotes(findings, finding, spread);
    if (status)
        note_numbering(findings, finding, status, failure->coded->form);
    spread_tell(spread, findings, finding);
    finding->follows = failure->origin != NULL;
    if (finding->follows)
        tell_origin(findings, finding, failure);
    return finding;
}

void diagnose_logs(report *findings, log_facts *const *logs, size_t count, cure_library only) {
    g_autoptr(GPtrArray) failures = failures_new();
    for (size_t i = 0; i < count; i++)
        failures_add(failures, logs[i]);
    consequences_mark(failures);

    g_autoptr(GPtrArray) spreads = spreads_of(findings, failures);
    for (guint i = 0; i < spreads->len; i++) {
        const struct spread *spread = spreads->pdata[i];
        struct finding *finding = add_spread(findings, spread, only);
        if (finding && !finding->follows && consequence_is_from_peer(spread->first))
            job_tell_absent(findings, finding, failures, logs, count);
    }
}
