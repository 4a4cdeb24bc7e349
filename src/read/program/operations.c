/* The lines of a model that torch.compile made a kernel of.
 *
 * The generated module that launches the kernel lists, above its definition, the nodes of the graph
 * that it fuses. The cache of graphs holds a listing of those nodes, each under its line. */
#include <glob.h>
#include <string.h>

#include "read/program/readers.h"
#include "read/source.h"

/* The cache can be very large, and is searched only this far. */
#define MOST_BYTES_SEARCHED ((size_t)1 << 30)

#define NODE "^#   %(\\w+) : .*call_function\\[target=torch\\.ops\\.\\w+\\.(\\w+)"
#define LINE "^# File: (.+):(\\d{1,9}) in ([^,]+), code: "

static char *group_of(arena *memory, const GMatchInfo *match, int group) {
    return arena_adopt(memory, g_match_info_fetch(match, group));
}

/* Returns the frame of the generated module, which has the kernel's file as a neighbour. */
static const struct record_frame *find_module(const struct program_kernel *kernel,
                                              const char *cache) {
    const GArray *stack = record_stack(kernel->facts, kernel->launch->stack);
    for (guint i = 0; i < stack->len; i++) {
        const struct record_frame *frame = &g_array_index(stack, struct record_frame, i);
        if (frame->python && frame->file && g_str_has_prefix(frame->file, cache) && frame->text &&
            strstr(frame->text, kernel->name) && strcmp(frame->file, kernel->file) != 0)
            return frame;
    }
    return NULL;
}

/* Returns a new string with the list of nodes, or NULL. A kernel that serves several places in the
 * graph has only those of the first listed. */
static char *find_nodes(const char *module, const char *name) {
    g_autofree char *definition = g_strdup_printf("\n%s = async_compile", name);
    g_autofree char *call = g_strdup_printf(" %s.run(", name);
    const char *end = strstr(module, definition), *first_call = strstr(module, call);
    const char *start = end ? g_strrstr_len(module, end - module, "# Graph fragment:") : NULL;
    if (!start || !first_call || strstr(first_call + 1, call) ||
        g_strstr_len(start, end - start, "async_compile"))
        return NULL;
    return g_strndup(start, (size_t)(end - start));
}

/* Returns a new string with the listing of the module's graph, or NULL. */
static char *find_listing(const char *cache, const char *module_path) {
    g_autofree char *key = g_path_get_basename(module_path);
    g_autofree char *pattern = g_strconcat(cache, "/fxgraph/*/*/*", NULL);
    char *listing = NULL;
    glob_t paths = {0};
    glob(pattern, GLOB_NOSORT, NULL, &paths);
    for (size_t i = 0, searched = 0;
         i < paths.gl_pathc && !listing && searched < MOST_BYTES_SEARCHED; i++) {
        size_t size = 0;
        g_autofree char *entry = source_load(paths.gl_pathv[i], &size);
        const char *start = entry && memmem(entry, size, key, strcspn(key, "."))
                                ? memmem(entry, size, "# File: ", strlen("# File: "))
                                : NULL;
        while (start && start > entry && start[-1] != '\0' && strncmp(start, "def ", 4) != 0)
            start--;
        listing = g_strdup(start);
        searched += size;
    }
    globfree(&paths);
    return listing;
}

/* Returns the sizes of a node as the listing has them, such as "2, 64", or NULL. */
static const char *shape_of(arena *memory, const char *listing, const char *operand) {
    g_autofree char *name = g_strndup(operand, strcspn(operand, ",)"));
    g_autofree char *declaration = g_strdup_printf(" %s: \"", name);
    const char *type = strstr(listing, declaration);
    const char *sizes = type ? strchr(type, '[') : NULL;
    return sizes ? arena_adopt(memory, g_strndup(sizes + 1, strcspn(sizes + 1, "]"))) : NULL;
}

/* Fills in where a node comes from, and the shape of its first operand. */
static void read_node(arena *memory, const char *listing, const char *node,
                      struct record_operation *operation) {
    g_autofree char *start = g_strdup_printf("        %s: \"", node);
    const char *line = strstr(listing, start);
    const char *comment = line ? g_strrstr_len(listing, line - listing, " # ") : NULL;
    const char *call = line ? strstr(line, " = torch.ops.") : NULL;
    const char *operands = call ? strchr(call, '(') : NULL;
    /* A comment may itself quote one. */
    while (comment && comment > listing && comment[-1] != '\n')
        comment--;
    g_autoptr(GRegex) pattern = g_regex_new(LINE, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!comment || !operands || !g_regex_match(pattern, comment + strspn(comment, " "), 0, &match))
        return;
    operation->file = group_of(memory, match, 1);
    operation->line = (int)strtol(group_of(memory, match, 2), NULL, 10);
    operation->function = group_of(memory, match, 3);
    operation->shape = shape_of(memory, listing, operands + 1);
}

void program_read_operations(const struct program_kernel *kernel) {
    if (!kernel->file || !g_str_has_suffix(kernel->file, ".py"))
        return;
    g_autofree char *folder = g_path_get_dirname(kernel->file);
    g_autofree char *cache = g_path_get_dirname(folder);
    const struct record_frame *frame = find_module(kernel, cache);
    g_autofree char *module = frame ? source_load(frame->file, NULL) : NULL;
    g_autofree char *nodes = module ? find_nodes(module, kernel->name) : NULL;
    g_autofree char *listing = nodes ? find_listing(cache, frame->file) : NULL;
    if (!listing)
        return;

    arena *memory = kernel->facts->memory;
    g_autoptr(GRegex) pattern = g_regex_new(NODE, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, nodes, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        struct record_operation operation = {kernel->launch->stack, group_of(memory, match, 2)};
        read_node(memory, listing, group_of(memory, match, 1), &operation);
        if (operation.file)
            operation.text = arena_adopt(memory, source_line(operation.file, 0, operation.line));
        g_array_append_val(kernel->facts->operations, operation);
    }
}
