/* The programs given to NVRTC and a notebook's cells, in the file that the recorder maps. */
#include <string.h>

#include "read/demangle.h"
#include "read/record/store.h"

static void add_names(GHashTable *names, const GArray *launches) {
    for (guint i = 0; i < launches->len; i++) {
        const char *kernel = g_array_index(launches, struct record_launch, i).kernel;
        if (kernel && !g_hash_table_contains(names, kernel))
            g_hash_table_insert(names, (void *)kernel, demangle_bare_name(kernel));
    }
}

static void add_files(GHashTable *files, const GArray *frames) {
    for (guint i = 0; i < frames->len; i++)
        if (g_array_index(frames, struct record_frame, i).file)
            g_hash_table_add(files, (void *)g_array_index(frames, struct record_frame, i).file);
}

static bool is_cell(const char *name) {
    return g_str_has_suffix(name, ".py") || g_str_has_prefix(name, "<ipython-input-");
}

static gboolean occurs_in(G_GNUC_UNUSED void *symbol, void *name, void *text) {
    return strstr(text, name) != NULL;
}

void mapped_read_sources(record *self) {
    const struct layout *file = self->mapped->file;
    const char *at = file->sources, *end = at + layout_used(&file->header.sources);
    g_autoptr(GHashTable) names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    add_names(names, self->launches);
    for (guint i = 0; i < self->graphs->len; i++)
        add_names(names, g_array_index(self->graphs, struct record_graph, i).kernels);
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < self->stacks->len; i++)
        add_files(files, self->stacks->pdata[i]);

    while (at < end && at + strlen(at) + 1 < end) {
        struct record_source source = {at, at + strlen(at) + 1};
        if (is_cell(source.name) ? g_hash_table_contains(files, source.name)
                                 : g_hash_table_find(names, occurs_in, (void *)source.text) != NULL)
            g_array_append_val(self->sources, source);
        at = source.text + strlen(source.text) + 1;
    }
}
