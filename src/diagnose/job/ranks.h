/* The ranks of a job, and their communicators. It keeps little of each, so that thousands fit. */
#ifndef CURE_DIAGNOSE_JOB_RANKS_H
#define CURE_DIAGNOSE_JOB_RANKS_H

#include "finding/report.h"
#include "read/record/record.h"

struct rank_process {
    const struct process *process;
    struct record_process facts; /* without its strings */
    const struct launch *at;     /* or NULL */
    bool has_faulted;
    bool is_blocked; /* it has long waited in the driver, or was ended for that */
    bool has_lost_steps;
    const struct rank_step *first_unfinished; /* or NULL */
};

struct rank_step {
    struct record_collective collective;
    const struct launch *at;
};

/* A process's part in a communicator. */
struct rank_member {
    const struct rank_process *process;
    int rank;             /* in the communicator */
    int name;             /* what the user calls it: the launcher's rank, or else the same */
    uint64_t collectives; /* how many it has enqueued */
    struct list steps;    /* of struct rank_step, oldest first */
};

struct rank_group {
    uint64_t id;
    int size;
    bool is_renumbered;  /* some member's name is not its rank */
    GPtrArray *members;  /* of struct rank_member */
    GHashTable *by_rank; /* the same */
};

typedef struct job_ranks {
    report *findings;    /* which owns the places, and is not owned */
    GPtrArray *groups;   /* of struct rank_group */
    GHashTable *by_id;   /* the same */
    GHashTable *by_name; /* of struct rank_process, by the launcher's rank */
    GHashTable *places;  /* of struct launch, by their frames */
    arena *memory;
} job_ranks;

job_ranks *job_ranks_new(report *findings);
void job_ranks_free(job_ranks *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(job_ranks, job_ranks_free)

/* Adds the process of a brief record that has been resolved. */
void job_ranks_add(job_ranks *self, const record *facts);

static inline const struct rank_member *rank_group_member(const struct rank_group *group,
                                                          int rank) {
    return g_hash_table_lookup(group->by_rank, GINT_TO_POINTER(rank));
}

#endif
