/* What a log reports. */
#ifndef CURE_READ_LOG_FACTS_H
#define CURE_READ_LOG_FACTS_H

#include <stdint.h>

#include <glib.h>

#include <cure/status.h>

#include "read/log/ranks.h"
#include "read/log/rule.h"

/* How a line gave a status, from the least certain way to the most. */
enum log_form { LOG_NUMBER, LOG_MESSAGE, LOG_NAME };

/* A status, the message of a rule, or a line that has both, with its repeats folded in. */
struct log_event {
    const cure_status *status;   /* or NULL */
    enum log_form form;          /* the most certain of all its appearances */
    const struct log_rule *rule; /* or NULL */
    GHashTable *values;          /* what the rule's patterns captured, by the name of the group */

    /* Of the first appearance: by the clock where ranks give it, and else in the file. */
    int64_t line; /* from 1 */
    char *quote;  /* that line, or of a long one the part that matters */
    int rank;     /* or NO_RANK */
    int64_t time; /* as stamp_time() gives it */

    /* Of all. */
    int64_t count;
    rank_set *ranks;
};

typedef struct log_facts {
    char *name;          /* of the file, or NULL */
    int rank;            /* that the name gives, or NO_RANK */
    GPtrArray *events;   /* of struct log_event, in order of first appearance */
    unsigned frameworks; /* of enum framework: those that the lines around the events show */
} log_facts;

log_facts *log_facts_new(const char *name);
void log_facts_free(log_facts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(log_facts, log_facts_free)

/* Returns what the group of that name captured, or NULL. */
const char *log_event_text(const struct log_event *event, const char *name);

#endif
