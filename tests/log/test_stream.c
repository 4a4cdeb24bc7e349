/* The answer must not depend on where the reader's buffers and vectors happen to cut a log. */
#include <string.h>

#include "read/log/log.h"
#include "read/log/prefilter.h"
#include "read/log/vocabulary.h"
#include "read/log/wording.h"
#include "unit.h"

static const char REPORT[] = "\x1b[1;31mCUDA \\u001b[0merror\x1b[0m at C:\\new\\t.cu:9 code=700\n";

static void assert_one_report(struct log_facts *facts, int64_t line) {
    assert_non_null(facts);
    assert_int_equal(facts->events->len, 1);
    const struct log_event *event = facts->events->pdata[0];
    assert_int_equal(event->status->value, 700);
    assert_int_equal(event->line, line);
    assert_int_equal(event->count, 1);
    assert_string_equal(event->quote, "CUDA error at C:\\new\\t.cu:9 code=700");
    log_facts_free(facts);
}

TEST(a_report_is_read_at_any_offset) {
    for (size_t lines = 0; lines < 200000; lines += 97) {
        g_autofree char *blank = g_strnfill(lines, '\n');
        g_autofree char *log = g_strconcat(blank, REPORT, NULL);
        assert_one_report(log_read_text(log, strlen(log)), (int64_t)lines + 1);
    }
}

struct packets {
    const char *rest;
    size_t size;
    bool fails; /* at the end */
};

static ssize_t read_packet(void *state, void *bytes, size_t size, GError **error) {
    struct packets *self = state;
    size = MIN(MIN(size, self->size), strlen(self->rest));
    memcpy(bytes, self->rest, size);
    self->rest += size;
    if (size > 0 || !self->fails)
        return (ssize_t)size;
    g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_IO, "it broke off");
    return -1;
}

static log_facts *read_in_packets(struct packets packets, GError **error) {
    g_autoptr(input) file = input_open_reader(read_packet, &packets, NULL);
    log_facts *facts = log_facts_new(NULL);
    assert_int_equal(log_read(file, facts, NULL, error), !packets.fails);
    return facts;
}

TEST(a_pipe_may_give_any_number_of_bytes) {
    g_autofree char *head = g_strnfill(300, '.');
    g_autofree char *log = g_strconcat(head, "\xf0\x9f\x94\xa5 start\n", REPORT, NULL);
    for (size_t packet = 1; packet < 20; packet++)
        assert_one_report(read_in_packets((struct packets){log, packet}, NULL), 2);
}

static const cure_status *first_status(const log_facts *facts) {
    for (guint i = 0; i < facts->events->len; i++) {
        const struct log_event *event = facts->events->pdata[i];
        if (event->status)
            return event->status;
    }
    return NULL;
}

/* A new wording is of no use until the prefilters let its line through. */
TEST(each_distinctive_wording_is_found_alone) {
    for (const struct status_wording *wording = wordings; wording->text; wording++) {
        if (wording->kind != MEANING_DISTINCTIVE)
            continue;
        g_autoptr(log_facts) facts = log_read_text(wording->text, strlen(wording->text));
        const cure_status *status = first_status(facts);
        assert_string_equal(status ? status->name : wording->text, wording->name);
    }
}

TEST(a_failed_read_is_an_error_that_keeps_what_came_before) {
    g_autofree char *head = g_strnfill(300, '\n');
    g_autofree char *log = g_strconcat(head, REPORT, NULL);
    g_autoptr(GError) error = NULL;
    assert_one_report(read_in_packets((struct packets){log, 100, true}, &error), 301);
    assert_non_null(error);
}

TEST(the_prefilter_finds_each_stem_in_each_lane) {
    struct prefilter prefilter;
    prefilter_init(&prefilter, alarm_stems.items, alarm_stems.count);
    for (size_t i = 0; i < alarm_stems.count; i++) {
        g_autofree char *upper = g_ascii_strup(alarm_stems.items[i], -1);
        for (size_t at = 0; at < 40; at++) {
            char text[64 + PREFILTER_OVERREAD];
            memset(text, at % 2 ? 'z' : 0xe9, sizeof text);
            memcpy(text + at, at % 3 ? upper : alarm_stems.items[i], strlen(upper));
            assert_ptr_equal(prefilter_find(&prefilter, text, text + 64), text + at);
            assert_null(prefilter_find(&prefilter, text, text + at));
        }
    }
}

TEST(shuffled_cases_give_events_that_lie_in_the_log) {
    g_autofree char *cases = NULL;
    gsize size;
    assert_true(g_file_get_contents("cases.jsonl", &cases, &size, NULL));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        g_autoptr(GString) log = g_string_new(NULL);
        for (int i = 0; i < 400; i++) {
            g_string_append_len(log, cases + g_rand_int_range(random, 0, (int)size - 64),
                                g_rand_int_range(random, 0, 64));
            if (round % 2)
                g_string_append_c(log, (char)g_rand_int_range(random, 0, 256));
        }
        g_autoptr(log_facts) facts = log_read_text(log->str, log->len);
        for (guint i = 0; i < facts->events->len; i++) {
            const struct log_event *event = facts->events->pdata[i];
            assert_true(event->status || event->rule);
            assert_in_range(event->line, 1, 800);
            assert_in_range(event->count, 1, 800);
            assert_true(g_utf8_validate(event->quote, -1, NULL));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_report_is_read_at_any_offset),
        cmocka_unit_test(a_pipe_may_give_any_number_of_bytes),
        cmocka_unit_test(each_distinctive_wording_is_found_alone),
        cmocka_unit_test(a_failed_read_is_an_error_that_keeps_what_came_before),
        cmocka_unit_test(the_prefilter_finds_each_stem_in_each_lane),
        cmocka_unit_test(shuffled_cases_give_events_that_lie_in_the_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
