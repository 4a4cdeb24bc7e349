/* The catalog of messages that carry no status, or that say why a status came. The rows are in
 * rules/, and docs/logs.md tells how to add one. */
#ifndef CURE_READ_LOG_RULE_H
#define CURE_READ_LOG_RULE_H

#include <stdbool.h>

#include <cure/status.h>

enum rule_level {
    RULE_ERROR,
    RULE_WARNING,
    RULE_CLUE, /* is no finding by itself, and only adds to what it explains */
};

/* Names the function of diagnose/log/ that reasons from the captured values. */
enum reasoning {
    REASON_NONE,
    REASON_ACCESS,
    REASON_ARCHITECTURE,
    REASON_ASSERTION,
    REASON_BLAS_PARAMETER,
    REASON_COMPILER_TARGET,
    REASON_DRIVER_VERSION,
    REASON_EXCEPTION,
    REASON_FREE_MEMORY,
    REASON_MEMORY_SHARE,
    REASON_MMU_FAULT,
    REASON_PTX_VERSION,
    REASON_REFUSED_GPU,
    REASON_SHORTAGE,
    REASON_COUNT
};

/* One way in which programs word it. */
struct rule_message {
    const char *phrase;  /* is found by its letters and digits alone */
    const char *pattern; /* if not NULL, the line must match it too */
    int more_lines;      /* that the pattern sees, each after a '\n' */
};

enum { RULE_MOST_MESSAGES = 24, RULE_MOST_FIGURES = 20, RULE_MOST_ADVICE = 6 };

/* The patterns capture values in named groups. Lines that differ in `detail` are separate events.
 * A group whose name starts with `all_` collects every match. */
struct log_rule {
    const char *id;    /* never changes once released; NULL for a clue */
    const char *cause; /* where the message proves one */
    enum rule_level level;
    enum reasoning reasoning; /* what it concludes takes the place of the words below */
    struct rule_message messages[RULE_MOST_MESSAGES];

    /* These are sought in the lines around the message, with all spaces and line breaks taken out,
     * and need not match. So a number in one must have some fixed text after it. */
    const char *figures[RULE_MOST_FIGURES];

    /* The statuses, and the ids of rules, that report the same failure. Parted by spaces. */
    const char *explains;
    bool on_its_line; /* explains a status only there, since elsewhere it is another failure */
    bool last_resort; /* is tried on a line only if no other rule fits it */
    bool from_peer;   /* is what a rank reports when another has failed */

    /* {name} stands for a value, {name:size} for one that is a size, and <<text>> is left out if it
     * lacks a value. Advice that starts as "for JAX, " does is kept for logs of that framework.
     * Without any fixes, the advice for the status stays. */
    const char *summary;
    const char *causes[RULE_MOST_ADVICE];
    const char *fixes[RULE_MOST_ADVICE];
};

/* Of two rules that fit a line by the same phrase, the earlier counts. Ends with a rule that has no
 * message. */
extern const struct log_rule rules[];

#define FOR_EACH_RULE(rule)                                                                        \
    for (const struct log_rule *rule = rules; rule->messages[0].phrase; rule++)

#define FOR_EACH_MESSAGE(message, rule)                                                            \
    for (const struct rule_message *message = (rule)->messages;                                    \
         message < (rule)->messages + RULE_MOST_MESSAGES && message->phrase; message++)

/* The rule for an Xid that the catalog lacks, which no phrase leads to. */
extern const struct log_rule rule_of_unlisted_xid;

/* Among what a clue explains, this marks the ranks that raised an exception of any kind. */
#define RULE_TRACEBACK "traceback"

/* Tells whether `name`, which may be NULL, is among those that the rule explains. */
bool rule_explains(const struct log_rule *rule, const char *name);

/* The same for a status, or any of its twins. */
bool rule_explains_status(const struct log_rule *rule, const cure_status *status);

/* Returns the status that the rule's failure gives, which it lists first, or NULL. */
const cure_status *rule_status(const struct log_rule *rule);

#endif
