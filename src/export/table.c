#include "export/table.h"

#include <string.h>

static void table_free(void *pointer) {
    struct constant_table *table = pointer;
    g_free(table->title);
    g_free(table->type);
    g_free(table->suffix);
    g_array_unref(table->constants);
    g_free(table);
}

/* Takes the three strings over. */
static struct constant_table *table_new(char *title, char *type, char *suffix) {
    struct constant_table *table = g_new(struct constant_table, 1);
    *table = (struct constant_table){title, type, suffix,
                                     g_array_new(false, false, sizeof(struct constant))};
    return table;
}

static void add(struct constant_table *table, struct constant constant) {
    g_array_append_val(table->constants, constant);
}

static struct constant_table *table_of_statuses(cure_library library) {
    const char *title = cure_library_title(library);
    g_autofree char *stem = g_strdelimit(g_ascii_strdown(title, -1), " .", '_');
    const char *era = strstr(stem, "_before_");
    struct constant_table *table =
        table_new(g_strconcat(title, " statuses", NULL), g_strconcat(stem, "_status", NULL),
                  g_strdup(era ? era : ""));

    const cure_status *status;
    for (size_t i = 0; (status = cure_status_at(library, i)); i++) {
        add(table, (struct constant){status->name, status->value, status->meaning, false});
        for (const char *const *alias = status->aliases; *alias; alias++)
            add(table, (struct constant){*alias, status->value, NULL, true});
    }
    return table;
}

static struct constant_table *table_of_attributes(void) {
    struct constant_table *table = table_new(g_strdup("CUDA device attributes"),
                                             g_strdup("cuda_device_attribute"), g_strdup(""));
    for (const struct device_attribute *each = export_attributes; each->name; each++) {
        add(table, (struct constant){each->name, each->value, NULL, false});
        if (each->runtime_name)
            add(table, (struct constant){each->runtime_name, each->value, NULL, true});
    }
    return table;
}

GPtrArray *export_tables(const struct export_selection *selection) {
    GPtrArray *tables = g_ptr_array_new_with_free_func(table_free);
    for (cure_library library = 0; library < CURE_LIBRARY_COUNT; library++)
        if (selection->libraries[library])
            g_ptr_array_add(tables, table_of_statuses(library));
    if (selection->attributes)
        g_ptr_array_add(tables, table_of_attributes());
    return tables;
}
