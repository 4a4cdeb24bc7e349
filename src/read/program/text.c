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

static int count_lines(const char *start, const char *end) {
    int count = 0;
    for (const char *at = start; at < end; at++)
        count += *at == '\n';
    return count;
}

/* Tells whether a string defines the kernel on that line, and is no template for the real text. */
static bool defines(const char *string, const char *name, int line) {
    g_autofree char *text = source_line_of(string, line);
    g_autofree char *call = g_strconcat(name, "(", NULL);
    return text && strstr(text, call) && strstr(string, "__global__") &&
           !g_regex_match_simple("\\$[{\\w]|%\\(|\\{\\{", string, G_REGEX_RAW, 0);
}

/* CuPy compiles a kernel only the first time that a program runs. Returns a new string with the one
 * in a Python file that has the kernel where its line tables do, or NULL. */
static char *find_string(const char *python, const char *name, int line) {
    g_autoptr(GRegex) pattern =
        g_regex_new("('''|\"\"\")(.*?)\\1", G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *found = NULL;
    for (g_regex_match(pattern, python, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *string = g_match_info_fetch(match, 2);
        if (!defines(string, name, line))
            continue;
        if (found)
            return NULL;
        found = g_steal_pointer(&string);
    }
    return g_steal_pointer(&found);
}

/* Moves the frame to a Python file if that has the text, and returns the text or NULL. */
static const char *move_to(const struct program_kernel *kernel, struct dump_frame *frame,
                           const char *path, const char *text, int kernel_line) {
    g_autofree char *python = source_load(path, NULL);
    if (python && !text && kernel_line > 0)
        text = arena_adopt(kernel->facts->memory, find_string(python, kernel->name, kernel_line));
    const char *start = python && text ? strstr(python, text) : NULL;
    if (!start || frame->line > count_lines(start, start + strlen(text)) + 1)
        return NULL;
    frame->line += count_lines(python, start);
    frame->text = source_line_of(python, frame->line);
    frame->found_at = g_strdup(path);
    return text;
}

const char *program_find_text(const struct program_kernel *kernel, struct dump_frame *frame,
                              const struct dump_frame *outermost) {
    const char *text = find_recorded(kernel, frame);
    int kernel_line = g_strcmp0(frame->file, outermost->file) == 0 ? outermost->function_line : 0;
    const GArray *stack = record_stack(kernel->facts, kernel->launch->stack);
    for (guint i = 0; i < stack->len; i++) {
        const struct record_frame *caller = &g_array_index(stack, struct record_frame, i);
        const char *moved = caller->python && caller->file && !source_is_installed(caller->file)
                                ? move_to(kernel, frame, caller->file, text, kernel_line)
                                : NULL;
        if (moved)
            return moved;
    }
    frame->text = text ? source_line_of(text, frame->line) : NULL;
    frame->found_at = frame->text ? g_strdup(frame->file) : NULL;
    return text;
}
