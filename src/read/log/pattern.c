#include "read/log/pattern.h"

#include <stdlib.h>

static GMatchInfo *find(const char *source, GRegexCompileFlags flags, const char *start,
                        const char *end) {
    static GHashTable *compiled;
    if (!compiled)
        compiled = g_hash_table_new(NULL, NULL);
    GRegex *regex = g_hash_table_lookup(compiled, source);
    if (!regex) {
        g_autoptr(GError) error = NULL;
        regex = g_regex_new(source, G_REGEX_RAW | G_REGEX_DUPNAMES | flags, 0, &error);
        g_assert_no_error(error);
        g_hash_table_insert(compiled, (void *)source, regex);
    }
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match_full(regex, start, end - start, 0, 0, &match, NULL)
               ? g_steal_pointer(&match)
               : NULL;
}

GMatchInfo *pattern_find(const char *source, const char *start, const char *end) {
    return find(source, 0, start, end);
}

GMatchInfo *pattern_find_unspaced(const char *source, const char *start, const char *end) {
    return find(source, G_REGEX_EXTENDED, start, end);
}

bool pattern_is_in(const char *source, const char *start, const char *end) {
    g_autoptr(GMatchInfo) match = pattern_find(source, start, end);
    return match != NULL;
}

int pattern_number(const GMatchInfo *match, int group) {
    g_autofree char *digits = g_match_info_fetch(match, group);
    return digits ? (int)strtol(digits, NULL, 10) : 0;
}
