#include "recorder/track/test.h"

#include <stdio.h>

#include "recorder/core/store.h"

void test_note(const char *name) {
    recorder_lock();
    const struct layout_table *table = &recorder.file->header.tests;
    uint64_t launches = recorder.file->header.launches.count;
    struct layout_test *last =
        table->count > 0 ? &recorder.file->tests[layout_slot(table, table->count - 1)] : NULL;
    /* One that has launched nothing gives up its place. */
    struct layout_test *test = last && last->after_launch == launches ? last : STORE_NEXT(tests);
    test->after_launch = launches;
    snprintf(test->name, sizeof test->name, "%s", name ? name : "");
    if (test != last)
        STORE_COMMIT(tests);
    recorder_unlock();
}
