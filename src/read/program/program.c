#include "read/program/readers.h"

#include <string.h>

#include "read/demangle.h"
#include "read/source.h"

/* Launches of one name that differ in their number of arguments are different kernels. */
static bool is_known(const record *facts, const struct record_launch *launch) {
    for (guint i = 0; i < facts->parameters->len; i++) {
        const struct record_parameter *known =
            &g_array_index(facts->parameters, struct record_parameter, i);
        if (known->count == launch->argument_count && strcmp(known->kernel, launch->kernel) == 0)
            return true;
    }
    return false;
}

static void read_definition_in(const struct program_kernel *kernel, const char *path) {
    g_autofree char *text = path && !source_is_installed(path) ? source_load(path, NULL) : NULL;
    if (text)
        program_read_definition(kernel, text);
}

static void read_parameters(struct program_kernel *kernel, const char *text, char **names) {
    const struct record_launch *launch = kernel->launch;
    uint32_t count = (uint32_t)launch->argument_count;
    g_autofree struct record_parameter *parameters = g_new0(struct record_parameter, count);
    for (uint32_t i = 0; i < count; i++)
        parameters[i] =
            (struct record_parameter){launch->kernel, count, i, .size = launch->arguments[i].size};
    kernel->parameters = parameters;

    if (text) {
        program_read_definition(kernel, text);
    } else if (kernel->file && g_str_has_suffix(kernel->file, ".py")) {
        program_read_triton(kernel);
    } else {
        const GArray *stack = record_stack(kernel->facts, launch->stack);
        read_definition_in(kernel, kernel->file);
        for (guint i = 0; i < stack->len && !kernel->file; i++)
            read_definition_in(kernel, g_array_index(stack, struct record_frame, i).file);
    }
    for (uint32_t i = 0; names && g_strv_length(names) == count && i < count; i++)
        parameters[i].name = arena_adopt(kernel->facts->memory, g_strdup(names[i]));
    g_array_append_vals(kernel->facts->parameters, parameters, count);
    program_read_members(kernel);
    program_read_operations(kernel);
}

static void read_launch(record *facts, const struct record_launch *launch,
                        const struct warp_group *group, const char *file) {
    GArray *frames = group ? group->frames : NULL;
    g_autofree char *name = demangle_bare_name(launch->kernel);
    struct program_kernel kernel = {facts, launch, name, file};
    const char *text = NULL;
    for (guint i = 0; frames && i < frames->len; i++) {
        struct dump_frame *frame = &g_array_index(frames, struct dump_frame, i);
        text = frame->file && !frame->text
                   ? program_find_text(&kernel, frame,
                                       &g_array_index(frames, struct dump_frame, frames->len - 1))
                   : NULL;
        kernel.file = frame->text ? frame->found_at : frame->file;
    }
    if (launch->argument_count > 0 && !is_known(facts, launch))
        read_parameters(&kernel, text, group ? group->parameter_names : NULL);
}

/* Reads for the last launch of a kernel that is among these, and returns false if there is none. */
static bool read_among(record *facts, const GArray *launches, const char *kernel,
                       const struct warp_group *group, const char *file) {
    for (guint i = launches->len; i-- > 0;) {
        const struct record_launch *launch = &g_array_index(launches, struct record_launch, i);
        if (!launch->complete && g_strcmp0(launch->kernel, kernel) == 0) {
            read_launch(facts, launch, group, file);
            return true;
        }
    }
    return false;
}

static void read_kernel(record *facts, const char *kernel, const struct warp_group *group,
                        const char *file) {
    bool found = !kernel || read_among(facts, facts->launches, kernel, group, file);
    for (guint i = facts->graphs->len; !found && i-- > 0;)
        found = read_among(facts, g_array_index(facts->graphs, struct record_graph, i).kernels,
                           kernel, group, file);
}

void program_read(record *facts, dump *state) {
    for (guint i = 0; state && i < state->groups->len; i++) {
        const struct warp_group *group = state->groups->pdata[i];
        read_kernel(facts, group->kernel, group, NULL);
    }
    if (!state && facts->assertion) /* for Triton, the function is the kernel's symbol */
        read_kernel(facts, facts->assertion->function, NULL, facts->assertion->file);
}
