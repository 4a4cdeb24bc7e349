/* A Triton kernel's parameters, from the intermediate code in Triton's cache. Its Python function
 * will not do, since an argument that is 1 or None is compiled away. */
#include <glob.h>
#include <string.h>

#include "read/program/readers.h"
#include "read/source.h"

/* Triton gives each kernel up to this many more pointers, to memory of its own. */
enum { MOST_HIDDEN = 2 };

/* "%x: !tt.ptr<f32>" or "%n: i32". Older releases name them all "arg0" and so on. */
#define PARAMETER "%([\\w.]+): (?:!tt\\.ptr<(\\w+)[^>]*>|([a-z]+(\\d+)\\w*))?"
enum { NAME = 1, POINTED, SCALAR, BITS };

/* Returns the size of the parameter that has been matched, or 0 if that is not known. */
static uint32_t size_of(const GMatchInfo *match) {
    g_autofree char *pointed = g_match_info_fetch(match, POINTED);
    g_autofree char *bits = g_match_info_fetch(match, BITS);
    return pointed && *pointed ? sizeof(void *) : bits ? (strtoul(bits, NULL, 10) + 7) / 8 : 0;
}

static void take(arena *memory, const GMatchInfo *match, struct record_parameter *parameter) {
    g_autofree char *pointed = g_match_info_fetch(match, POINTED);
    char *name = arena_adopt(memory, g_match_info_fetch(match, NAME));
    parameter->name = g_regex_match_simple("^arg\\d+$", name, G_REGEX_RAW, 0) ? NULL : name;
    parameter->type = arena_adopt(memory, *pointed ? g_strconcat(pointed, "*", NULL)
                                                   : g_match_info_fetch(match, SCALAR));
}

/* Fills in `found` from a function's first line. Returns false if it does not fit the launch. */
static bool read_signature(const struct program_kernel *kernel, const char *signature,
                           struct record_parameter *found) {
    const struct record_launch *launch = kernel->launch;
    g_autoptr(GRegex) pattern = g_regex_new(PARAMETER, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    size_t count = 0;
    for (g_regex_match(pattern, signature, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL), count++) {
        if (count == launch->argument_count || size_of(match) != launch->arguments[count].size)
            return false;
        take(kernel->facts->memory, match, &found[count]);
    }
    for (size_t i = count; i < launch->argument_count; i++)
        if (i - count >= MOST_HIDDEN || launch->arguments[i].size != sizeof(void *))
            return false;
    return true;
}

/* Returns a new string with the kernel's first line, if that file is of the same source. */
static char *signature_in(const struct program_kernel *kernel, const char *path) {
    g_autofree char *code = source_load(path, NULL);
    g_autofree char *place = g_strdup_printf("loc(\"%s\":", kernel->file);
    g_autofree char *start = g_strdup_printf("tt.func public @%s(", kernel->name);
    const char *line = code && strstr(code, place) ? strstr(code, start) : NULL;
    return line ? g_strndup(line, strcspn(line, "\n")) : NULL;
}

/* The cache holds each specialisation, so only what all that fit agree on is known. */
static void keep_what_agrees(struct record_parameter *known, const struct record_parameter *found,
                             bool is_first) {
    known->name = is_first || g_strcmp0(known->name, found->name) == 0 ? found->name : NULL;
    if (is_first || g_strcmp0(known->type, found->type) == 0)
        known->type = found->type;
    else if (known->type && found->type && strchr(known->type, '*') && strchr(found->type, '*'))
        known->type = "void*";
    else
        known->type = NULL;
}

/* Looks in the folders that lie beside the one that holds `neighbour`, with `between` above them.
 */
static void search(const struct program_kernel *kernel, const char *neighbour, const char *between,
                   glob_t *paths) {
    g_autofree char *folder = g_path_get_dirname(neighbour);
    g_autofree char *cache = g_path_get_dirname(folder);
    g_autofree char *pattern = g_strdup_printf("%s/%s*/%s.ttir", cache, between, kernel->name);
    glob(pattern, paths->gl_pathv ? GLOB_APPEND : 0, NULL, paths);
}

static void find_versions(const struct program_kernel *kernel, glob_t *paths) {
    search(kernel, kernel->file, "triton/*/", paths); /* that of torch.compile */
    const GArray *mappings = kernel->facts->mappings;
    for (guint i = 0; i < mappings->len && paths->gl_pathc == 0; i++) {
        const char *library = g_array_index(mappings, struct record_mapping, i).name;
        if (strstr(library, "/cuda_utils.")) /* which Triton builds in its cache */
            search(kernel, library, "", paths);
    }
}

void program_read_triton(const struct program_kernel *kernel) {
    size_t count = kernel->launch->argument_count, fitting = 0;
    glob_t paths = {0};
    find_versions(kernel, &paths);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        char *signature = signature_in(kernel, paths.gl_pathv[i]);
        struct record_parameter *found = g_new0(struct record_parameter, count);
        bool fits = signature && read_signature(kernel, signature, found);
        for (size_t j = 0; fits && j < count; j++)
            keep_what_agrees(&kernel->parameters[j], &found[j], fitting == 0);
        fitting += fits;
        g_free(found);
        g_free(signature);
    }
    globfree(&paths);
}
