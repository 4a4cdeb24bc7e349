/* Finds the collective at which a job has stopped. */
#ifndef CURE_DIAGNOSE_JOB_STALL_H
#define CURE_DIAGNOSE_JOB_STALL_H

#include "diagnose/job/ranks.h"

/* Each is a better explanation than the one before. */
enum stall_kind {
    STALL_NONE,
    STALL_ALL_CAME, /* as far as the facts go */
    STALL_IN_OTHER, /* the absent rank itself waits in another collective */
    STALL_ABSENT,
    STALL_FAILED,   /* a rank faulted or ended first */
    STALL_MISMATCH, /* which may well be why */
};

struct stall {
    enum stall_kind kind;
    const struct rank_group *group;
    const struct rank_member *member; /* one that has enqueued the step */
    const struct rank_step *step;
    const struct rank_process *absent; /* the one that the kind is about, if any */
    int absent_name;
};

struct stall stall_find(const job_ranks *ranks);

/* Returns a member's part in the same collective or transfer as `step`, or NULL. */
const struct rank_step *stall_counterpart(const struct rank_member *member,
                                          const struct rank_step *step);

/* Tells whether two parts of one collective or transfer do not fit together. */
bool stall_steps_differ(const struct rank_step *a, const struct rank_step *b);

/* Tells whether a rank of the group takes part in a step. */
bool stall_involves(const struct rank_step *step, int rank);

/* Returns the process of a rank that is proved not to have come to a step, or NULL. */
const struct rank_process *stall_absentee(const job_ranks *ranks, const struct rank_group *group,
                                          const struct rank_step *step, int rank);

#endif
