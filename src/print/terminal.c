#include "print/terminal.h"

#include <unistd.h>

bool terminal_wants_colour(FILE *stream) {
    const char *no_colour = g_getenv("NO_COLOR");
    return isatty(fileno(stream)) && !(no_colour && *no_colour) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void terminal_append(GString *out, const char *bytes) {
    g_autofree char *text = g_utf8_make_valid(bytes, -1);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '\t' || g_unichar_isprint(character))
            g_string_append_unichar(out, character);
        else
            g_string_append_printf(out, character < 0x100 ? "\\x%02x" : "\\u%04x", character);
    }
}

void terminal_print_line(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *bytes = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(GString) line = g_string_new(NULL);
    terminal_append(line, bytes);
    fprintf(stream, "%s\n", line->str);
}

char *json_to_text(const json_t *json) {
    /* Outside ASCII lie control characters that JSON allows and terminals obey. */
    g_autofree char *text = json_dumps(json, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    return g_strconcat(text, "\n", NULL);
}

void json_print(const json_t *json, FILE *stream) {
    g_autofree char *text = json_to_text(json);
    fputs(text, stream);
}
