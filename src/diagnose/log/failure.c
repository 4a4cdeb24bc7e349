#include "diagnose/log/failure.h"

#include "read/log/stamp.h"

static void free_failure(void *pointer) {
    struct failure *self = pointer;
    g_ptr_array_unref(self->reasons);
    g_free(self);
}

GPtrArray *failures_new(void) {
    return g_ptr_array_new_with_free_func(free_failure);
}

static enum severity severity_of(const struct log_event *event) {
    if (event->status)
        return event->status->outcome == CURE_OUTCOME_ERROR     ? SEVERITY_ERROR
               : event->status->outcome == CURE_OUTCOME_WARNING ? SEVERITY_WARNING
                                                                : SEVERITY_NOTE;
    return event->rule->level == RULE_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING;
}

enum severity failure_severity(const struct failure *self) {
    return severity_of(self->lead);
}

/* The array ends with NULL. */
static void add_reason(struct failure *self, const struct log_event *event) {
    g_ptr_array_insert(self->reasons, (gint)self->reasons->len - 1, (void *)event);
}

static void add_event(struct failure *self, const struct log_event *event) {
    if (event->status)
        self->coded = event;
    if (event->rule)
        add_reason(self, event);
    if (!self->lead ||
        (severity_of(event) <= failure_severity(self) && event->line < self->lead->line))
        self->lead = event;
    /* Lines that the driver prints have no rank, or only the launcher's local one. */
    if (self->rank == NO_RANK && severity_of(event) == failure_severity(self)) {
        self->rank = event->rank;
        self->ranks = event->ranks;
    }
}

static struct failure *add_failure(GPtrArray *failures, const log_facts *log) {
    struct failure *self = g_new0(struct failure, 1);
    self->log = log;
    self->reasons = g_ptr_array_new();
    g_ptr_array_add(self->reasons, NULL);
    self->rank = NO_RANK;
    g_ptr_array_add(failures, self);
    return self;
}

bool failure_is_explained_by(const struct failure *self, const struct log_rule *rule) {
    FOR_EACH_REASON(reason, self) {
        if (rule_explains(rule, reason->rule->id))
            return true;
    }
    return self->coded && rule_explains_status(rule, self->coded->status);
}

/* The status that the message lacks may have been wrapped to the next line. */
static bool ends_wrapped_line(const struct failure *self, const struct log_event *event) {
    return self->coded && self->coded->line == event->line + 1 &&
           self->coded->count <= event->count && !failure_rule(self) &&
           rule_explains_status(event->rule, self->coded->status);
}

/* "The compiler failed" is the same failure as a message near it that says why. */
static bool only_restates(const struct log_event *event, const struct log_event *reason) {
    enum { NEAR = 32 };
    return event->rule->last_resort && reason->rule->level == RULE_ERROR &&
           !reason->rule->last_resort && ABS(event->line - reason->line) <= NEAR;
}

/* A rank that failed well before it lost a peer did not fail for that reason. */
static bool comes_too_late(const struct failure *self, const struct log_event *event) {
    return event->rule->from_peer && self->coded &&
           self->coded->line + FAILURE_LINES_TO_REASON < event->line;
}

/* Two events of one rule differ in their detail, so they are two failures. */
static bool belongs(const struct failure *self, const struct log_event *event) {
    if (event->rule->on_its_line)
        return ends_wrapped_line(self, event);
    if (comes_too_late(self, event))
        return false;
    bool explains_event = false;
    FOR_EACH_REASON(reason, self) {
        if (reason->rule == event->rule || reason->rule->on_its_line)
            return false;
        explains_event |= rule_explains(reason->rule, event->rule->id) ||
                          only_restates(event, reason) || only_restates(reason, event);
    }
    return explains_event || failure_is_explained_by(self, event->rule);
}

/* "The call failed", straight after a status, adds nothing to it. */
static bool only_repeats_status(const GPtrArray *failures, guint first,
                                const struct log_event *event) {
    enum { STRAIGHT_AFTER = 2 };
    for (guint i = first; event->rule->last_resort && i < failures->len; i++) {
        const struct log_event *coded = ((const struct failure *)failures->pdata[i])->coded;
        if (coded && severity_of(coded) == SEVERITY_ERROR && coded->rank == event->rank &&
            coded->line <= event->line && event->line - coded->line <= STRAIGHT_AFTER)
            return true;
    }
    return false;
}

static void place_message(GPtrArray *failures, guint first, const log_facts *log,
                          const struct log_event *event) {
    guint i = first;
    while (i < failures->len && !belongs(failures->pdata[i], event))
        i++;
    if (i < failures->len)
        add_event(failures->pdata[i], event);
    else if (!only_repeats_status(failures, first, event))
        add_event(add_failure(failures, log), event);
}

static void place_clue(GPtrArray *failures, guint first, const struct log_event *clue) {
    for (guint i = first; i < failures->len; i++) {
        if (belongs(failures->pdata[i], clue))
            add_reason(failures->pdata[i], clue);
    }
}

void failures_add(GPtrArray *failures, const log_facts *log) {
    guint first = failures->len;
    const struct log_event *const *events = (void *)log->events->pdata;
    for (guint i = 0; i < log->events->len; i++) {
        if (events[i]->status)
            add_event(add_failure(failures, log), events[i]);
    }
    for (guint i = 0; i < log->events->len; i++) {
        if (!events[i]->status && events[i]->rule->level != RULE_CLUE)
            place_message(failures, first, log, events[i]);
    }
    for (guint i = 0; i < log->events->len; i++) {
        if (!events[i]->status && events[i]->rule->level == RULE_CLUE)
            place_clue(failures, first, events[i]);
    }
}

const struct log_rule *failure_rule(const struct failure *self) {
    const struct log_event *first = self->reasons->pdata[0];
    return first && first->rule->level != RULE_CLUE ? first->rule : NULL;
}

const cure_status *failure_status(const struct failure *self) {
    return self->coded ? self->coded->status : rule_status(failure_rule(self));
}

int failure_compare(const struct failure *a, const struct failure *b) {
    const struct log_event *x = a->lead, *y = b->lead;
    bool one_writer = a->log == b->log && a->rank == b->rank;
    if (!one_writer && x->time != NO_TIME && y->time != NO_TIME && x->time != y->time)
        return x->time < y->time ? -1 : 1;
    return a->log == b->log ? (x->line > y->line) - (x->line < y->line) : 0;
}
