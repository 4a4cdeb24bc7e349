#include "finding/place.h"

#include <string.h>

enum { LONGEST_NAME = 72 };

/* Returns the name with the template arguments nested deeper than `kept` replaced by "...". */
static char *fold_templates(const char *name, int kept) {
    GString *folded = g_string_new(NULL);
    int depth = 0;
    for (const char *at = name; *at; at++) {
        if (*at == '>' && depth > 0)
            depth--;
        if (depth <= kept)
            g_string_append_c(folded, *at);
        if (*at == '<' && depth++ == kept)
            g_string_append(folded, "...");
    }
    return g_string_free(folded, false);
}

char *place_shorten_name(const char *name) {
    char *shorter = g_strdup(name);
    for (int kept = 2; kept >= 0 && strlen(shorter) > LONGEST_NAME; kept--) {
        g_free(shorter);
        shorter = fold_templates(name, kept);
    }
    return shorter;
}

static const char *shorten_path(const char *path, const char *here) {
    const char *packages = g_strrstr(path, "-packages/");
    if (packages)
        return packages + strlen("-packages/");
    size_t length = strlen(here);
    return g_str_has_prefix(path, here) && path[length] == '/' ? path + length + 1 : path;
}

char *place_to_text(const struct place *place, const char *here) {
    GString *text = g_string_new(NULL);
    if (place->file) {
        g_string_append(text, shorten_path(place->file, here));
        if (place->line)
            g_string_append_printf(text, ":%d", place->line);
    } else if (place->module) {
        g_string_append(text, shorten_path(place->module, here));
    }
    if (place->function) {
        g_autofree char *function = place_shorten_name(place->function);
        g_string_append_printf(text, "%s%s", text->len ? " in " : "", function);
    }
    if (text->len == 0)
        g_string_append(text, "an unknown place");
    return g_string_free(text, false);
}
