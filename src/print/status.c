#include "print/status.h"

#include <inttypes.h>
#include <string.h>

#include "finding/place.h"
#include "print/terminal.h"
#include "read/log/ranks.h"

enum column {
    COLUMN_WHO,
    COLUMN_AT,
    COLUMN_WAITS,
    COLUMN_TIME,
    COLUMN_KERNEL,
    COLUMN_COLLECTIVE,
    COLUMNS
};

enum { LONGEST_KERNEL = 40 };

struct status_row {
    char *cells[COLUMNS];
    rank_set *ranks; /* or NULL */
    int64_t seconds; /* the longest, or -1 */
};

static void free_row(void *data) {
    struct status_row *row = data;
    for (int i = 0; i < COLUMNS; i++)
        g_free(row->cells[i]);
    g_clear_pointer(&row->ranks, rank_set_free);
    g_free(row);
}

static char *kernel_of(const struct launch *launch) {
    if (!launch || !launch->kernel)
        return g_strdup(launch ? "a graph" : "-");
    const char *name = launch->kernel + (g_str_has_prefix(launch->kernel, "void ") ? 5 : 0);
    size_t length = strcspn(name, "<");
    return g_strdup_printf("%.*s%s", (int)MIN(length, LONGEST_KERNEL), name,
                           length > LONGEST_KERNEL ? "..." : "");
}

static struct status_row *row_of(const struct activity *activity, const char *here) {
    const struct process *process = activity->process;
    bool runs = strcmp(activity->state, "running") == 0;
    struct status_row *row = g_new(struct status_row, 1);
    *row = (struct status_row){
        {process->rank.known ? g_strdup("") : g_strdup_printf("pid %" PRId64, process->pid.value),
         activity->at ? place_to_text(&activity->at->place, here) : g_strdup("-"),
         runs ? g_strdup(activity->waits_in ? activity->waits_in : "-")
              : g_strdup_printf("(%s)", activity->state),
         g_strdup("-"), kernel_of(activity->last_launch),
         g_strdup(activity->last_collective ? activity->last_collective : "-")},
        process->rank.known ? rank_set_new() : NULL,
        -1};
    return row;
}

static void add(GPtrArray *rows, GHashTable *by_text, const struct activity *activity,
                const char *here) {
    struct status_row *row = row_of(activity, here);
    char *const *cells = row->cells;
    char *text = g_strjoin("\n", cells[COLUMN_WHO], cells[COLUMN_AT], cells[COLUMN_WAITS],
                           cells[COLUMN_KERNEL], cells[COLUMN_COLLECTIVE], NULL);
    struct status_row *alike = g_hash_table_lookup(by_text, text);
    if (alike)
        free_row(row);
    else
        g_ptr_array_add(rows, alike = row);
    g_hash_table_insert(by_text, text, alike);
    if (alike->ranks)
        rank_set_add(alike->ranks, (int)activity->process->rank.value);
    if (activity->seconds.known)
        alike->seconds = MAX(alike->seconds, activity->seconds.value);
}

static void set_cell(struct status_row *row, enum column column, char *text) {
    g_free(row->cells[column]);
    row->cells[column] = text;
}

/* Fills in the cells that depend on all its ranks, and makes each safe to print. */
static void finish(struct status_row *row) {
    if (row->ranks)
        set_cell(row, COLUMN_WHO, rank_set_to_text(row->ranks));
    if (row->seconds >= 0)
        set_cell(row, COLUMN_TIME, g_strdup_printf("%" PRId64 " s", row->seconds));
    for (enum column i = 0; i < COLUMNS; i++) {
        GString *safe = g_string_new(NULL);
        terminal_append(safe, row->cells[i]);
        set_cell(row, i, g_string_free(safe, false));
    }
}

static void print_row(const char *const *cells, const long *widths, FILE *stream) {
    for (int i = 0; i + 1 < COLUMNS; i++)
        fprintf(stream, "%s%*s", cells[i], (int)(widths[i] - g_utf8_strlen(cells[i], -1)) + 2, "");
    fprintf(stream, "%s\n", cells[COLUMNS - 1]);
}

void status_print_text(const struct list *activities, const char *here, FILE *stream) {
    static const char *const titles[] = {"PROCESS", "AT",          "WAITS IN",
                                         "FOR",     "LAST LAUNCH", "LAST COLLECTIVE"};
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(free_row);
    g_autoptr(GHashTable) by_text = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < activities->count; i++)
        add(rows, by_text, activities->items[i], here);

    long widths[COLUMNS];
    for (int i = 0; i < COLUMNS; i++)
        widths[i] = (long)strlen(titles[i]);
    for (guint i = 0; i < rows->len; i++) {
        struct status_row *row = rows->pdata[i];
        finish(row);
        for (int j = 0; j < COLUMNS; j++)
            widths[j] = MAX(widths[j], g_utf8_strlen(row->cells[j], -1));
    }
    print_row(titles, widths, stream);
    for (guint i = 0; i < rows->len; i++)
        print_row((const char *const *)((struct status_row *)rows->pdata[i])->cells, widths,
                  stream);
}
