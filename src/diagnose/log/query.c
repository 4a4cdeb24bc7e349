#include "diagnose/log/query.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "diagnose/log/log.h"
#include "diagnose/log/spelling.h"
#include "diagnose/status.h"
#include "read/log/family.h"
#include "read/log/log.h"
#include "read/log/wording.h"

struct query {
    const char *words;
    const char *letters; /* the words as spelling_letters() gives them */
    int value;
    cure_library only;
};

typedef bool test(const struct query *query, const cure_status *status);

enum { TODAY, EARLIER_OR_XID, LIBRARY };

static int tier_of(const cure_status *status) {
    if (status->library == CURE_RUNTIME || status->library == CURE_DRIVER)
        return TODAY;
    bool earlier = status->library == CURE_RUNTIME_BEFORE_10_1;
    return earlier || status->library == CURE_XID ? EARLIER_OR_XID : LIBRARY;
}

static int count_causes(const cure_status *status) {
    int count = 0;
    while (status->causes[count])
        count++;
    return count;
}

/* The more causes the catalog knows of, the more often people meet a status. */
static int compare_likelihood(const void *left, const void *right) {
    const cure_status *a = *(const cure_status *const *)left;
    const cure_status *b = *(const cure_status *const *)right;
    if (family_is_met(a) != family_is_met(b))
        return family_is_met(b) - family_is_met(a);
    if (tier_of(a) != tier_of(b))
        return tier_of(a) - tier_of(b);
    if (tier_of(a) == TODAY)
        return (b->library == CURE_RUNTIME) - (a->library == CURE_RUNTIME);
    return count_causes(b) - count_causes(a);
}

static bool has_value(const struct query *query, const cure_status *status) {
    return status->value == query->value;
}

/* An earlier numbering adds nothing where it agrees with today's, or when a name is asked for. */
static bool is_repeat(const struct query *query, test *passes, const cure_status *status) {
    cure_library family = family_of(status->library);
    if (query->only != CURE_LIBRARY_UNKNOWN || status->library != family_earlier(family))
        return false;
    const cure_status *today = cure_status_twin(status, family);
    if (!today)
        return false;
    return passes == has_value ? today->value == status->value
                               : g_str_equal(today->name, status->name);
}

/* Returns the statuses that pass the test, or all if there is none, the likeliest first. */
static GPtrArray *select_statuses(const struct query *query, test *passes) {
    GPtrArray *found = g_ptr_array_new();
    for (cure_library library = 0; library < CURE_LIBRARY_COUNT; library++) {
        if (query->only != CURE_LIBRARY_UNKNOWN && library != query->only)
            continue;
        const cure_status *status;
        for (size_t i = 0; (status = cure_status_at(library, i)); i++) {
            if ((!passes || passes(query, status)) && !is_repeat(query, passes, status))
                g_ptr_array_add(found, (void *)status);
        }
    }
    g_ptr_array_sort(found, compare_likelihood);
    return found;
}

static bool answer(report *findings, const struct query *query, test *passes) {
    g_autoptr(GPtrArray) found = select_statuses(query, passes);
    for (guint i = 0; i < found->len; i++)
        diagnose_status(findings, found->pdata[i])->brief = i > 0;
    return found->len > 0;
}

static bool any_name(const cure_status *status, bool (*is)(const char *, const char *),
                     const char *text) {
    for (const char *const *alias = status->aliases; *alias; alias++) {
        if (is(*alias, text))
            return true;
    }
    return is(status->name, text);
}

static bool is_same_name(const char *name, const char *words) {
    return g_ascii_strcasecmp(name, words) == 0;
}

static bool has_name(const struct query *query, const cure_status *status) {
    return is_same_name(status->name, query->words);
}

static bool has_alias(const struct query *query, const cure_status *status) {
    return any_name(status, is_same_name, query->words);
}

/* Tells whether the letters are the name's, from its start, its stem or a word between. */
static bool is_short_name(const char *name, const char *letters) {
    const char *stem = wording_stem(name);
    for (const char *p = name + 1; stem && p <= stem; p++) {
        bool starts_word = p[-1] == '_' || (g_ascii_islower(p[-1]) && g_ascii_isupper(*p));
        if (starts_word && spelling_has_letters(p, letters))
            return true;
    }
    return spelling_has_letters(name, letters);
}

static bool has_message(const struct query *query, const cure_status *status) {
    if (status->message && spelling_has_letters(status->message, query->letters))
        return true;
    for (const char *const *message = status->old_messages; *message; message++) {
        if (spelling_has_letters(*message, query->letters))
            return true;
    }
    for (const struct status_wording *wording = wordings; wording->text; wording++) {
        if (spelling_has_letters(wording->text, query->letters) &&
            g_str_equal(wording->name, status->name))
            return true;
    }
    return false;
}

static bool has_short_name(const struct query *query, const cure_status *status) {
    return any_name(status, is_short_name, query->letters);
}

static bool has_part_of_message(const struct query *query, const cure_status *status) {
    return status->message && strcasestr(status->message, query->words);
}

/* Takes decimal or hex. A negative status that was printed as unsigned wraps round. */
static bool parse_number(const char *words, int *value) {
    const char *digits = words + (*words == '-' || *words == '+');
    bool hex = g_ascii_strncasecmp(digits, "0x", 2) == 0;
    guint64 size;
    if (!g_ascii_string_to_unsigned(digits + (hex ? 2 : 0), hex ? 16 : 10, 0,
                                    *words == '-' ? INT32_MAX : UINT32_MAX, &size, NULL))
        return false;
    *value = (int32_t)(uint32_t)(*words == '-' ? -size : size);
    return true;
}

/* A library that is named stands for its earlier numbering too. */
static bool answer_number(report *findings, struct query query) {
    if (answer(findings, &query, has_value))
        return true;
    query.only = family_earlier(query.only);
    return query.only != CURE_LIBRARY_UNKNOWN && answer(findings, &query, has_value);
}

/* "cublas 13", "error 700", "CUDA error: 0x2bc" */
static bool answer_labelled_number(report *findings, struct query query) {
    static const char *const labels[] = {"", "cuda", "error", "code", "status", NULL};
    g_autofree char *lower = g_ascii_strdown(query.words, -1);
    g_auto(GStrv) words = g_strsplit_set(lower, " :=#()[],;", -1);
    size_t numbers = 0;
    for (char **word = words; *word; word++) {
        cure_library library =
            g_str_equal(*word, "curesult") ? CURE_DRIVER : cure_library_find(*word);
        if (parse_number(*word, &query.value))
            numbers++;
        else if (library == CURE_LIBRARY_UNKNOWN && !g_strv_contains(labels, *word))
            return false;
        if (query.only == CURE_LIBRARY_UNKNOWN)
            query.only = library;
    }
    return numbers == 1 && answer_number(findings, query);
}

static bool answer_as_log(report *findings, const struct query *query) {
    size_t before = findings->findings.count;
    g_autoptr(log_facts) facts = log_read_text(query->words, strlen(query->words));
    diagnose_logs(findings, &facts, 1, query->only);
    return findings->findings.count > before;
}

static void suggest(report *findings, const struct query *query) {
    g_autoptr(GPtrArray) all = select_statuses(query, NULL);
    g_autoptr(GPtrArray) nearest = spelling_nearest(all, query->words);
    if (nearest->len == 0)
        return;
    struct finding *finding =
        report_add(findings, FINDING_HINT, SEVERITY_NOTE, "no status is called `%s`", query->words);
    finding->id = "nearest-name";
    for (guint i = 0; i < nearest->len; i++) {
        const cure_status *status = nearest->pdata[i];
        report_say(findings, &finding->fixes, "did you mean %s (%d)?", status->name, status->value);
    }
}

bool diagnose_query(report *findings, const char *words, cure_library only) {
    g_autofree char *stripped = g_strstrip(g_strdup(words));
    g_autofree char *letters = spelling_letters(stripped);
    struct query query = {.words = stripped, .letters = letters, .only = only};
    if (parse_number(stripped, &query.value))
        return answer_number(findings, query);
    if (!*letters)
        return false;

    bool several_words = strchr(stripped, ' ');
    if (answer(findings, &query, has_name) || answer(findings, &query, has_alias) ||
        (several_words && answer(findings, &query, has_message)) ||
        answer(findings, &query, has_short_name) || answer_labelled_number(findings, query) ||
        answer_as_log(findings, &query) ||
        (several_words && answer(findings, &query, has_part_of_message)))
        return true;
    suggest(findings, &query);
    return false;
}
