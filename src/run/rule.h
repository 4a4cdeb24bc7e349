/* The rules of `cure run --fail`. */
#ifndef CURE_RUN_RULE_H
#define CURE_RUN_RULE_H

#include <stdbool.h>
#include <stdint.h>

#include <glib.h>

struct fail_rule {
    const char *function; /* of the driver, without a suffix */
    uint64_t first, last; /* the calls that fail, counted from 1 */
    int status;           /* of the driver */
};

/* Reads FUNCTION[:N[+]]=STATUS, or sets a RECORD_ERROR that says what is wrong with it. */
bool fail_rule_parse(const char *text, struct fail_rule *rule, GError **error);

#endif
