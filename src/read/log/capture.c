#include "read/log/capture.h"

#include <stdint.h>
#include <string.h>

#include "read/log/line.h"
#include "read/log/pattern.h"

enum { LONGEST_COLLECTION = 512 };

/* The text that was matched, and where each of its bytes lies in `original`, if that differs. */
struct matched_text {
    const char *original;
    const uint16_t *places;
};

GHashTable *capture_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

/* Makes each run of spaces and line breaks one space. */
static char *copy_text(const char *start, const char *end) {
    char *text = g_utf8_make_valid(start, end - start), *out = text;
    for (const char *p = text; *p; p++) {
        if (!g_ascii_isspace(*p))
            *out++ = *p;
        else if (out > text && p[1] && !g_ascii_isspace(p[1]))
            *out++ = ' ';
    }
    *out = '\0';
    return text;
}

static void keep(GHashTable *values, const char *name, const char *start, const char *end) {
    const char *earlier = g_hash_table_lookup(values, name);
    if (earlier && !g_str_has_prefix(name, "all_"))
        return;
    g_autofree char *text = copy_text(start, end);
    if (earlier && strlen(earlier) > LONGEST_COLLECTION)
        return;
    g_hash_table_insert(values, g_strdup(name),
                        earlier ? g_strjoin(" ", earlier, text, NULL) : g_strdup(text));
}

/* GLib does not list a pattern's names, so they are read from its source. */
static void keep_groups(GHashTable *values, const char *source, const GMatchInfo *match,
                        struct matched_text text) {
    for (const char *p = source; (p = strstr(p, "(?<"));) {
        p += strlen("(?<");
        g_autofree char *name = g_strndup(p, strcspn(p, ">"));
        int start, end;
        if (!g_ascii_isalpha(*name) || !g_match_info_fetch_named_pos(match, name, &start, &end) ||
            start >= end)
            continue;
        if (text.places)
            keep(values, name, text.original + text.places[start],
                 text.original + text.places[end - 1] + 1);
        else
            keep(values, name, text.original + start, text.original + end);
    }
}

GHashTable *capture_message(const struct rule_message *message, const char *start,
                            const char *end) {
    if (!message->pattern)
        return capture_new();
    g_autoptr(GMatchInfo) match = pattern_find_unwrapped(message->pattern, start, end);
    if (!match)
        return NULL;
    GHashTable *values = capture_new();
    keep_groups(values, message->pattern, match, (struct matched_text){start, NULL});
    return values;
}

void capture_figures(GHashTable *values, const struct log_rule *rule, const char *start,
                     const char *end) {
    char unspaced[LINE_LONGEST + 1];
    uint16_t places[LINE_LONGEST];
    size_t size = 0;
    for (const char *p = start; p < end; p++) {
        places[size] = (uint16_t)(p - start);
        unspaced[size] = *p;
        size += !g_ascii_isspace(*p);
    }
    unspaced[size] = '\0';

    for (size_t i = 0; i < RULE_MOST_FIGURES && rule->figures[i]; i++) {
        const char *source = rule->figures[i];
        g_autoptr(GMatchInfo) match = pattern_find_unspaced(source, unspaced, unspaced + size);
        for (bool more = match != NULL; more; more = g_match_info_next(match, NULL))
            keep_groups(values, source, match, (struct matched_text){start, places});
    }
}
