/* A report as JSON, and back. */
#ifndef CURE_REPORT_JSON_H
#define CURE_REPORT_JSON_H

#include <stdio.h>

#include <jansson.h>

#include "report/report.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Returns a new {"schema": 1, "findings": [...]}. */
json_t *report_to_json(const report *self);

/* Returns a new JSON string of any bytes, or JSON's null for NULL. */
json_t *json_text(const char *bytes);

/* Returns a new string of indented ASCII that ends with a newline. */
char *json_to_text(const json_t *json);

/* Prints that string. The caller checks the stream. */
void json_print(const json_t *json, FILE *stream);

/* Adds the findings of a saved report, or none of them. Unknown fields are passed over. */
bool report_add_json(report *self, const json_t *json, GError **error);

#endif
