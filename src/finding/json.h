/* A report as JSON, and back. */
#ifndef CURE_FINDING_JSON_H
#define CURE_FINDING_JSON_H

#include "base/json.h"
#include "finding/activity.h"

/* Returns a new {"schema": 1, "findings": [...]}. */
json_t *report_to_json(const report *self);

/* Adds the findings of a saved report, or none of them. Unknown fields are passed over, and
 * an unknown kind is FINDING_OTHER. */
bool report_add_json(report *self, const json_t *json, GError **error);

/* Returns a new array, from a list of struct activity. */
json_t *activities_to_json(const struct list *activities);

#endif
