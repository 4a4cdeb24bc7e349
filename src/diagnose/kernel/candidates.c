#include "diagnose/kernel/candidates.h"

#include <string.h>

#include "diagnose/assertions.h"
#include "read/demangle.h"

/* What is known of the launch that went wrong. */
struct known_launch {
    const struct warp_group *group;
    const struct record_assertion *assertion;
};

typedef bool test(const struct candidate *candidate, struct known_launch wanted);

static bool is_same_kernel(const struct candidate *candidate, struct known_launch wanted) {
    return !candidate->kernel->kernel ||
           strcmp(candidate->kernel->kernel, wanted.group->kernel) == 0;
}

static bool is_same_device(const struct candidate *candidate, struct known_launch wanted) {
    return candidate->run->device == (int)wanted.group->device;
}

static bool has_same_sizes(const struct candidate *candidate, struct known_launch wanted) {
    const struct record_launch *launch = candidate->kernel;
    return memcmp(launch->grid, wanted.group->grid->grid_size, sizeof launch->grid) == 0 &&
           memcmp(launch->block, wanted.group->grid->block_size, sizeof launch->block) == 0;
}

static bool has_same_arguments(const struct candidate *candidate, struct known_launch wanted) {
    size_t size;
    const uint8_t *parameters = g_bytes_get_data(wanted.group->grid->parameters, &size);
    for (size_t i = 0; i < candidate->kernel->argument_count; i++) {
        const struct record_argument *argument = &candidate->kernel->arguments[i];
        if (argument->bytes && argument->size > 0 &&
            (uint64_t)argument->offset + argument->size <= size &&
            memcmp(argument->bytes, parameters + argument->offset, argument->size) != 0)
            return false;
    }
    return true;
}

static bool can_have_grid_id(const struct candidate *candidate, struct known_launch wanted) {
    const struct record_launch *launch = candidate->kernel;
    return launch->ordinal == 0 ||
           wanted.group->grid->id - launch->ordinal <= launch->ordinal_slack;
}

static bool is_asserting_function(const struct candidate *candidate, struct known_launch wanted) {
    const char *kernel = candidate->kernel->kernel;
    const char *around_lambda = assertions_kernel(wanted.assertion->text);
    if (kernel && around_lambda && strstr(kernel, around_lambda))
        return true;
    g_autofree char *launched = kernel ? demangle_bare_name(kernel) : NULL;
    g_autofree char *failed = demangle_bare_name(wanted.assertion->function);
    return g_strcmp0(launched, failed) == 0;
}

static bool has_asserting_thread(const struct candidate *candidate, struct known_launch wanted) {
    for (int axis = 0; axis < 3; axis++)
        if (wanted.assertion->block[axis] >= candidate->kernel->grid[axis] ||
            wanted.assertion->thread[axis] >= candidate->kernel->block[axis])
            return false;
    return true;
}

static GArray *passing(const GArray *candidates, test *passes, struct known_launch wanted) {
    GArray *kept = g_array_new(false, false, sizeof(struct candidate));
    for (unsigned i = 0; i < candidates->len; i++)
        if (passes(&g_array_index(candidates, struct candidate, i), wanted))
            g_array_append_val(kept, g_array_index(candidates, struct candidate, i));
    return kept;
}

/* Keeps those that pass. If none does, the record is at odds with the dump, as when a graph was
 * updated or the GPUs are numbered otherwise; then a test that is not `decisive` is set aside. */
static void narrow(GArray **candidates, test *passes, struct known_launch wanted, bool decisive) {
    g_autoptr(GArray) kept = passing(*candidates, passes, wanted);
    if (kept->len > 0 || decisive) {
        g_array_unref(*candidates);
        *candidates = g_steal_pointer(&kept);
    }
}

static GArray *unfinished(const record *facts, bool *whole) {
    GArray *candidates = g_array_new(false, false, sizeof(struct candidate));
    *whole = !facts->launches_lost;
    for (unsigned i = 0; i < facts->launches->len; i++) {
        const struct record_launch *run = &g_array_index(facts->launches, struct record_launch, i);
        if (run->complete || (run->drained && !record_has_fault(facts)) ||
            (facts->fault && run->number > facts->fault->after_launch))
            continue;
        if (!run->replay) {
            g_array_append_vals(candidates, &(struct candidate){run, run}, 1);
            continue;
        }
        struct record_graph graph = record_graph(facts, run);
        *whole &= graph.whole;
        for (unsigned j = 0; j < graph.kernels->len && candidates->len < CANDIDATES_MOST; j++) {
            struct candidate candidate = {&g_array_index(graph.kernels, struct record_launch, j),
                                          run};
            g_array_append_val(candidates, candidate);
        }
        *whole &= candidates->len < CANDIDATES_MOST;
    }
    return candidates;
}

/* Kernels on one stream run in turn, so the grid that is still there is the one that faulted. */
static bool share_a_stream(const GArray *candidates) {
    for (unsigned i = 0; i < candidates->len; i++) {
        const struct record_launch *run = g_array_index(candidates, struct candidate, i).run;
        if (run->replay ||
            run->stream != g_array_index(candidates, struct candidate, 0).run->stream)
            return false;
    }
    return true;
}

GArray *candidates_find(const record *facts, const struct warp_group *group, bool *whole) {
    GArray *candidates = unfinished(facts, whole);
    struct known_launch wanted = {group, facts->assertion};
    if (!group && wanted.assertion) {
        narrow(&candidates, is_asserting_function, wanted,
               false); /* it may be one that was called */
        narrow(&candidates, has_asserting_thread, wanted, false);
    }
    if (!group)
        return candidates;

    narrow(&candidates, is_same_device, wanted, false);
    if (group->grid && group->grid->launched_by_gpu)
        return candidates;
    if (group->kernel)
        narrow(&candidates, is_same_kernel, wanted, true);
    if (group->grid && (group->warps > 0 || share_a_stream(candidates))) {
        narrow(&candidates, has_same_sizes, wanted, !*whole);
        narrow(&candidates, has_same_arguments, wanted, !*whole);
        narrow(&candidates, can_have_grid_id, wanted, !*whole);
    }
    return candidates;
}

bool candidates_alike(const struct candidate *a, const struct candidate *b) {
    return a->kernel->stack == b->kernel->stack && a->run->stack == b->run->stack &&
           a->kernel->forward == b->kernel->forward &&
           g_strcmp0(a->kernel->kernel, b->kernel->kernel) == 0;
}
