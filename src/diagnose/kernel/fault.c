#include "diagnose/kernel/fault.h"

#include <inttypes.h>
#include <string.h>

#include "diagnose/status.h"
#include "diagnose/words.h"
#include "read/demangle.h"
#include "read/source.h"

/* Of the further lines at which a stuck kernel's warps stand, this many are listed. */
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

/* The groups of one grid at one source line, which is often several instructions. */
struct line_group {
    const struct warp_group *group; /* the one to describe */
    unsigned warps;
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

static void describe_code(report *findings, struct finding *finding,
                          const struct warp_group *group) {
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
    } else {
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
                          GString *line) {
    const uint32_t *size = group->grid->block_size;
    const uint32_t *thread = group->first.thread;
    uint64_t threads = (uint64_t)size[0] * size[1] * size[2];
    uint64_t index = thread[0] + size[0] * (thread[1] + (uint64_t)size[1] * thread[2]);
    if (index >= threads)
        return;

    uint64_t first = index - index % DUMP_WARP_SIZE;
    uint64_t last = MIN(first + DUMP_WARP_SIZE, threads) - 1;
    finding->warp = known((int64_t)(index / DUMP_WARP_SIZE));
    if (thread_is_proven(group, last - first + 1)) {
        finding->thread = triple_of(thread);
        g_string_append_printf(line, ", thread %s", words_position(findings, finding->thread));
    } else {
        g_string_append_printf(line, ", warp %" PRId64 " (threads %" PRIu64 " to %" PRIu64 ")",
                               finding->warp.value, first, last);
    }
}

static void describe_position(report *findings, struct finding *finding,
                              const struct line_group *at_line) {
    const struct warp_group *group = at_line->group;
    if (group->warps == 0) {
        report_append(findings, &finding->evidence,
                      "the warp had ended when the dump was taken, so its block is not known");
        return;
    }

    finding->block = triple_of(group->first.block);
    g_autoptr(GString) line = g_string_new("block ");
    g_string_append(line, words_position(findings, finding->block));
    if (group->grid) {
        finding->grid_size = triple_of(group->grid->grid_size);
        finding->block_size = triple_of(group->grid->block_size);
        describe_warp(findings, finding, group, line);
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
    struct finding *finding = report_add(findings, FINDING_FAULT, SEVERITY_ERROR, "%s %s (%s, %d)",
                                         who, exception->description, status->name, status->value);
    diagnose_name_status(findings, finding, status);
    finding->exception = exception->name;
    if (exception->detail)
        report_append(findings, &finding->evidence, exception->detail);
    return finding;
}

static struct finding *add_finding(report *findings, const struct line_group *at_line) {
    const struct warp_group *group = at_line->group;
    const char *kernel = words_name(findings, group->kernel);
    const char *who = words_kernel(findings, kernel);
    struct finding *finding = group->exception ? add_fault(findings, group, who)
                                               : report_add(findings, FINDING_HANG, SEVERITY_ERROR,
                                                            "%s was still running", who);
    finding->kernel = kernel;
    finding->symbol = report_copy(findings, group->kernel);
    finding->device = known(group->device);
    describe_code(findings, finding, group);
    describe_position(findings, finding, at_line);
    if (group->device != 0)
        report_say(findings, &finding->evidence, "on GPU %" PRIu32 ", %s", group->device,
                   group->device_name ? group->device_name : "of unknown name");
    return finding;
}

static bool same_grid(const struct warp_group *a, const struct warp_group *b) {
    return a->device == b->device && a->grid == b->grid && g_strcmp0(a->kernel, b->kernel) == 0;
}

static bool same_line(const struct warp_group *a, const struct warp_group *b) {
    if (!same_grid(a, b) || a->exception != b->exception || a->frames->len != b->frames->len)
        return false;
    for (unsigned i = 0; i < a->frames->len; i++) {
        const struct dump_frame *x = &g_array_index(a->frames, struct dump_frame, i);
        const struct dump_frame *y = &g_array_index(b->frames, struct dump_frame, i);
        if (!x->file || x->line != y->line || g_strcmp0(x->file, y->file) != 0)
            return false;
    }
    return true;
}

static int by_most_warps(const void *left, const void *right) {
    const struct line_group *a = left;
    const struct line_group *b = right;
    return (a->warps < b->warps) - (a->warps > b->warps);
}

static GArray *group_by_line(const GPtrArray *groups) {
    GArray *lines = g_array_new(false, false, sizeof(struct line_group));
    for (unsigned i = 0; i < groups->len; i++) {
        const struct warp_group *group = groups->pdata[i];
        unsigned at = 0;
        while (at < lines->len &&
               !same_line(g_array_index(lines, struct line_group, at).group, group))
            at++;
        if (at == lines->len)
            g_array_append_vals(lines, &(struct line_group){group, 0}, 1);
        g_array_index(lines, struct line_group, at).warps += group->warps;
    }
    g_array_sort(lines, by_most_warps);
    return lines;
}

/* Returns the hang that has been reported for the group's grid, or NULL. */
static struct finding *hang_of_grid(const GArray *all, const struct warp_group *group) {
    for (unsigned i = 0; i < all->len && !group->exception; i++) {
        const struct faulting *faulting = &g_array_index(all, struct faulting, i);
        if (same_grid(faulting->group, group))
            return faulting->finding;
    }
    return NULL;
}

static void add_other_line(report *findings, struct finding *hang,
                           const struct line_group *at_line) {
    const GArray *frames = at_line->group->frames;
    if (frames->len == 0 || !hang->source || hang->evidence.count > MOST_OTHER_LINES)
        return;
    const struct dump_frame *frame =
        &g_array_index(frames, struct dump_frame, leading_frame(frames));
    report_say(findings, &hang->evidence, "%u more warp%s at %s", at_line->warps,
               words_plural(at_line->warps), words_place(findings, place_of(findings, frame)));
}

GArray *diagnose_dump(report *findings, const dump *facts) {
    GArray *all = g_array_new(false, false, sizeof(struct faulting));
    g_autoptr(GArray) lines = group_by_line(facts->groups);
    for (unsigned i = 0; i < lines->len; i++) {
        const struct line_group *at_line = &g_array_index(lines, struct line_group, i);
        struct finding *hang = hang_of_grid(all, at_line->group);
        if (hang) {
            add_other_line(findings, hang, at_line);
        } else {
            struct faulting faulting = {add_finding(findings, at_line), at_line->group};
            g_array_append_val(all, faulting);
        }
    }
    return all;
}
