#include "read/log/ranks.h"

#include <limits.h>

rank_set *rank_set_new(void) {
    return g_array_new(false, true, sizeof(guint8));
}

void rank_set_add(rank_set *self, int rank) {
    if (rank == NO_RANK)
        return;
    guint byte = (guint)rank / CHAR_BIT;
    g_array_set_size(self, MAX(self->len, byte + 1));
    g_array_index(self, guint8, byte) |= 1U << rank % CHAR_BIT;
}

void rank_set_add_all(rank_set *self, const rank_set *other) {
    g_array_set_size(self, MAX(self->len, other->len));
    for (guint byte = 0; byte < other->len; byte++)
        g_array_index(self, guint8, byte) |= g_array_index(other, guint8, byte);
}

bool rank_set_has(const rank_set *self, int rank) {
    return rank >= 0 && (guint)rank / CHAR_BIT < self->len &&
           (g_array_index(self, guint8, rank / CHAR_BIT) >> rank % CHAR_BIT & 1);
}

bool rank_set_covers(const rank_set *self, const rank_set *other) {
    FOR_EACH_RANK(rank, other) {
        if (!rank_set_has(self, rank))
            return false;
    }
    return true;
}

bool rank_set_meets(const rank_set *self, const rank_set *other) {
    for (guint byte = 0; byte < MIN(self->len, other->len); byte++) {
        if (g_array_index(self, guint8, byte) & g_array_index(other, guint8, byte))
            return true;
    }
    return false;
}

int rank_set_next(const rank_set *self, int rank) {
    while ((guint)++rank < self->len * CHAR_BIT) {
        if (rank_set_has(self, rank))
            return rank;
    }
    return NO_RANK;
}

char *rank_set_to_text(const rank_set *ranks) {
    enum { MOST_RUNS = 8 };
    GString *text = g_string_new(rank_set_has_several(ranks) ? "ranks" : "rank");
    int runs = 0, rank = rank_set_next(ranks, NO_RANK);
    for (; rank != NO_RANK && runs < MOST_RUNS; rank = rank_set_next(ranks, rank)) {
        g_string_append_printf(text, "%s %d", runs++ > 0 ? "," : "", rank);
        int start = rank;
        while (rank_set_has(ranks, rank + 1))
            rank++;
        if (rank > start)
            g_string_append_printf(text, "-%d", rank);
    }
    if (rank != NO_RANK)
        g_string_append(text, " and more");
    return g_string_free(text, false);
}
