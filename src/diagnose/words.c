#include "diagnose/words.h"

#include <inttypes.h>

#include "finding/place.h"
#include "read/demangle.h"

const char *words_name(report *findings, const char *symbol) {
    return arena_adopt(findings->memory, demangle_name(symbol));
}

const char *words_short(report *findings, const char *name) {
    return arena_adopt(findings->memory, place_shorten_name(name ? name : "?"));
}

const char *words_place(report *findings, const struct place *place) {
    return arena_adopt(findings->memory, place_to_text(place, findings->here));
}

const char *words_kernel(report *findings, const char *name) {
    return name ? report_string(findings, "kernel `%s`", words_short(findings, name)) : "a kernel";
}

const char *words_position(report *findings, struct triple position) {
    return report_string(findings, "(%" PRIu32 ",%" PRIu32 ",%" PRIu32 ")", position.axes[0],
                         position.axes[1], position.axes[2]);
}

static const char *extent(report *findings, struct triple size) {
    if (size.axes[1] == 1 && size.axes[2] == 1)
        return report_string(findings, "%" PRIu32, size.axes[0]);
    return words_position(findings, size);
}

const char *words_launch_sizes(report *findings, const struct finding *finding) {
    return report_string(findings, "<<<%s, %s>>>", extent(findings, finding->grid_size),
                         extent(findings, finding->block_size));
}

const char *words_ranks(report *findings, const rank_set *ranks) {
    return arena_adopt(findings->memory, rank_set_to_text(ranks));
}

const char *words_count(report *findings, int64_t number) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" PRId64, number);
    for (gssize at = (gssize)text->len - 3; at > (number < 0); at -= 3)
        g_string_insert_c(text, at, ',');
    return arena_adopt(findings->memory, g_string_free(text, false));
}

const char *words_size(report *findings, uint64_t bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 1023.5; unit++)
        amount /= 1024;
    return report_string(findings, "%.4g %s", amount, bytes == 1 ? "byte" : units[unit]);
}

const char *words_bytes(report *findings, uint64_t bytes) {
    if (bytes > 0 && bytes % (1 << 20) == 0)
        return words_size(findings, bytes);
    return report_string(findings, "%s byte%s", words_count(findings, (int64_t)bytes),
                         words_plural(bytes));
}
