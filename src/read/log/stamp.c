#include "read/log/stamp.h"

#include <string.h>

#include "read/log/pattern.h"
#include "read/log/ranks.h"

enum { LONGEST_PREFIX = 240 };

#define RANK "(\\d{1,6})(?!\\d)"

/* The global rank comes first, since a line may have the local one too. */
static const char *const line_ranks[] = {
    "(?i)[[( |]rank[ =:_]{0,2}" RANK "(?:/\\d+)?(?:]|\\)| pid=| ?\\|)|^rank[ =]?" RANK ":",
    "^\\[\\d+," RANK "]<std",                  /* mpirun --tag-output */
    "^ *" RANK ": ",                           /* srun --label */
    "\\[default" RANK "]:",                    /* torchrun --tee */
    "[ _]TP" RANK "(?:]| pid=|[ _][DEP]P\\d)", /* vLLM and SGLang */
};

static const char *const path_ranks[] = {
    "(?i).*(?<![a-z])(?:rank|workerlog|worker)[-_.]?" RANK,
    "attempt_\\d+/" RANK "/[^/]+$", /* torchrun --log-dir */
};

static int first_rank(const char *const *patterns, size_t count, const char *start,
                      const char *end) {
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GMatchInfo) match = pattern_find(patterns[i], start, end);
        if (!match)
            continue;
        int rank = pattern_number(match, g_match_info_get_match_count(match) - 1);
        return rank < RANK_LIMIT ? rank : NO_RANK;
    }
    return NO_RANK;
}

int stamp_rank(const char *start, const char *end) {
    return first_rank(line_ranks, G_N_ELEMENTS(line_ranks), start,
                      start + MIN(end - start, LONGEST_PREFIX));
}

int stamp_rank_of_path(const char *path) {
    return first_rank(path_ranks, G_N_ELEMENTS(path_ranks), path, path + strlen(path));
}

static int month_named(const GMatchInfo *match, int group) {
    static const char names[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
    g_autofree char *name = g_match_info_fetch(match, group);
    const char *found = *name ? strstr(names, name) : NULL;
    return found ? (int)(found - names) / 3 + 1 : 0;
}

/* "2024-03-02T10:00:01.5", "03-02 10:00:01", "E0302 10:00:01.5", "Mar  2 10:00:01" */
int64_t stamp_time(const char *start, const char *end) {
    enum { MONTH = 1, MONTH_NAME, DAY, HOUR, MINUTE, SECOND, FRACTION };
    g_autoptr(GMatchInfo) match =
        pattern_find("(?:(?:([01]\\d)[-/]?|([A-Z][a-z]{2}) +)(\\d\\d?)[ T_])?"
                     "(?<![\\d:])([0-2]\\d):([0-5]\\d):([0-5]\\d)(?:[.,](\\d{1,6}))?",
                     start, start + MIN(end - start, LONGEST_PREFIX));
    if (!match)
        return NO_TIME;

    int64_t month = pattern_number(match, MONTH) + month_named(match, MONTH_NAME);
    int64_t hours =
        (month * 31 + pattern_number(match, DAY) + 1) * 24 + pattern_number(match, HOUR);
    int64_t seconds = (hours * 60 + pattern_number(match, MINUTE)) * 60;
    g_autofree char *digits = g_match_info_fetch(match, FRACTION);
    g_autofree char *fraction = g_strconcat("0.", digits, NULL);
    return (seconds + pattern_number(match, SECOND)) * G_USEC_PER_SEC +
           (int64_t)(g_ascii_strtod(fraction, NULL) * G_USEC_PER_SEC);
}
