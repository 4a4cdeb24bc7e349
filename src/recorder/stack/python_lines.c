#include "recorder/stack/python_lines.h"

/* In 3.10, each pair is a number of bytes and a change of the line. */
enum { NO_CHANGE_AND_NO_LINE = -128 };

static int search_pairs(const uint8_t *at, const uint8_t *end, unsigned line, int instruction) {
    for (; end - at >= 2; at += 2) {
        int change = at[1] - (at[1] & 0x80) * 2;
        line += change == NO_CHANGE_AND_NO_LINE ? 0 : (unsigned)change;
        if ((instruction -= at[0]) < 0)
            return change == NO_CHANGE_AND_NO_LINE ? -1 : (int)line;
    }
    return -1;
}

/* From 3.11 on, an entry starts with the bits 1FFFFLLL: its form, and how many words it covers. */
enum { ENTRY_STARTS = 0x80, FORM_SAME_LINE = 10, FORM_NO_COLUMNS = 13, FORM_NO_LINE = 15 };

/* A number has six bits in each byte, and its sign in the lowest. */
static unsigned read_change(const uint8_t *at, const uint8_t *end) {
    unsigned bits = 0;
    for (int shift = 0; at < end && shift < 32; shift += 6) {
        bits |= (*at & 0x3fU) << shift;
        if (!(*at++ & 0x40))
            break;
    }
    return bits & 1 ? -(bits >> 1) : bits >> 1;
}

static int search_entries(const uint8_t *at, const uint8_t *end, unsigned line, int instruction) {
    for (; at < end; at++) {
        if (!(*at & ENTRY_STARTS))
            continue;
        unsigned form = *at >> 3 & 15;
        if (form >= FORM_SAME_LINE && form != FORM_NO_LINE)
            line += form < FORM_NO_COLUMNS ? form - FORM_SAME_LINE : read_change(at + 1, end);
        if ((instruction -= ((*at & 7) + 1) * 2) < 0)
            return form == FORM_NO_LINE ? -1 : (int)line;
    }
    return -1;
}

int python_line_at(int minor, const uint8_t *table, size_t size, int first_line, int instruction) {
    if (instruction < 0) /* the frame has yet to start */
        return first_line;
    return (minor <= 10 ? search_pairs : search_entries)(table, table + size, (unsigned)first_line,
                                                         instruction);
}
