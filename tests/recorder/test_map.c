#include "recorder/core/map.h"
#include "unit.h"

TEST(agrees_with_an_array_under_random_changes) {
    enum { KEYS = 3000 };
    static uint64_t model[KEYS];
    struct map map = {0};
    for (uint64_t step = 0; step < 300000; step++) {
        uint64_t random = hash_word(1, step), key = 1 + random % (KEYS - 1);
        assert_int_equal(map_get(&map, key << 21), model[key]);
        model[key] = random >> 62 ? step : 0;
        map_set(&map, key << 21, model[key]);
    }
    size_t count = 0;
    for (size_t key = 0; key < KEYS; key++)
        count += model[key] != 0;
    assert_int_equal(map.count, count);
    map_clear(&map);
}

TEST(has_no_key_zero) {
    struct map map = {0};
    map_set(&map, 1, 2);
    map_set(&map, 0, 3);
    assert_int_equal(map_get(&map, 0), 0);
    assert_int_equal(map.count, 1);
    map_clear(&map);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_an_array_under_random_changes),
        cmocka_unit_test(has_no_key_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
