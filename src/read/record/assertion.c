/* The line that the driver prints for a failed assertion. */
#include <stdlib.h>

#include "read/record/store.h"
#include "read/source.h"

#define TRIPLE "\\[(\\d{1,10}),(\\d{1,10}),(\\d{1,10})\\]"

/* The groups of the pattern below. */
enum { FILE_NAME = 1, LINE, FUNCTION, BLOCK, THREAD = BLOCK + 3, TEXT = THREAD + 3 };

static uint32_t number_in(const GMatchInfo *match, int group) {
    g_autofree char *digits = g_match_info_fetch(match, group);
    return (uint32_t)strtoul(digits, NULL, 10);
}

struct record_assertion *assertion_parse(record *self, const char *line) {
    g_autoptr(GRegex) pattern = g_regex_new("^(.*?):(\\d{1,9}): (.*): block: " TRIPLE
                                            ", thread: " TRIPLE " Assertion `(.*?)(` failed.)?$",
                                            G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, line, 0, &match))
        return NULL;

    struct record_assertion *assertion = arena_alloc(self->memory, sizeof *assertion);
    assertion->file = arena_adopt(self->memory, g_match_info_fetch(match, FILE_NAME));
    assertion->line = (int)number_in(match, LINE);
    assertion->text = arena_adopt(self->memory, g_match_info_fetch(match, TEXT));
    for (int axis = 0; axis < 3; axis++) {
        assertion->block[axis] = number_in(match, BLOCK + axis);
        assertion->thread[axis] = number_in(match, THREAD + axis);
    }
    /* Triton says "unknown" for the function. */
    char *function = g_str_has_suffix(assertion->file, ".py")
                         ? source_python_function(assertion->file, assertion->line)
                         : NULL;
    assertion->function =
        arena_adopt(self->memory, function ? function : g_match_info_fetch(match, FUNCTION));
    return assertion;
}
