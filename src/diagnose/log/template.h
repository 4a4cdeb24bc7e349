/* Fills the words of a rule with what it captured, as read/log/rule.h describes. */
#ifndef CURE_DIAGNOSE_LOG_TEMPLATE_H
#define CURE_DIAGNOSE_LOG_TEMPLATE_H

#include "finding/report.h"
#include "read/log/facts.h"

/* Returns a string that lives as long as the report, or NULL if it lacks a value that it needs. */
const char *template_fill(report *findings, const char *words, const struct log_event *event);

#endif
