/* The assertions that people meet in PyTorch's kernels: what each means, and how to fix it. */
#ifndef CURE_DIAGNOSE_ASSERTIONS_H
#define CURE_DIAGNOSE_ASSERTIONS_H

#include "diagnose/explanation.h"

struct failed_assertion {
    const char *text;      /* its condition, as the driver prints it */
    const char *function;  /* that holds it, or its kernel, in any spelling; or NULL */
    const char *operation; /* the function of PyTorch that is proved to have run it, or NULL */
    struct number bound;   /* that an index must stay below, unless the text has it */
};

struct explanation assertions_explain(report *findings, const struct failed_assertion *failed);

/* Returns part of the name of the kernel that has an assertion, if the driver's line names only a
 * lambda in it. Otherwise returns NULL. */
const char *assertions_kernel(const char *text);

/* Returns which of a kernel's `count` arguments is the bound that its assertion checks, or -1. */
int assertions_bound_argument(const char *text, const char *kernel, size_t count);

/* Returns the bound that an assertion checks, if it lies in the lambda whose bytes are given. */
struct number assertions_captured_bound(const char *text, const char *kernel, const uint8_t *lambda,
                                        size_t size);

/* Returns the name of the argument that a generated kernel's assertion has for its bound, or NULL.
 * It lives as long as the report. */
const char *assertions_bound_name(report *findings, const char *text);

#endif
