/* An input that starts with `{` is a kept record. Any other is a list of pieces, each a table's
 * index, a length and bytes, which are appended to the tables of an empty mapped record. */
#include <sys/mman.h>
#include <unistd.h>

#include "format/record.h"
#include "read/record/record.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void put(int file, const void *bytes, size_t size, size_t offset) {
    g_assert_true(pwrite(file, bytes, size, (off_t)offset) == (ssize_t)size);
}

static void write_mapped(int file, const uint8_t *data, size_t size) {
    struct layout_header header = {.magic = LAYOUT_MAGIC};
    struct {
        struct layout_table *table;
        size_t start, item_size, capacity, filled;
    } tables[] = {
#define X(name, type, capacity)                                                                    \
    {&header.name, offsetof(struct layout, name), sizeof(type), capacity, 0},
        LAYOUT_TABLES(X)
#undef X
    };
    g_assert_true(ftruncate(file, sizeof(struct layout)) == 0);
    for (size_t at = 0; at + 2 <= size; at += 2 + data[at + 1]) {
        size_t i = data[at] % G_N_ELEMENTS(tables), length = MIN(data[at + 1], size - at - 2);
        put(file, data + at + 2, length, tables[i].start + tables[i].filled);
        tables[i].filled += length;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        tables[i].table->count = (tables[i].filled + tables[i].item_size - 1) / tables[i].item_size;
        /* Odd inputs have small rings, which wrap. */
        tables[i].table->capacity = size % 2 ? 3 : tables[i].capacity;
    }
    put(file, &header, sizeof header, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static char *copy;
    if (!copy)
        close(g_file_open_tmp("fuzz-record-XXXXXX", &copy, NULL));
    int file = memfd_create("record", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    if (size > 0 && data[0] == '{')
        put(file, data, size, 0);
    else
        write_mapped(file, data, size);

    record_read_progress(path, &(struct record_progress){0}, NULL);
    g_autoptr(record) facts = record_open(path, NULL);
    if (facts) {
        record_resolve(facts);
        g_assert_true(record_keep(facts, copy, NULL));
        g_autoptr(record) kept = record_open(copy, NULL);
        g_assert_true(kept && kept->allocations->len == facts->allocations->len);
        unlink(copy);
    }
    close(file);
    return 0;
}
