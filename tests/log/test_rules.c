/* Each row of the rules is well formed, has an example and is in the manual. */
#include <string.h>

#include "diagnose/log/spelling.h"
#include "read/log/log.h"
#include "unit.h"

static char *contents_of(const char *path) {
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void assert_compiles(const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern ? pattern : "", G_REGEX_DUPNAMES, 0, NULL);
    if (!regex)
        fail_msg("not a pattern: %s", pattern);
}

TEST(each_pattern_compiles) {
    FOR_EACH_RULE(rule) {
        for (size_t i = 0; i < RULE_MOST_MESSAGES; i++)
            assert_compiles(rule->messages[i].pattern);
        for (size_t i = 0; i < RULE_MOST_FIGURES; i++)
            assert_compiles(rule->figures[i]);
    }
}

static bool is_known(const char *name) {
    FOR_EACH_RULE(rule) {
        if (g_strcmp0(rule->id, name) == 0)
            return true;
    }
    return cure_status_find_name(name) || g_str_equal(name, RULE_TRACEBACK);
}

TEST(what_a_rule_explains_exists) {
    FOR_EACH_RULE(rule) {
        assert_true(!rule->id == (rule->level == RULE_CLUE));
        g_auto(GStrv) names = g_strsplit(rule->explains ? rule->explains : "", " ", -1);
        for (char **name = names; *name; name++) {
            if (!is_known(*name))
                fail_msg("no status or rule is called %s", *name);
        }
    }
}

TEST(each_phrase_has_an_example) {
    g_autofree char *cases = contents_of("cases.jsonl"), *causes = contents_of("causes.jsonl");
    g_autofree char *both = g_strconcat(cases, causes, NULL);
    g_autofree char *examples = spelling_letters(both);
    FOR_EACH_RULE(rule) {
        FOR_EACH_MESSAGE(message, rule) {
            g_autofree char *letters = spelling_letters(message->phrase);
            if (!strstr(examples, letters))
                fail_msg("causes.jsonl has no example of \"%s\"", message->phrase);
        }
    }
}

TEST(a_phrase_without_a_pattern_is_found_alone) {
    FOR_EACH_RULE(rule) {
        FOR_EACH_MESSAGE(message, rule) {
            const char *phrase = message->phrase;
            g_autoptr(log_facts) facts = log_read_text(phrase, strlen(phrase));
            if (!message->pattern && facts->events->len == 0)
                fail_msg("not found: %s", phrase);
        }
    }
}

static void assert_listed(const char *manual, const char *name) {
    g_autofree char *quoted = g_strconcat("`", name, "`", NULL);
    if (name && !strstr(manual, quoted))
        fail_msg("docs/logs.md does not list %s", quoted);
}

TEST(the_manual_lists_each_id_and_cause) {
    g_autofree char *manual = contents_of("../../docs/logs.md");
    FOR_EACH_RULE(rule) {
        assert_listed(manual, rule->id);
        assert_listed(manual, rule->cause);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pattern_compiles),
        cmocka_unit_test(what_a_rule_explains_exists),
        cmocka_unit_test(each_phrase_has_an_example),
        cmocka_unit_test(a_phrase_without_a_pattern_is_found_alone),
        cmocka_unit_test(the_manual_lists_each_id_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
