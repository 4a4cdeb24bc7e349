#include "diagnose/kernel/fault.h"

#include <inttypes.h>
#include <string.h>

#include "diagnose/status.h"
#include "diagnose/words.h"
#include "read/source.h"

/* Of the further lines at which a grid's warps have stopped, this many are listed. */
enum { MOST_OTHER_LINES = 4 };

struct exception {
    const char *name;
    uint32_t number;
    int status;
    const char *description;
    const char *detail;
};

static const struct exception exceptions[] = {
#define EXCEPTION(name, ...) {#name, __VA_ARGS__},
#include "format/exceptions.def"
#undef EXCEPTION
};

static const struct exception *find_exception(uint32_t number) {
    for (size_t i = 0; i < G_N_ELEMENTS(exceptions); i++)
        if (exceptions[i].number == number)
            return &exceptions[i];
    return NULL;
}

static struct place *place_of(report *findings, const struct dump_frame *frame) {
    struct place *place = report_alloc(findings, sizeof *place);
    place->function = words_name(findings, frame->function);
    place->called = frame->called;
    if (frame->file) {
        place->line = frame->line;
        place->file = report_copy(findings, frame->text ? frame->found_at : frame->file);
        place->text = report_copy(findings, frame->text);
        place->library = source_is_installed(frame->file);
    }
    return place;
}

/* Returns the index of the frame to lead with: the user's own, not one inside atomicAdd. */
static unsigned leading_frame(const GArray *frames) {
    for (unsigned i = 0; i < frames->len; i++) {
        const char *file = g_array_index(frames, struct dump_frame, i).file;
        if (file && !source_is_installed(file))
            return i;
    }
    return 0;
}

static void describe_code(report *findings, struct finding *finding, const struct warp_group *group,
                          bool is_users_kernel) {
    if (group->frames->len == 0)
        return;
    const struct dump_frame *frames = (const struct dump_frame *)group->frames->data;
    unsigned lead = leading_frame(group->frames);
    struct place *place = place_of(findings, &frames[lead]);

    if (group->exception && !group->pc_is_exact) {
        report_say(findings, &finding->evidence,
                   "the GPU did not name the guilty instruction; the warp had got as far as %s",
                   words_place(findings, place));
        return;
    }
    finding->offset = known((int64_t)group->offset);
    if (place->file) {
        place->called = false;
        finding->source = place;
    } else if (is_users_kernel) {
        report_say(findings, &finding->evidence,
                   "at offset 0x%" PRIx64 " of `%s`, which has no line tables", group->offset,
                   words_short(findings, place->function));
    }
    for (unsigned i = lead + 1; i < group->frames->len; i++)
        report_append(findings, &finding->inlined_from, place_of(findings, &frames[i]));
    if (lead > 0 && frames[0].file) {
        report_say(findings, &finding->evidence, "the instruction comes from %s",
                   words_place(findings, place_of(findings, &frames[0])));
    }
}

/* A thread is named only on proof. Every lane of a warp carries the exception of any one of them,
 * and after a bad access lanes can still end, so that the last one left need not have made it. */
static bool thread_is_proven(const struct warp_group *group, uint64_t threads_in_warp) {
    bool exact = group->exception == 0 || dump_stops_at_once(group->exception);
    return threads_in_warp == 1 || (exact && group->first.threads == 1);
}

static void describe_warp(report *findings, struct finding *finding, const struct warp_group *group,
                          const struct lane_address *lane, GString *line) {
    const uint32_t *size = group->grid->block_size;
    const uint32_t *thread = lane ? lane->thread : group->first.thread;
    uint64_t threads = (uint64_t)size[0] * size[1] * size[2];
    uint64_t index = thread[0] + size[0] * (thread[1] + (uint64_t)size[1] * thread[2]);
    if (index >= threads)
        return;

    uint64_t first = index - index % DUMP_WARP_SIZE;
    uint64_t last = MIN(first + DUMP_WARP_SIZE, threads) - 1;
    finding->warp = known((int64_t)(index / DUMP_WARP_SIZE));
    if (lane || thread_is_proven(group, last - first + 1)) {
        finding->thread = triple_of(thread);
        g_string_append_printf(line, ", thread %s", words_position(findings, finding->thread));
    } else {
        g_string_append_printf(line, ", warp %" PRId64 " (threads %" PRIu64 " to %" PRIu64 ")",
                               finding->warp.value, first, last);
    }
}

static void describe_position(report *findings, struct finding *finding,
                              const struct line_group *at_line, const struct lane_address *lane) {
    const struct warp_group *group = at_line->group;
    if (group->warps == 0) {
        report_append(findings, &finding->evidence,
                      "the warp had ended when the dump was taken, so its block is not known");
        return;
    }

    finding->block = triple_of(lane ? lane->block : group->first.block);
    g_autoptr(GString) line = g_string_new("block ");
    g_string_append(line, words_position(findings, finding->block));
    if (group->grid) {
        finding->grid_size = triple_of(group->grid->grid_size);
        finding->block_size = triple_of(group->grid->block_size);
        describe_warp(findings, finding, group, lane, line);
        g_string_append_printf(line, ", of %s", words_launch_sizes(findings, finding));
    }
    if (at_line->warps > 1)
        g_string_append_printf(line, "; %u more warp%s stopped on this line", at_line->warps - 1,
                               words_plural(at_line->warps - 1));
    report_say(findings, &finding->evidence, "%s", line->str);
}

static struct finding *add_fault(report *findings, const struct warp_group *group,
                                 const char *who) {
    const struct exception *exception = find_exception(group->exception);
    if (!exception)
        return report_add(findings, FINDING_FAULT, SEVERITY_ERROR,
                          "%s raised GPU exception %" PRIu32 ", which this cure does not know", who,
                          group->exception);

    const cure_status *status = cure_status_find(CURE_RUNTIME, exception->status);
    const char *named =
        exception->status ? report_string(findings, " (%s, %d)", status->name, status->value) : "";
    struct finding *finding = report_add(findings, FINDING_FAULT, SEVERITY_ERROR, "%s %s%s", who,
                                         exception->description, named);
    if (exception->status)
        diagnose_name_status(findings, finding, status);
    finding->exception = exception->name;
    return finding;
}

static struct finding *add_finding(report *findings, const struct warp_group *group) {
    const char *kernel = words_name(findings, group->kernel);
    const char *who = words_kernel(findings, kernel);
    struct finding *finding = group->exception ? add_fault(findings, group, who)
                                               : report_add(findings, FINDING_HANG, SEVERITY_ERROR,
                                                            "%s was still running", who);
    finding->kernel = kernel;
    finding->symbol = report_copy(findings, group->kernel);
    finding->device = known(group->device);
    return finding;
}

static bool has_status(const struct warp_group *group, int status) {
    const struct exception *exception = find_exception(group->exception);
    return exception && exception->status == status;
}

static void clear_stopped(void *stopped) {
    g_array_unref(((struct stopped_grid *)stopped)->lines);
}

GArray *fault_add_all(report *findings, const dump *state, int status) {
    GArray *all = g_array_new(false, false, sizeof(struct stopped_grid));
    g_array_set_clear_func(all, clear_stopped);
    g_autoptr(GPtrArray) grids = lines_by_grid(state, has_status, status);
    for (unsigned i = 0; i < grids->len; i++) {
        GArray *lines = g_array_ref(grids->pdata[i]);
        const struct warp_group *group = g_array_index(lines, struct line_group, 0).group;
        struct stopped_grid stopped = {add_finding(findings, group), group, lines};
        g_array_append_val(all, stopped);
    }
    return all;
}

/* Tells whether no warp runs, and those of one block wait at barriers with different numbers. Two
 * places with the same number are one barrier. */
static bool barriers_differ(const GArray *lines) {
    const struct warp_group *first = g_array_index(lines, struct line_group, 0).group;
    bool differ = false;
    for (unsigned i = 0; i < lines->len; i++) {
        const struct warp_group *group = g_array_index(lines, struct line_group, i).group;
        if (group->exception || !group->at_barrier || group->barrier < 0)
            return false;
        differ |= group->barrier != first->barrier &&
                  memcmp(group->first.block, first->first.block, sizeof first->first.block) == 0;
    }
    return differ;
}

struct explanation fault_explain(report *findings, const struct stopped_grid *stopped) {
    const struct warp_group *group = stopped->group;
    const char *who = words_kernel(findings, stopped->finding->kernel);
    if (group->stack_overflow || group->exception == DUMP_WARP_USER_STACK_OVERFLOW ||
        group->exception == DUMP_WARP_API_STACK_ERROR)
        return (struct explanation){
            report_string(findings, "%s overflowed its stack", who), CAUSE_STACK_OVERFLOW,
            "recurse less deeply, or call cudaDeviceSetLimit(cudaLimitStackSize, bytes) before the "
            "launch: each thread has only 1 KiB by default"};
    if (barriers_differ(stopped->lines))
        return (struct explanation){
            report_string(findings, "the warps of %s wait at different barriers, for each other",
                          who),
            CAUSE_BARRIER_MISMATCH,
            "every thread that a barrier counts must reach it: move it out of the branch, or give "
            "it the number of threads that take the branch"};
    return (struct explanation){0};
}

static void describe_other_line(report *findings, struct finding *finding,
                                const struct line_group *at_line) {
    const struct warp_group *group = at_line->group;
    if (group->frames->len == 0 || group->warps == 0)
        return;
    const struct place *place = place_of(
        findings, &g_array_index(group->frames, struct dump_frame, leading_frame(group->frames)));
    const char *state = group->exception ? " faulted" : "";
    if (group->at_barrier && group->barrier >= 0)
        state = report_string(findings, " wait%s at barrier %d,", at_line->warps == 1 ? "s" : "",
                              group->barrier);
    if (place->file && !(group->exception && places_are_equal(place, finding->source)))
        report_say(findings, &finding->evidence, "%u more warp%s%s at %s", at_line->warps,
                   words_plural(at_line->warps), state, words_place(findings, place));
}

void fault_describe(report *findings, const struct stopped_grid *stopped,
                    const struct lane_address *lane, bool is_users_kernel) {
    struct finding *finding = stopped->finding;
    const struct warp_group *group = stopped->group;
    const struct exception *exception = find_exception(group->exception);
    const struct line_group *lines = (const struct line_group *)stopped->lines->data;
    if (exception && exception->detail && !finding->cause)
        report_append(findings, &finding->evidence, exception->detail);
    describe_code(findings, finding, group, is_users_kernel);
    if (group->at_barrier && group->barrier >= 0)
        report_say(findings, &finding->evidence, "this is barrier %d", group->barrier);
    describe_position(findings, finding, &lines[0], lane);
    for (unsigned i = 1; i < stopped->lines->len && i <= MOST_OTHER_LINES && finding->source; i++)
        describe_other_line(findings, finding, &lines[i]);
    if (group->device != 0)
        report_say(findings, &finding->evidence, "on GPU %" PRIu32 ", %s", group->device,
                   group->device_name ? group->device_name : "of unknown name");
}
