#include "diagnose/suspects.h"

#include <string.h>

#include "diagnose/assertion.h"

/* What is known of the launch that went wrong. */
struct clues {
    const struct dump_stop *stop;
    const struct record_assertion *assertion;
};

typedef bool test(const struct suspect *suspect, struct clues clues);

static bool is_same_kernel(const struct suspect *suspect, struct clues clues) {
    return !suspect->kernel->kernel || strcmp(suspect->kernel->kernel, clues.stop->kernel) == 0;
}

static bool is_same_device(const struct suspect *suspect, struct clues clues) {
    return suspect->run->device == (int)clues.stop->device;
}

static bool has_same_sizes(const struct suspect *suspect, struct clues clues) {
    const struct record_launch *launch = suspect->kernel;
    return memcmp(launch->grid, clues.stop->grid->grid_size, sizeof launch->grid) == 0 &&
           memcmp(launch->block, clues.stop->grid->block_size, sizeof launch->block) == 0;
}

static bool has_same_arguments(const struct suspect *suspect, struct clues clues) {
    size_t size;
    const uint8_t *parameters = g_bytes_get_data(clues.stop->grid->parameters, &size);
    for (size_t i = 0; i < suspect->kernel->argument_count; i++) {
        const struct record_argument *argument = &suspect->kernel->arguments[i];
        if (argument->bytes && argument->size > 0 &&
            (uint64_t)argument->offset + argument->size <= size &&
            memcmp(argument->bytes, parameters + argument->offset, argument->size) != 0)
            return false;
    }
    return true;
}

static bool can_have_grid_id(const struct suspect *suspect, struct clues clues) {
    const struct record_launch *launch = suspect->kernel;
    return launch->ordinal == 0 || clues.stop->grid->id - launch->ordinal <= launch->ordinal_slack;
}

static bool is_asserting_function(const struct suspect *suspect, struct clues clues) {
    return assertion_names(clues.assertion, suspect->kernel);
}

static bool has_asserting_thread(const struct suspect *suspect, struct clues clues) {
    return assertion_fits(clues.assertion, suspect->kernel);
}

static GArray *passing(const GArray *suspects, test *passes, struct clues clues) {
    GArray *kept = g_array_new(false, false, sizeof(struct suspect));
    for (unsigned i = 0; i < suspects->len; i++)
        if (passes(&g_array_index(suspects, struct suspect, i), clues))
            g_array_append_val(kept, g_array_index(suspects, struct suspect, i));
    return kept;
}

/* Keeps those that pass. If none does, the record is at odds with the dump, as when a graph was
 * updated or the GPUs are numbered otherwise; then a test that is not `decisive` is set aside. */
static void narrow(GArray **suspects, test *passes, struct clues clues, bool decisive) {
    g_autoptr(GArray) kept = passing(*suspects, passes, clues);
    if (kept->len > 0 || decisive) {
        g_array_unref(*suspects);
        *suspects = g_steal_pointer(&kept);
    }
}

static GArray *unfinished(record *facts, bool *whole) {
    GArray *suspects = g_array_new(false, false, sizeof(struct suspect));
    *whole = !facts->launches_lost;
    for (unsigned i = 0; i < facts->launches->len; i++) {
        const struct record_launch *run = &g_array_index(facts->launches, struct record_launch, i);
        if (run->complete || (facts->fault && run->number > facts->fault->after_launch))
            continue;
        if (!run->replay) {
            g_array_append_vals(suspects, &(struct suspect){run, run}, 1);
            continue;
        }
        bool graph_is_whole;
        const GArray *kernels = record_graph_kernels(facts, run, &graph_is_whole);
        *whole &= graph_is_whole;
        for (unsigned j = 0; j < kernels->len && suspects->len < SUSPECTS_MOST; j++) {
            struct suspect suspect = {&g_array_index(kernels, struct record_launch, j), run};
            g_array_append_val(suspects, suspect);
        }
        *whole &= suspects->len < SUSPECTS_MOST;
    }
    return suspects;
}

/* Kernels on one stream run in turn, so the grid that is still there is the one that faulted. */
static bool share_a_stream(const GArray *suspects) {
    for (unsigned i = 0; i < suspects->len; i++) {
        const struct record_launch *run = g_array_index(suspects, struct suspect, i).run;
        if (run->replay || run->stream != g_array_index(suspects, struct suspect, 0).run->stream)
            return false;
    }
    return true;
}

GArray *suspects_find(record *facts, const struct dump_stop *stop, bool *whole) {
    GArray *suspects = unfinished(facts, whole);
    struct clues clues = {stop, facts->assertion};
    if (!stop && clues.assertion) {
        narrow(&suspects, is_asserting_function, clues, false); /* it may be one that was called */
        narrow(&suspects, has_asserting_thread, clues, false);
    }
    if (!stop)
        return suspects;

    narrow(&suspects, is_same_device, clues, false);
    if (stop->grid && stop->grid->launched_by_gpu)
        return suspects;
    if (stop->kernel)
        narrow(&suspects, is_same_kernel, clues, true);
    if (stop->grid && (stop->warps > 0 || share_a_stream(suspects))) {
        narrow(&suspects, has_same_sizes, clues, !*whole);
        narrow(&suspects, has_same_arguments, clues, !*whole);
        narrow(&suspects, can_have_grid_id, clues, !*whole);
    }
    return suspects;
}

bool suspects_alike(const struct suspect *a, const struct suspect *b) {
    return a->kernel->stack == b->kernel->stack && a->run->stack == b->run->stack &&
           g_strcmp0(a->kernel->kernel, b->kernel->kernel) == 0;
}
