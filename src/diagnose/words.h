/* How findings about kernels name things. The strings live as long as the report. */
#ifndef CURE_DIAGNOSE_WORDS_H
#define CURE_DIAGNOSE_WORDS_H

#include "finding/report.h"
#include "read/log/ranks.h"

/* The whole demangled name of a symbol, or NULL for NULL. */
const char *words_name(report *findings, const char *symbol);

/* A demangled name, short enough for a sentence. */
const char *words_short(report *findings, const char *name);

/* "train.py:12 in step" */
const char *words_place(report *findings, const struct place *place);

/* "kernel `gather`", or "a kernel" for NULL. */
const char *words_kernel(report *findings, const char *name);

/* "(2,0,0)" */
const char *words_position(report *findings, struct triple position);

/* "<<<4, (16,4,1)>>>", from a finding's grid_size and block_size. */
const char *words_launch_sizes(report *findings, const struct finding *finding);

/* "rank 2", or "ranks 0-3, 7" */
const char *words_ranks(report *findings, const rank_set *ranks);

/* "50,257" */
const char *words_count(report *findings, int64_t number);

/* "64 MiB", or "100 bytes" */
const char *words_size(report *findings, uint64_t bytes);

/* The same where every byte counts: "64 MiB", or "4,004 bytes" */
const char *words_bytes(report *findings, uint64_t bytes);

static inline const char *words_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif
