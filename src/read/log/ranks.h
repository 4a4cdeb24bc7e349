/* A set of the ranks of a job. */
#ifndef CURE_READ_LOG_RANKS_H
#define CURE_READ_LOG_RANKS_H

#include <stdbool.h>

#include <glib.h>

/* A rank is below RANK_LIMIT, which bounds the size of a set. */
enum { NO_RANK = -1, RANK_LIMIT = 1 << 17 };

typedef GArray rank_set;

rank_set *rank_set_new(void);
#define rank_set_free g_array_unref
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rank_set, rank_set_free)

/* Passes over NO_RANK. */
void rank_set_add(rank_set *self, int rank);
void rank_set_add_all(rank_set *self, const rank_set *other);

bool rank_set_has(const rank_set *self, int rank);

/* Tells whether it has every rank of `other`. */
bool rank_set_covers(const rank_set *self, const rank_set *other);

/* Tells whether they have a rank in common. */
bool rank_set_meets(const rank_set *self, const rank_set *other);

/* Returns the lowest rank above `rank`, or NO_RANK. */
int rank_set_next(const rank_set *self, int rank);

/* Returns a new string: "rank 2", or "ranks 0-3, 7". */
char *rank_set_to_text(const rank_set *ranks);

static inline bool rank_set_is_empty(const rank_set *self) {
    return self->len == 0;
}

static inline bool rank_set_has_several(const rank_set *self) {
    return rank_set_next(self, rank_set_next(self, NO_RANK)) != NO_RANK;
}

#define FOR_EACH_RANK(rank, set)                                                                   \
    for (int rank = rank_set_next(set, NO_RANK); rank != NO_RANK; rank = rank_set_next(set, rank))

#endif
