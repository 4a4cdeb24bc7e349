#include "read/demangle.h"

#include <stdbool.h>
#include <string.h>

#include <demangle.h>
#include <glib.h>

/* The demangler's own limit, 1024 bytes, is less than real CUTLASS kernels need. It uses the stack
 * in proportion to the length, so some limit there must be. */
enum { LONGEST_SYMBOL = 8192 };

static char *demangle(const char *symbol, int options) {
    if (strlen(symbol) > LONGEST_SYMBOL)
        return NULL;
    return cplus_demangle_v3(symbol, options | DMGL_NO_RECURSE_LIMIT);
}

char *demangle_name(const char *symbol) {
    char *name = symbol ? demangle(symbol, DMGL_NO_OPTS) : NULL;
    return name ? name : g_strdup(symbol);
}

char *demangle_bare_name(const char *function) {
    g_autoptr(GRegex) clutter =
        g_regex_new("\\(anonymous namespace\\)|(<(?:[^<>]++|(?1))*+>)", G_REGEX_RAW, 0, NULL);
    g_autofree char *name = demangle_name(function);
    g_autofree char *plain = g_regex_replace_literal(clutter, name, -1, 0, "", 0, NULL);
    const char *end = plain ? plain + strcspn(plain, "(") : NULL;
    const char *start = end;
    while (start > plain && !strchr(" :*&", start[-1]))
        start--;
    return g_strndup(start ? start : "", (size_t)(end - start));
}

char **demangle_parameters(const char *symbol) {
    g_autofree char *signature = demangle(symbol, DMGL_PARAMS);
    if (!signature || !g_str_has_suffix(signature, ")"))
        return NULL;

    /* From the end, since the name before the list may hold brackets of its own. */
    g_autoptr(GPtrArray) types = g_ptr_array_new_with_free_func(g_free);
    const char *end = signature + strlen(signature) - 1;
    int depth = 0;
    for (const char *at = end - 1; at >= signature && depth >= 0; at--) {
        depth += (strchr(")>]}", *at) != NULL) - (strchr("(<[{", *at) != NULL);
        if ((depth < 0 || (depth == 0 && *at == ',')) && at + 1 < end) {
            g_ptr_array_insert(types, 0, g_strchug(g_strndup(at + 1, (size_t)(end - at - 1))));
            end = at;
        }
    }
    g_ptr_array_add(types, NULL);
    return (char **)g_ptr_array_free(g_steal_pointer(&types), false);
}
