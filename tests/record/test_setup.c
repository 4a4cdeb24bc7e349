#include <glib/gstdio.h>

#include "run/rule.h"
#include "run/setup.h"
#include "unit.h"

TEST(rules_as_people_write_them) {
    static const struct {
        const char *text;
        struct fail_rule rule;
    } cases[] = {
        {"cuMemAlloc:3=OUT_OF_MEMORY", {"cuMemAlloc", 3, 3, 2}},
        {"cuMemAlloc_v2:3+=CUDA_ERROR_OUT_OF_MEMORY", {"cuMemAlloc", 3, UINT64_MAX, 2}},
        {" cuMemAlloc : 3 = out_of_memory ", {"cuMemAlloc", 3, 3, 2}},
        {"cuMemAlloc=cudaErrorMemoryAllocation", {"cuMemAlloc", 1, UINT64_MAX, 2}},
        {"cuMemcpyHtoD_v2_ptds:1=700", {"cuMemcpyHtoD", 1, 1, 700}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct fail_rule rule;
        assert_true(fail_rule_parse(cases[i].text, &rule, NULL));
        assert_string_equal(rule.function, cases[i].rule.function);
        assert_int_equal(rule.first, cases[i].rule.first);
        assert_int_equal(rule.last, cases[i].rule.last);
        assert_int_equal(rule.status, cases[i].rule.status);
    }
}

TEST(a_bad_rule_is_told_what_is_wrong) {
    static const char *const cases[][2] = {
        {"", "a rule is"},
        {"=2", "a rule is"},
        {"cuMemAlloc:3", "a rule is"},
        {"cuMemAloc=2", "`cuMemAloc` is no function"},
        {"cudaMalloc=2", "cudaMalloc calls cuMemAlloc"},
        {"cuGetProcAddress_v2=2", "cannot be made to fail"},
        {"cuMemAlloc:0=2", "count from 1"},
        {"cuMemAlloc:-1=2", "count from 1"},
        {"cuMemAlloc:99999999999999999999=2", "count from 1"},
        {"cuMemAlloc=NO_ROOM", "`NO_ROOM` is no status"},
        {"cuMemAlloc=12345", "is no status"},
        {"cuMemAlloc=CUBLAS_STATUS_ALLOC_FAILED", "is no status"},
        {"cuMemAlloc=0", "is no failure"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_false(fail_rule_parse(cases[i][0], &(struct fail_rule){0}, &error));
        assert_non_null(strstr(error->message, cases[i][1]));
    }
}

TEST(a_mutated_rule_is_read_or_refused) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 2000; i++) {
        char text[] = "cuMemAlloc_v2:13+=OUT_OF_MEMORY";
        text[g_rand_int_range(random, 0, sizeof text - 1)] = (char)g_rand_int(random);
        g_autoptr(GError) error = NULL;
        struct fail_rule rule;
        assert_true(fail_rule_parse(text, &rule, &error) ? rule.status == 2 : error != NULL);
    }
}

TEST(arming_keeps_other_libraries_first_and_drops_an_outer_run) {
    g_auto(GStrv) environment = g_strsplit(
        "LD_PRELOAD=a.so /x/libcure-watch.so,CURE_WATCH_TRACE=1,ASAN_OPTIONS=b=1", ",", 0);
    struct recorder_setup setup = {.recorder = "/dev/null",
                                   .folder = "/folder",
                                   .fail_rules = (const char *[]){"cuInit:2=100", NULL}};
    assert_true(setup_recorder(&setup, &environment, NULL));
    g_autofree char *all = g_strjoinv(",", environment);
    assert_string_equal(all, "LD_PRELOAD=a.so:/dev/null,ASAN_OPTIONS=verify_asan_link_order=0:b=1,"
                             "CURE_WATCH_FOLDER=/folder,CURE_WATCH_FAIL=cuInit 2 2 100 ");
}

TEST(a_recorder_that_cannot_be_preloaded_is_refused) {
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *recorder = g_build_filename(folder, "my recorder.so", NULL);
    struct recorder_setup setup = {.recorder = recorder, .folder = folder};
    g_auto(GStrv) environment = NULL;
    assert_false(setup_recorder(&setup, &environment, NULL));
    assert_null(environment);

    g_file_set_contents(recorder, "", 0, NULL);
    assert_false(setup_recorder(&setup, &environment, NULL));
    assert_null(environment);
    g_remove(recorder);
    g_remove(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rules_as_people_write_them),
        cmocka_unit_test(a_bad_rule_is_told_what_is_wrong),
        cmocka_unit_test(a_mutated_rule_is_read_or_refused),
        cmocka_unit_test(arming_keeps_other_libraries_first_and_drops_an_outer_run),
        cmocka_unit_test(a_recorder_that_cannot_be_preloaded_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
