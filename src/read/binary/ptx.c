#include "read/binary/ptx.h"

#include <stdlib.h>

/* Room for a licence above the directives. */
enum { LONGEST_HEAD = 8192 };

#define BLANKS_AND_COMMENTS "(?:\\s++|//.*+|/\\*(?s:.*?)\\*/)*+"

static int number(const GMatchInfo *match, int group) {
    g_autofree char *digits = g_match_info_fetch(match, group);
    return (int)strtol(digits, NULL, 10);
}

bool ptx_read(struct file_span text, struct image *image) {
    static GRegex *directives; /* kept, since a library may hold thousands of texts */
    if (!directives)
        directives =
            g_regex_new(BLANKS_AND_COMMENTS "\\.version\\s+(\\d\\d?)\\.(\\d)" BLANKS_AND_COMMENTS
                                            "\\.target\\s+(?:sm|compute)_(\\d{2,3})([af]?)\\b",
                        G_REGEX_ANCHORED | G_REGEX_RAW, 0, NULL);

    char head[LONGEST_HEAD] = "";
    g_autoptr(GMatchInfo) match = NULL;
    if (!span_read(text, 0, head, MIN(text.size, sizeof head - 1)) ||
        !g_regex_match(directives, head, 0, &match))
        return false;

    g_autofree char *suffix = g_match_info_fetch(match, 4);
    *image = (struct image){.kind = IMAGE_PTX,
                            .ptx_version = (uint16_t)(number(match, 1) * 10 + number(match, 2)),
                            .architecture = (uint16_t)number(match, 3),
                            .suffix = suffix[0]};
    return true;
}
