#include "read/log/stems.h"

#include <string.h>

#include <glib.h>

#include "read/log/rule.h"
#include "read/log/vocabulary.h"

enum { LONGEST_STEM = 8, LONGEST_PHRASE = 128 };

typedef bool stem_search(const struct prefilter *filter, const char *start, const char *end);

static bool has_alarm(const struct prefilter *alarms, const char *start, const char *end) {
    return prefilter_find(alarms, start, end) != NULL;
}

/* A stem in the middle of a word is chance, as in "accuracy", unless it is all of "cuda" or comes
 * after what is left of a colour code. */
bool stems_have_topic(const struct prefilter *topics, const char *start, const char *end) {
    for (const char *p = start; (p = prefilter_find(topics, p, end)); p++) {
        if (p - start < 2 || !g_ascii_islower(p[-1]) || g_ascii_isupper(*p) ||
            memcmp(p, "cuda", 4) == 0 || (p[-1] == 'm' && g_ascii_isdigit(p[-2])))
            return true;
    }
    return false;
}

/* The longest word is likely to be the rarest. */
static char *stem_of(const char *phrase) {
    const char *longest = phrase;
    size_t longest_size = 0;
    for (const char *p = phrase; *p; p++) {
        size_t size = strspn(p, G_CSET_a_2_z G_CSET_A_2_Z);
        if (size > longest_size) {
            longest = p;
            longest_size = size;
        }
    }
    return g_ascii_strdown(longest, (gssize)MIN(longest_size, LONGEST_STEM));
}

static bool is_found(const struct prefilter *filter, stem_search *search, const char *phrase) {
    char padded[LONGEST_PHRASE + PREFILTER_OVERREAD] = "";
    g_strlcpy(padded, phrase, LONGEST_PHRASE);
    return search(filter, padded, padded + strlen(padded));
}

/* A short stem lets any letter pass at the places after its end, so the short ones share buckets.
 */
static int compare_stems(const void *left, const void *right) {
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    bool a_short = strlen(a) < PREFILTER_DEPTH, b_short = strlen(b) < PREFILTER_DEPTH;
    return a_short != b_short ? b_short - a_short : strcmp(a, b);
}

static void build_filter(struct prefilter *filter, const struct stems *given, stem_search *search) {
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < given->count; i++)
        g_ptr_array_add(all, g_strdup(given->items[i]));
    prefilter_init(filter, given->items, given->count);

    FOR_EACH_RULE(rule) {
        FOR_EACH_MESSAGE(message, rule) {
            if (!message->pattern && !is_found(filter, search, message->phrase))
                g_ptr_array_add(all, stem_of(message->phrase));
        }
    }
    g_ptr_array_sort(all, compare_stems);
    prefilter_init(filter, (const char *const *)all->pdata, all->len);
}

static void *build(G_GNUC_UNUSED void *unused) {
    static struct stem_filters filters;
    build_filter(&filters.alarms, &alarm_stems, has_alarm);
    build_filter(&filters.topics, &topic_stems, stems_have_topic);
    return &filters;
}

const struct stem_filters *stems_get(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, build, NULL);
}
