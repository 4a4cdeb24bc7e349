/* The variables in which launchers tell a process its rank. */
#ifndef CURE_FORMAT_RANK_H
#define CURE_FORMAT_RANK_H

#include <limits.h>
#include <stdlib.h>

/* Returns the rank of the calling process, or -1. */
static inline int rank_from_environment(void) {
    /* The innermost launcher counts: torchrun may run under mpirun, and that under srun. */
    static const char *const names[] = {"RANK",     "OMPI_COMM_WORLD_RANK", "PMIX_RANK",
                                        "PMI_RANK", "MV2_COMM_WORLD_RANK",  "SLURM_PROCID"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = getenv(names[i]);
        char *end;
        long rank = value ? strtol(value, &end, 10) : -1;
        if (rank >= 0 && rank <= INT_MAX && end != value && *end == '\0')
            return (int)rank;
    }
    return -1;
}

#endif
