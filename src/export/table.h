/* Statuses and attributes alike as tables of constants, which is all that source code needs. */
#ifndef CURE_EXPORT_TABLE_H
#define CURE_EXPORT_TABLE_H

#include <glib.h>

#include "export/selection.h"

struct constant {
    const char *name;
    int value;
    const char *meaning; /* may be NULL */
    bool alias;
};

struct constant_table {
    char *title;       /* "cuDNN before 9 statuses" */
    char *type;        /* "cudnn_before_9_status" */
    char *suffix;      /* "_before_9", which tells an older numbering from today's; else empty */
    GArray *constants; /* of struct constant */
};

/* Returns an array that owns a table for each thing selected. */
GPtrArray *export_tables(const struct export_selection *selection);

#endif
