/* Turns the files of each process into findings, as soon as it has ended, and then removes them. */
#ifndef CURE_RUN_COLLECT_H
#define CURE_RUN_COLLECT_H

#include "finding/report.h"
#include "run/child.h"
#include "run/dumps.h"
#include "run/guard.h"
#include "run/hang.h"

/* The caller fills in the first part, with what outlives the collector. */
struct collector {
    const char *folder;
    const struct child *child;
    const char *program; /* the command's file, or NULL */
    const struct dumps *dumps;
    hang_watch *hangs;
    const GPtrArray *report_folders;

    report *findings;
    GHashTable *put_off; /* the paths of records that wait for the command's end */
    bool has_idle;       /* one of those never launched anything */
    bool has_processes, has_command, has_examined_machine;
    bool has_unwatched_fault; /* in a process without a record */
    struct guard_counts guard;
};

void collector_start(struct collector *self);
void collector_clear(struct collector *self);

/* Deals with the processes that have ended, while the command runs. */
void collector_sweep(struct collector *self);

/* Deals with all the others once it has ended, and puts the findings in order. */
void collector_finish(struct collector *self);

#endif
