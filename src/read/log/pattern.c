#include "read/log/pattern.h"

#include <stdlib.h>

enum spaces { SPACES_AS_WRITTEN, SPACES_OPTIONAL, SPACES_IGNORED };

static GRegex *compile(const char *source, enum spaces spaces) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *p = source; *p; p++) {
        g_string_append_c(text, *p);
        if (spaces == SPACES_OPTIONAL && *p == ' ' && p > source && g_ascii_isalpha(p[-1]) &&
            (g_ascii_isalpha(p[1]) || p[1] == '.' || p[1] == '\''))
            g_string_append_c(text, '?');
    }
    GRegexCompileFlags flags = G_REGEX_RAW | G_REGEX_DUPNAMES | G_REGEX_OPTIMIZE |
                               (spaces == SPACES_IGNORED ? G_REGEX_EXTENDED : 0);
    g_autoptr(GError) error = NULL;
    GRegex *regex = g_regex_new(text->str, flags, 0, &error);
    g_assert_no_error(error);
    return regex;
}

static GMatchInfo *find(const char *source, enum spaces spaces, const char *start,
                        const char *end) {
    static GHashTable *compiled;
    if (!compiled)
        compiled = g_hash_table_new(NULL, NULL);
    GRegex *regex = g_hash_table_lookup(compiled, source);
    if (!regex) {
        regex = compile(source, spaces);
        g_hash_table_insert(compiled, (void *)source, regex);
    }
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match_full(regex, start, end - start, 0, 0, &match, NULL)
               ? g_steal_pointer(&match)
               : NULL;
}

GMatchInfo *pattern_find(const char *source, const char *start, const char *end) {
    return find(source, SPACES_AS_WRITTEN, start, end);
}

GMatchInfo *pattern_find_unwrapped(const char *source, const char *start, const char *end) {
    return find(source, SPACES_OPTIONAL, start, end);
}

GMatchInfo *pattern_find_unspaced(const char *source, const char *start, const char *end) {
    return find(source, SPACES_IGNORED, start, end);
}

bool pattern_is_in(const char *source, const char *start, const char *end) {
    g_autoptr(GMatchInfo) match = pattern_find(source, start, end);
    return match != NULL;
}

int pattern_number(const GMatchInfo *match, int group) {
    g_autofree char *digits = g_match_info_fetch(match, group);
    return digits ? (int)strtol(digits, NULL, 10) : 0;
}
