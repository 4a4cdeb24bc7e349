/* The source text of a kernel that was compiled at run time, whose file is gone or never was. */
#include <string.h>

#include "read/program/readers.h"
#include "read/source.h"

static bool has_same_name(const char *path, const char *name) {
    size_t length = strlen(path), name_length = strlen(name);
    return g_str_has_suffix(path, name) &&
           (length == name_length || path[length - name_length - 1] == '/');
}

/* Returns the one program of that name that holds the kernel, or NULL. */
static const char *find_recorded(const struct program_kernel *kernel,
                                 const struct dump_frame *frame) {
    const GArray *sources = kernel->facts->sources;
    const char *found = NULL;
    for (guint i = 0; i < sources->len; i++) {
        const struct record_source *source = &g_array_index(sources, struct record_source, i);
        if (!has_same_name(frame->file, source->name) || !strstr(source->text, kernel->name))
            continue;
        if (found && strcmp(found, source->text) != 0)
            return NULL;
        found = source->text;
    }
    return found;
}

/* CuPy compiles a kernel only the first time that a program runs. The line tables then still give
 * the size of its text, which singles out a string. Returns its start, or NULL. */
static const char *find_string(const char *python, const char *name, size_t size) {
    static const char *const quotes[] = {"'''", "\"\"\""};
    const char *found = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(quotes); i++) {
        for (const char *at = python; (at = strstr(at, quotes[i]));) {
            at += strlen(quotes[i]);
            if (strstr(at, quotes[i]) != at + size || !g_strstr_len(at, (gssize)size, name))
                continue;
            if (found)
                return NULL;
            found = at;
        }
    }
    return found;
}

static int count_lines(const char *start, const char *end) {
    int count = 0;
    for (const char *at = start; at < end; at++)
        count += *at == '\n';
    return count;
}

/* Moves the frame to a Python file if that has the text, and returns the text or NULL. */
static const char *move_to(const struct program_kernel *kernel, struct dump_frame *frame,
                           const char *path, const char *text) {
    size_t size = text ? strlen(text) : frame->file_size;
    g_autofree char *python = size > 0 ? source_load(path, NULL) : NULL;
    const char *start = !python ? NULL
                        : text  ? strstr(python, text)
                                : find_string(python, kernel->name, size);
    if (!start || frame->line > count_lines(start, start + size) + 1)
        return NULL;
    frame->line += count_lines(python, start);
    frame->text = source_line_of(python, frame->line);
    frame->found_at = g_strdup(path);
    return arena_adopt(kernel->facts->memory, g_strndup(start, size));
}

const char *program_find_text(const struct program_kernel *kernel, struct dump_frame *frame) {
    const char *text = find_recorded(kernel, frame);
    const GArray *stack = record_stack(kernel->facts, kernel->launch->stack);
    for (guint i = 0; i < stack->len; i++) {
        const struct record_frame *caller = &g_array_index(stack, struct record_frame, i);
        const char *moved = caller->python && caller->file && !source_is_installed(caller->file)
                                ? move_to(kernel, frame, caller->file, text)
                                : NULL;
        if (moved)
            return moved;
    }
    frame->text = text ? source_line_of(text, frame->line) : NULL;
    frame->found_at = frame->text ? g_strdup(frame->file) : NULL;
    return text;
}
