#include "diagnose/log/spelling.h"

#include <stdint.h>
#include <string.h>

#include <cure/status.h>

#include "read/log/wording.h"

enum { LONGEST_NAME = 80, MOST_SUGGESTIONS = 3, SHORTEST_PART = 6 };

char *spelling_letters(const char *text) {
    GString *letters = g_string_new(NULL);
    for (; *text; text++) {
        if (g_ascii_isalnum(*text))
            g_string_append_c(letters, g_ascii_tolower(*text));
    }
    return g_string_free(letters, false);
}

bool spelling_has_letters(const char *text, const char *letters) {
    for (; *text; text++) {
        if (g_ascii_isalnum(*text) && g_ascii_tolower(*text) != *letters++)
            return false;
    }
    return !*letters;
}

/* Levenshtein's distance. `b` has at most LONGEST_NAME characters. */
static size_t edits_between(const char *a, const char *b) {
    size_t row[LONGEST_NAME + 1], size = strlen(b);
    for (size_t j = 0; j <= size; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= size; j++) {
            size_t replaced = diagonal + (*a != b[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[size];
}

/* Returns SIZE_MAX if the name is not near. A part of the name is as far as still counts. */
static size_t distance(const char *name, const char *letters) {
    g_autofree char *whole = spelling_letters(name);
    g_autofree char *stem = spelling_letters(wording_stem(name) ? wording_stem(name) : name);
    size_t farthest = strlen(letters) / 4;
    size_t edits = edits_between(whole, letters), stem_edits = edits_between(stem, letters);
    if (MIN(edits, stem_edits) <= farthest)
        return MIN(edits, stem_edits);
    return strlen(letters) >= SHORTEST_PART && strstr(whole, letters) ? farthest : SIZE_MAX;
}

static gboolean has_same_name(const void *a, const void *b) {
    return g_str_equal(((const cure_status *)a)->name, ((const cure_status *)b)->name);
}

GPtrArray *spelling_nearest(const GPtrArray *statuses, const char *typed) {
    GPtrArray *nearest = g_ptr_array_new();
    g_autofree char *letters = spelling_letters(typed);
    if (strlen(letters) > LONGEST_NAME)
        return nearest;

    size_t best = SIZE_MAX - 1;
    for (guint i = 0; i < statuses->len; i++) {
        const cure_status *status = statuses->pdata[i];
        size_t apart = distance(status->name, letters);
        if (apart > best / 2)
            continue;
        /* Of twins with the same letters, the one in the style that was typed is nearer. */
        size_t score = 2 * apart + (!strchr(typed, '_') != !strchr(status->name, '_'));
        if (score < best)
            g_ptr_array_set_size(nearest, 0);
        best = MIN(best, score);
        if (score == best && nearest->len < MOST_SUGGESTIONS &&
            !g_ptr_array_find_with_equal_func(nearest, status, has_same_name, NULL))
            g_ptr_array_add(nearest, (void *)status);
    }
    return nearest;
}
