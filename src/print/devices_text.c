#include "print/devices.h"

#include <stdlib.h>
#include <string.h>

#include "print/terminal.h"

#define GIB (1024.0 * 1024 * 1024)

enum column { CUDA, SMI, NAME, ARCHITECTURE, SMS, MEMORY, FREE, FP32, FP64, BANDWIDTH, COLUMNS };

static const char *const headings[COLUMNS] = {
    "CUDA", "nvidia-smi", "name", "architecture", "SMs", "GiB", "free", "FP32", "FP64", "GB/s",
};

/* A cell that is left empty is printed as a dash. */
struct text_row {
    char cells[COLUMNS][128];
};

G_GNUC_PRINTF(3, 4)
static void fill(struct text_row *row, enum column column, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(row->cells[column], sizeof row->cells[column], format, arguments);
    va_end(arguments);
}

static struct text_row gpu_row(const struct gpu *gpu) {
    const cure_device *device = gpu->device;
    const char *about = device->estimated ? "~" : "";
    struct text_row row = {0};
    fill(&row, CUDA, "%d", device->number);
    if (gpu->board)
        fill(&row, SMI, "%d", gpu->board->index);
    fill(&row, NAME, "%s", device->name);
    fill(&row, ARCHITECTURE, "%d.%d %s", device->major, device->minor,
         device->estimated ? "unknown" : device->architecture->name);
    fill(&row, SMS, "%d", device->sm_count);
    fill(&row, MEMORY, "%.1f", (double)device->memory / GIB);
    if (gpu->free_memory >= 0)
        fill(&row, FREE, "%.1f", (double)gpu->free_memory / GIB);
    if (device->fp32_flops > 0)
        fill(&row, FP32, "%s%.1f", about, device->fp32_flops / 1e12);
    if (device->fp64_flops > 0)
        fill(&row, FP64, "%s%.2f", about, device->fp64_flops / 1e12);
    if (device->bandwidth > 0)
        fill(&row, BANDWIDTH, "%.0f", device->bandwidth / 1e9);
    return row;
}

static struct text_row hidden_row(const struct board *board) {
    struct text_row row = {0};
    fill(&row, CUDA, "hidden");
    fill(&row, SMI, "%d", board->index);
    fill(&row, NAME, "%s", board->name);
    return row;
}

static GArray *make_rows(const device_survey *survey) {
    GArray *rows = g_array_new(false, false, sizeof(struct text_row));
    struct text_row row = {0};
    for (enum column column = 0; column < COLUMNS; column++)
        fill(&row, column, "%s", headings[column]);
    g_array_append_val(rows, row);

    for (unsigned i = 0; i < survey->gpus->len; i++) {
        row = gpu_row(&g_array_index(survey->gpus, struct gpu, i));
        g_array_append_val(rows, row);
    }
    for (unsigned i = 0; i < survey->boards->len; i++) {
        const struct board *board = &g_array_index(survey->boards, struct board, i);
        row = hidden_row(board);
        if (board->hidden)
            g_array_append_val(rows, row);
    }
    return rows;
}

static void print_rows(const GArray *rows) {
    int widths[COLUMNS] = {0};
    for (unsigned i = 0; i < rows->len; i++)
        for (enum column column = 0; column < COLUMNS; column++) {
            int width = (int)strlen(g_array_index(rows, struct text_row, i).cells[column]);
            widths[column] = MAX(widths[column], width);
        }

    for (unsigned i = 0; i < rows->len; i++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (enum column column = 0; column < COLUMNS; column++) {
            const char *cell = g_array_index(rows, struct text_row, i).cells[column];
            g_string_append_printf(line, "%s%*s", column == CUDA ? "" : "  ",
                                   column < SMS ? -widths[column] : widths[column],
                                   *cell ? cell : "-");
        }
        terminal_print_line(stdout, "%s", line->str);
    }
}

static void print_footer(const device_survey *survey) {
    putchar('\n');
    if (survey->gpus->len > 0)
        puts("FP32 and FP64 are peak TFLOP/s without tensor cores, and GB/s is peak bandwidth.");
    if (survey->cuda_version)
        terminal_print_line(stdout, "Driver%s%s for CUDA %d.%d", *survey->driver_version ? " " : "",
                            survey->driver_version, survey->cuda_version / 1000,
                            survey->cuda_version % 1000 / 10);
    if (survey->visible)
        terminal_print_line(stdout, "CUDA_VISIBLE_DEVICES=%s", survey->visible);
    if (survey->order)
        terminal_print_line(stdout, "CUDA_DEVICE_ORDER=%s", survey->order);
}

/* The details are printed from the JSON, so that the two forms have the same names and values. */
static void print_members(json_t *object) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        if (json_is_object(value) || json_is_null(value))
            continue;
        g_autofree char *encoded = json_dumps(value, JSON_ENCODE_ANY);
        terminal_print_line(stdout, "  %-48s %s", key,
                            json_is_string(value) ? json_string_value(value) : encoded);
    }
}

static void print_details(const struct gpu *gpu) {
    g_autoptr(json_t) object = devices_gpu_to_json(gpu);
    printf("\nDevice %d\n", gpu->device->number);
    print_members(object);
    printf("\nAttributes of device %d\n", gpu->device->number);
    print_members(json_object_get(object, "attributes"));
}

bool devices_print_text(const device_survey *survey, bool all) {
    if (survey->gpus->len == 0 && survey->boards->len == 0)
        return false;
    g_autoptr(GArray) rows = make_rows(survey);
    print_rows(rows);
    print_footer(survey);
    for (unsigned i = 0; all && i < survey->gpus->len; i++)
        print_details(&g_array_index(survey->gpus, struct gpu, i));
    return true;
}
