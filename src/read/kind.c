#include "read/kind.h"

#include <elf.h>
#include <string.h>

#include "read/record/record.h"

/* A report begins with one of its two members, whichever way a tool has since laid it out. One that
 * was pasted may have a comment or Markdown's fence before it. */
static bool is_report(const input *self) {
    g_autofree char *head = g_strndup(self->head, self->head_size);
    return memchr(head, '{', self->head_size) &&
           g_regex_match_simple("^(\xef\xbb\xbf)?(\\s*(```|//|#)[^{\\n]*\\n)*"
                                "\\s*{\\s*(\"schema\"\\s*:[^,]*,\\s*)?\"findings\"\\s*:\\s*\\[",
                                head, G_REGEX_RAW, 0);
}

static bool is_number(const input *self) {
    g_autofree char *head = g_strndup(self->head, self->head_size);
    return self->head_size < sizeof self->head && strlen(head) == self->head_size &&
           g_regex_match_simple("^\\s*(-?\\d+|0x[[:xdigit:]]+)\\s*$", head, G_REGEX_RAW, 0);
}

enum input_kind input_kind_of(const input *self) {
    if (self->head_size >= SELFMAG && memcmp(self->head, ELFMAG, SELFMAG) == 0)
        return INPUT_ELF;
    if (record_recognize(self->head, self->head_size))
        return INPUT_RECORD;
    return is_report(self) ? INPUT_REPORT : is_number(self) ? INPUT_NUMBER : INPUT_LOG;
}
