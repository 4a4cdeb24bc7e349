#include "diagnose/stack.h"

#include <string.h>

#include "diagnose/words.h"
#include "format/libraries.h"
#include "read/source.h"

static bool matches(const char *text, const char *const *patterns) {
    for (; text && *patterns; patterns++)
        if (g_pattern_match_simple(*patterns, text))
            return true;
    return false;
}

#define MATCHES(text, ...) matches(text, (const char *const[]){__VA_ARGS__, NULL})

static bool has_users_file(const struct record_frame *frame) {
    return frame->file && !source_is_installed(frame->file);
}

static bool is_runtime_function(const struct record_frame *frame) {
    return MATCHES(frame->function, "cuda*") && g_ascii_isupper(frame->function[strlen("cuda")]) &&
           (!has_users_file(frame) || MATCHES(frame->module, "*/libcudart.so*"));
}

/* The runtime may be linked into the program, and nvcc gives each kernel a host function of its
 * own name, whose line is that of the kernel and not of the launch. */
static bool is_launch_code(const struct record_frame *frame, const char *kernel) {
    return !frame->python &&
           (is_runtime_function(frame) || MATCHES(frame->module, "*/libcudart.so*") ||
            MATCHES(frame->function, "__cuda*", "*__device_stub_*", "libcudart_static_*") ||
            (kernel && g_strcmp0(frame->function, kernel) == 0));
}

static bool is_nvidias(const struct record_frame *frame) {
    return library_is_nvidias(frame->module);
}

static bool is_library(const struct record_frame *frame) {
    if (is_nvidias(frame) || (frame->module && source_is_installed(frame->module)))
        return true;
    return frame->file ? !has_users_file(frame) : MATCHES(frame->function, "_start");
}

static struct place *place_of(report *findings, const struct record_frame *frame) {
    struct place *place = report_alloc(findings, sizeof *place);
    place->file = report_copy(findings, frame->file);
    place->line = frame->line;
    place->function = report_copy(findings, frame->function);
    place->module = report_copy(findings, frame->module);
    place->library = is_library(frame);
    return place;
}

/* A user's line is best, then any of the user's functions, then whatever has a line or a name. */
static int merit(const struct place *place) {
    return 4 * !place->library + 2 * (place->file != NULL) + (place->function != NULL);
}

/* Returns the library's frame that best says what the user's line asked for: the node of a backward
 * pass, the innermost Python function, or else the function of NVIDIA's that it called. */
static const struct place *find_through(const GArray *frames, const struct launch *launch,
                                        unsigned lead) {
    for (unsigned i = 0; i < lead; i++) {
        const struct record_frame *frame = &g_array_index(frames, struct record_frame, i);
        if (frame->python || MATCHES(frame->function, "torch::autograd::*Backward*::apply*"))
            return launch->stack.items[i];
    }
    const struct record_frame *called =
        lead ? &g_array_index(frames, struct record_frame, lead - 1) : NULL;
    return called && called->function && is_nvidias(called) ? launch->stack.items[lead - 1] : NULL;
}

/* A model's helper functions lie in the file of its forward(). PyTorch's own layers say nothing of
 * which model they are in. */
const struct record_frame *stack_find_model(const GArray *frames) {
    const struct record_frame *all = (const struct record_frame *)frames->data;
    for (unsigned i = 0; i < frames->len && !has_users_file(&all[i]); i++) {
        if (!all[i].python || !MATCHES(all[i].function, "forward") ||
            MATCHES(all[i].file, "*-packages/torch/*", "<*>"))
            continue;
        unsigned first = 0;
        while (g_strcmp0(all[first].file, all[i].file) != 0)
            first++;
        return &all[first];
    }
    return NULL;
}

static void find_nvidia_function(report *findings, const GArray *frames, struct call_site *site) {
    for (unsigned i = frames->len; i-- > 0 && !site->nvidia_function;) {
        const struct record_frame *frame = &g_array_index(frames, struct record_frame, i);
        if (!is_nvidias(frame) || !frame->function)
            continue;
        site->nvidia_function = report_string(
            findings, "%.*s",
            (int)(strlen(frame->function) - (MATCHES(frame->function, "*_v2") ? strlen("_v2") : 0)),
            frame->function);
        site->is_direct = i + 1 < frames->len && !is_library(frame + 1);
    }
}

struct call_site stack_describe(report *findings, const record *facts, record_stack_id stack,
                                const char *kernel) {
    const GArray *frames = record_stack(facts, stack);
    struct launch *launch = report_alloc(findings, sizeof *launch);
    struct call_site site = {launch, CALLER_LIBRARY};
    launch->kernel = words_name(findings, kernel);

    /* The runtime's inner functions have no names, so all inside its outermost frame is its own. */
    unsigned inside = 0;
    for (unsigned i = 0; i < frames->len; i++) {
        const struct record_frame *frame = &g_array_index(frames, struct record_frame, i);
        if (is_runtime_function(frame))
            site.runtime_function = report_string(
                findings, "%.*s", (int)strcspn(frame->function, "<"), frame->function);
        if (is_launch_code(frame, launch->kernel))
            inside = i + 1;
        else if (frame->python || has_users_file(frame))
            break;
    }

    unsigned lead = inside;
    for (unsigned i = 0; i < frames->len; i++) {
        const struct record_frame *frame = &g_array_index(frames, struct record_frame, i);
        struct place *place = place_of(findings, frame);
        place->library |= i < inside;
        report_append(findings, &launch->stack, place);
        if (i == inside)
            site.module = place->module;
        if (i == inside)
            site.caller = is_nvidias(frame) ? CALLER_NVIDIA
                          : place->library  ? CALLER_LIBRARY
                                            : CALLER_USER;
        if (i > lead && merit(place) > merit(launch->stack.items[lead]))
            lead = i;
    }
    if (lead < frames->len) {
        struct place *place = &launch->place;
        *place = *(const struct place *)launch->stack.items[lead];
        place->text = report_copy(findings, g_array_index(frames, struct record_frame, lead).text);
        launch->through = find_through(frames, launch, lead);
    }
    const struct record_frame *frame = stack_find_model(frames);
    struct place *model = frame ? place_of(findings, frame) : NULL;
    if (model)
        model->text = report_copy(findings, frame->text);
    launch->model = model;
    find_nvidia_function(findings, frames, &site);
    return site;
}

const char *stack_where(report *findings, const record *facts, record_stack_id stack) {
    return words_place(findings, &stack_describe(findings, facts, stack, NULL).launch->place);
}

static bool is_same_line(const struct record_frame *a, const struct record_frame *b) {
    if (a->file)
        return a->line == b->line && g_strcmp0(a->file, b->file) == 0;
    return a->offset == b->offset && g_strcmp0(a->module, b->module) == 0;
}

bool stack_has_same_lines(const record *facts, record_stack_id one, record_stack_id other) {
    const GArray *a = record_stack(facts, one), *b = record_stack(facts, other);
    bool same = a->len == b->len;
    for (unsigned i = 0; same && i < a->len; i++)
        same = is_same_line(&g_array_index(a, struct record_frame, i),
                            &g_array_index(b, struct record_frame, i));
    return same;
}
