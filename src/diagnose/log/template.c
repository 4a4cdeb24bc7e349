#include "diagnose/log/template.h"

#include <string.h>

#include "diagnose/words.h"
#include "read/log/value.h"

static const char *value_named(report *findings, const char *field, const struct log_event *event) {
    g_autofree char *name = g_strndup(field, strcspn(field, ":}"));
    const char *text = log_event_text(event, name);
    if (field[strlen(name)] != ':')
        return text;
    struct number size = value_size(text);
    return size.known ? words_size(findings, (uint64_t)size.value) : NULL;
}

/* Appends all of [p, end), or nothing if a value is missing. */
static bool append_whole(GString *text, report *findings, const char *p, const char *end,
                         const struct log_event *event) {
    size_t start = text->len;
    for (const char *field; (field = memchr(p, '{', (size_t)(end - p)));
         p = strchr(field, '}') + 1) {
        const char *value = value_named(findings, field + 1, event);
        if (!value) {
            g_string_truncate(text, start);
            return false;
        }
        g_string_append(g_string_append_len(text, p, field - p), value);
    }
    g_string_append_len(text, p, end - p);
    return true;
}

const char *template_fill(report *findings, const char *words, const struct log_event *event) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *open; (open = strstr(words, "<<"));) {
        const char *close = strstr(open, ">>");
        if (!append_whole(text, findings, words, open, event))
            return NULL;
        append_whole(text, findings, open + strlen("<<"), close, event);
        words = close + strlen(">>");
    }
    return append_whole(text, findings, words, words + strlen(words), event)
               ? report_copy(findings, text->str)
               : NULL;
}
