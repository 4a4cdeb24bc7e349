#include "read/dump/lines.h"

#include <dwarf.h>

#include "read/dump/dump.h"

/* A row of a line table, which libdw has sorted by address. */
struct line_row {
    Dwarf_Lines *table;
    size_t index;
    size_t sequence; /* the index at which this function's rows start */
};

static bool ends_sequence(Dwarf_Lines *table, size_t index) {
    bool ends = true;
    dwarf_lineendsequence(dwarf_onesrcline(table, index), &ends);
    return ends;
}

/* Several rows at one address describe ever deeper inlining, so the last is the one to take. */
static bool find_row_in(Dwarf_Lines *table, size_t count, uint64_t address, struct line_row *row) {
    size_t after = 0;
    Dwarf_Addr start;
    *row = (struct line_row){.table = table};
    for (; dwarf_lineaddr(dwarf_onesrcline(table, after), &start) == 0 && start <= address; after++)
        if (ends_sequence(table, after))
            row->sequence = after + 1;
    row->index = after - 1;
    return row->sequence < after && after < count;
}

/* Code built with -lineinfo has line tables and no units that would point to them. */
static bool find_row(Dwarf *dwarf, uint64_t address, struct line_row *row) {
    Dwarf_CU *unit = NULL;
    Dwarf_Lines *table;
    size_t count;
    for (Dwarf_Off offset = 0;
         dwarf_next_lines(dwarf, offset, &offset, &unit, NULL, NULL, &table, &count) == 0;)
        if (find_row_in(table, count, address, row))
            return true;
    return false;
}

/* Moves to the row at which this one was inlined. The compiler counts rows from the start of the
 * sequence and libdw from the start of the table, so its answer is right only as a distance. */
static bool step_to_caller(struct line_row *row) {
    Dwarf_Line *context = dwarf_linecontext(row->table, dwarf_onesrcline(row->table, row->index));
    for (size_t distance = 0; context && row->sequence + distance < row->index; distance++) {
        if (dwarf_onesrcline(row->table, distance) == context) {
            row->index = row->sequence + distance;
            return true;
        }
    }
    return false;
}

static struct dump_frame frame_at(Dwarf_Line *line) {
    struct dump_frame frame = {0};
    if (dwarf_lineno(line, &frame.line) == 0 && frame.line > 0)
        frame.file = g_strdup(dwarf_linesrc(line, NULL, &frame.file_size));
    return frame;
}

static bool step_into_scope(Dwarf_Die *scope, uint64_t address) {
    Dwarf_Die child;
    for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child)) {
        if (dwarf_haspc(&child, address) > 0) {
            *scope = child;
            return true;
        }
    }
    return false;
}

/* Finds the inlined calls around the address, outermost first. Only -G describes them this way. */
static size_t find_inlined_calls(Dwarf *dwarf, uint64_t address, Dwarf_Die *calls, size_t room) {
    size_t count = 0;
    Dwarf_CU *unit = NULL;
    Dwarf_Die scope;
    while (count == 0 && dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &scope, NULL) == 0)
        while (count < room && step_into_scope(&scope, address))
            if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
                calls[count++] = scope;
    return count;
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
    return number;
}

static struct dump_frame frame_of_call(Dwarf_Die *call) {
    struct dump_frame frame = {.line = (int)(number_of(call, DW_AT_call_line) & INT_MAX)};
    Dwarf_Die unit;
    Dwarf_Files *files;
    if (dwarf_getsrcfiles(dwarf_diecu(call, &unit, NULL, NULL), &files, NULL) == 0)
        frame.file = g_strdup(
            dwarf_filesrc(files, number_of(call, DW_AT_call_file), NULL, &frame.file_size));
    return frame;
}

void lines_add_frames(Dwarf *dwarf, uint64_t address, GArray *frames) {
    struct line_row row = {0};
    if (!find_row(dwarf, address, &row)) {
        g_array_append_vals(frames, &(struct dump_frame){0}, 1);
        return;
    }

    Dwarf_Die calls[DUMP_MOST_FRAMES];
    size_t count = find_inlined_calls(dwarf, address, calls, G_N_ELEMENTS(calls));
    Dwarf_Line *line = dwarf_onesrcline(row.table, row.index);
    struct dump_frame frame = frame_at(line);
    for (size_t i = count; i-- > 0; frame = frame_of_call(&calls[i])) {
        frame.function = g_strdup(dwarf_diename(&calls[i]));
        g_array_append_val(frames, frame);
    }
    while (count == 0 && frames->len < DUMP_MOST_FRAMES && step_to_caller(&row)) {
        frame.function = g_strdup(dwarf_linefunctionname(dwarf, line));
        g_array_append_val(frames, frame);
        line = dwarf_onesrcline(row.table, row.index);
        frame = frame_at(line);
    }
    g_array_append_val(frames, frame);
}

int lines_of_function(Dwarf *dwarf, uint64_t start) {
    struct line_row row = {0};
    Dwarf_Addr address = 0;
    int line = 0;
    if (!find_row(dwarf, start, &row))
        return 0;
    for (size_t i = row.index + 1; i-- > row.sequence;)
        if (dwarf_lineaddr(dwarf_onesrcline(row.table, i), &address) != 0 || address != start ||
            dwarf_lineno(dwarf_onesrcline(row.table, i), &line) != 0)
            break;
    return line;
}
