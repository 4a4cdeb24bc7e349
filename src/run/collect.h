/* Turns the files of each process into findings, as soon as it has ended, and then removes them. */
#ifndef CURE_RUN_COLLECT_H
#define CURE_RUN_COLLECT_H

#include "diagnose/job/ranks.h"
#include "run/child.h"
#include "run/dumps.h"
#include "run/guard.h"
#include "run/processes.h"

/* The caller fills in the first part, with what outlives the collector. */
struct collector {
    const struct child *child;
    const char *program; /* the command's file, or NULL */
    const struct dumps *dumps;
    const GPtrArray *report_folders;

    process_table *processes;
    report *findings;
    GPtrArray *ranks; /* the brief records of those that have ended and used NCCL, or failed */
    bool has_idle;    /* one that waits for the command's end never launched anything */
    bool has_processes, has_command, has_examined_machine;
    bool has_unwatched_fault; /* in a process without a record */
    struct guard_counts guard;
};

void collector_start(struct collector *self, const char *folder);
void collector_clear(struct collector *self);

/* Deals with the processes that had ended at the last poll, while the command runs. */
void collector_sweep(struct collector *self);

/* Deals with all the others once it has ended, and puts the findings in order. */
void collector_finish(struct collector *self);

/* Returns a new report of a process that still runs, which is also saved. */
report *collector_diagnose_running(struct collector *self, struct watched_process *process,
                                   bool is_stuck);

/* Adds the ranks that have ended and those that run. */
void collector_add_ranks(struct collector *self, job_ranks *ranks);

/* Save what a running rank is doing in the --report folders, and remove that again. */
void collector_save_state(struct collector *self, struct watched_process *process);
void collector_withdraw_state(struct watched_process *process);

#endif
