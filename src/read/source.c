#include "read/source.h"

#include <string.h>
#include <sys/stat.h>

#include <glib.h>

enum { LARGEST_FILE = 16 << 20, LONGEST_LINE = 240 };

char *source_load(const char *path, size_t *size) {
    struct stat file;
    char *text = NULL;
    if (stat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_size > 0 &&
        file.st_size <= LARGEST_FILE)
        g_file_get_contents(path, &text, size, NULL);
    return text;
}

char *source_line_of(const char *text, int line) {
    const char *at = text;
    while (--line > 0) {
        at = strchr(at, '\n');
        if (!at++)
            return NULL;
    }
    return *at ? g_strndup(at, MIN(strcspn(at, "\r\n"), LONGEST_LINE)) : NULL;
}

char *source_line(const char *path, uint64_t size, int line) {
    size_t found;
    g_autofree char *text = line > 0 ? source_load(path, &found) : NULL;
    return text && (size == 0 || size == found) ? source_line_of(text, line) : NULL;
}

char *source_python_function(const char *path, int line) {
    g_autofree char *text = source_load(path, NULL);
    const char *name = NULL;
    for (const char *at = text; at && line-- > 0; at = strchr(at, '\n')) {
        at += *at == '\n';
        at += strspn(at, " \t");
        if (g_str_has_prefix(at, "def "))
            name = at + strlen("def ");
    }
    return name ? g_strndup(name, strcspn(name, " (\r\n")) : NULL;
}

bool source_is_installed(const char *path) {
    static const char *const patterns[] = {
        "/lib*/*",
        "/usr/lib*/*",
        "/usr/include/*",
        "/usr/local/cuda*/*",
        "*/include/c++/*",
        "*/targets/*-linux/*",
        "*/site-packages/*",
        "*/dist-packages/*",
        "*/lib/python3*/*",
        "*/torchinductor_*/*",
        "*/pytorch/aten/*",   /* as its wheels were built */
        "*/bin/../include/*", /* as nvcc spells its own headers */
        "*/tmpxft_*",         /* the launch stubs that nvcc writes */
        "<*>",                /* Python's frozen and generated modules */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (g_pattern_match_simple(patterns[i], path))
            return true;
    return false;
}
