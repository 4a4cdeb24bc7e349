/* Reads any bytes as GPU code, and follows its accesses. The code is a small part of a dump, so
 * fuzz_dump seldom changes it. */
#include "read/code/address.h"
#include "read/code/stack.h"

enum { MOST_ACCESSES = 3 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void follow(const struct access_site *site, GBytes *parameters) {
    struct address_source source;
    if (address_find_source(site, &source))
        origin_choose(&source.terms, parameters, UINT64_C(0x7f0000000000));
    stack_is_frame_store(site);
    routine_loops(site->code, site->index + 1, site->index);

    struct stopped_thread thread = {
        .inputs = {5, {37}, {3}, {64, 1, 1}, {4, 1, 1}, parameters},
        .index = MIN(site->index + 2, site->code->count),
    };
    for (unsigned i = 0; i < REGISTER_COUNT; i++) {
        thread.has[i] = i % MOST_ACCESSES == site->index % MOST_ACCESSES;
        thread.registers[i] = i < FIRST_PREDICATE ? i << 27 : 1;
    }
    address_find(site, &thread);
}

/* What is left over after the last instruction chooses the architecture. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const unsigned architectures[] = {90, 70, 80, 100, 120};
    struct routine_image image = {
        .sm = architectures[size % INSTRUCTION_SIZE % G_N_ELEMENTS(architectures)],
        .bytes = data,
        .size = size,
        .parameters_at = 0x210,
        .parameters_size = 64,
    };
    int64_t budget = 1000000;
    g_autoptr(GBytes) parameters = g_bytes_new(data, MIN(size, image.parameters_size));
    g_autoptr(routine) code = routine_decode(&image, &budget);
    for (uint32_t i = code ? code->count : 0, found = 0; i-- > 0 && found < MOST_ACCESSES;) {
        struct access_site site = {code, i, .in_kernel = size % 2 == 0, .faulted = true};
        if (code->instructions[i].operation == OP_MEMORY) {
            follow(&site, parameters);
            found++;
        }
    }
    return 0;
}
