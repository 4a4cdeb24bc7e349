/* A kernel's parameters, from its definition in CUDA C++. Only -G puts their names in the code. */
#include <string.h>

#include "read/program/readers.h"

/* A list whose parameters hold no brackets or commas of their own, but for a template's. */
#define DEFINITION                                                                                 \
    "\\b__global__\\b[^;{}]{0,300}?\\b%s\\s*\\(((?:[^()<>;{}]++|<[^()<>;{}]*+>)*+)\\)"
#define PARAMETER "^\\s*(.*[\\s*&>])(\\w+)\\s*(=.*)?$"
#define COMMA_OUTSIDE_TEMPLATE ",(?![^<>]*>)"
#define COMMENT "//[^\\n]*|/\\*.*?\\*/"
#define QUALIFIER "\\b(const|volatile|__restrict(__)?|__grid_constant__)\\b\\s*|\\s+(?=\\*)"

static GRegex *compile(const char *pattern) {
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
}

static char *without(const char *pattern, const char *text) {
    g_autoptr(GRegex) unwanted = compile(pattern);
    char *rest = g_regex_replace_literal(unwanted, text, -1, 0, "", 0, NULL);
    return rest ? rest : g_strdup("");
}

/* Returns a new vector of the declarations of the one definition with that many, or NULL. */
static char **find_declarations(const char *text, const char *name, size_t count) {
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strdup_printf(DEFINITION "\\s*\\{", escaped);
    g_autoptr(GRegex) definition = compile(pattern);
    g_autoptr(GRegex) comma = compile(COMMA_OUTSIDE_TEMPLATE);
    g_autoptr(GMatchInfo) match = NULL;
    g_auto(GStrv) found = NULL;
    if (!definition)
        return NULL;
    for (g_regex_match(definition, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *list = g_match_info_fetch(match, 1);
        g_auto(GStrv) declarations = g_regex_split(comma, list, 0);
        if (g_strv_length(declarations) != count)
            continue;
        if (found)
            return NULL;
        found = g_steal_pointer(&declarations);
    }
    return g_steal_pointer(&found);
}

static void read_declaration(arena *memory, const char *declaration,
                             struct record_parameter *parameter) {
    g_autoptr(GRegex) pattern = compile(PARAMETER);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *plain = without(QUALIFIER, declaration);
    if (parameter->name || !g_regex_match(pattern, plain, 0, &match) ||
        g_regex_match_simple("\\b(int|long|short|char)\\s*$", plain, G_REGEX_RAW, 0))
        return;
    parameter->type = g_strstrip(arena_adopt(memory, g_match_info_fetch(match, 1)));
    parameter->name = arena_adopt(memory, g_match_info_fetch(match, 2));
}

void program_read_definition(const struct program_kernel *kernel, const char *text) {
    size_t count = kernel->launch->argument_count;
    g_autofree char *code = strstr(text, kernel->name) ? without(COMMENT, text) : NULL;
    g_auto(GStrv) declarations = code ? find_declarations(code, kernel->name, count) : NULL;
    for (size_t i = 0; declarations && i < count; i++)
        read_declaration(kernel->facts->memory, declarations[i], &kernel->parameters[i]);
}
