/* The copy of a record that is kept: one object, with the members of `record` and three more.
 * `frames` has each distinct frame, `stacks` the indices of each stack's frames, and `graphs` the
 * kernels of each graph. The last two start at id 1, and may be null where nothing refers to them.
 */
#include <stdlib.h>

#include "read/record/schema.h"
#include "read/record/store.h"

#define MARK "cure_record"

enum { VERSION = 1, MAX_SIZE = 256 << 20, MAX_FRAMES = 1 << 23 };

bool kept_recognize(const void *start, size_t size) {
    g_autofree char *text = g_strndup(start, size);
    return *text == '{' && g_str_has_prefix(g_strchug(text + 1), "\"" MARK "\"");
}

/* Returns the index of a frame, which is added if it is new. `indices` has each plus 1. */
static size_t write_frame(json_t *frames, GHashTable *indices, const struct record_frame *frame) {
    g_autoptr(json_t) object = shape_write(&schema_frame, frame, 0);
    char *key = json_dumps(object, JSON_COMPACT);
    size_t index = GPOINTER_TO_SIZE(g_hash_table_lookup(indices, key));
    if (index == 0) {
        json_array_append(frames, object);
        index = json_array_size(frames);
    }
    g_hash_table_insert(indices, key, GSIZE_TO_POINTER(index));
    return index - 1;
}

static void write_stacks(const record *self, json_t *root) {
    g_autoptr(GHashTable) indices = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    json_t *stacks = json_array(), *frames = json_array();
    for (guint i = 0; i < self->stacks->len; i++) {
        const GArray *stack = self->stacks->pdata[i];
        json_t *list = json_array();
        for (guint j = 0; j < stack->len; j++) {
            size_t index =
                write_frame(frames, indices, &g_array_index(stack, struct record_frame, j));
            json_array_append_new(list, json_integer((json_int_t)index));
        }
        json_array_append_new(stacks, list);
    }
    json_object_set_new(root, "stacks", stacks);
    json_object_set_new(root, "frames", frames);
}

bool record_keep(const record *self, const char *path, GError **error) {
    json_t *graphs = json_array();
    for (guint i = 0; i < self->graphs->len; i++) {
        const struct record_graph *graph = &g_array_index(self->graphs, struct record_graph, i);
        json_array_append_new(graphs, json_pack("{sbso}", "whole", graph->whole, "kernels",
                                                shape_write_array(&schema_launch, graph->kernels)));
    }
    g_autoptr(json_t) root = json_pack("{si}", MARK, VERSION);
    g_autoptr(json_t) members = shape_write(&schema_record, self, 0);
    json_object_update(root, members);
    json_object_set_new(root, "graphs", graphs);
    write_stacks(self, root);

    char *text = json_dumps(root, JSON_COMPACT);
    bool written =
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
    free(text);
    return written;
}

static bool read_stacks(record *self, const json_t *stacks, const GArray *frames) {
    size_t total = 0;
    for (size_t i = 0; i < json_array_size(stacks); i++) {
        const json_t *indices = json_array_get(stacks, i);
        GArray *stack = ARRAY_OF(struct record_frame);
        g_ptr_array_add(self->stacks, stack);
        for (size_t j = 0; j < json_array_size(indices); j++) {
            json_int_t index = json_integer_value(json_array_get(indices, j));
            if (index < 0 || index >= frames->len || ++total > MAX_FRAMES)
                return false;
            g_array_append_val(stack, g_array_index(frames, struct record_frame, index));
        }
    }
    return true;
}

static bool read_graphs(record *self, struct shape_reader *reader, const json_t *graphs) {
    for (size_t i = 0; i < json_array_size(graphs); i++) {
        const json_t *object = json_array_get(graphs, i);
        struct record_graph graph = {ARRAY_OF(struct record_launch),
                                     json_is_true(json_object_get(object, "whole"))};
        g_array_append_val(self->graphs, graph);
        if (!shape_read_array(reader, &schema_launch, json_object_get(object, "kernels"),
                              graph.kernels))
            return false;
    }
    return true;
}

static bool read_root(record *self, const json_t *root, GError **error) {
    json_int_t version = json_integer_value(json_object_get(root, MARK));
    if (version < VERSION)
        return store_refuse(error, "the record is damaged: `" MARK "` must be a whole number");
    if (version > VERSION)
        return store_refuse(error, "the record was kept by a later cure");
    g_autoptr(GArray) frames = ARRAY_OF(struct record_frame);
    struct shape_reader reader = {self->memory};
    return (shape_read(&reader, &schema_record, root, self) &&
            shape_read_array(&reader, &schema_frame, json_object_get(root, "frames"), frames) &&
            read_stacks(self, json_object_get(root, "stacks"), frames) &&
            read_graphs(self, &reader, json_object_get(root, "graphs"))) ||
           store_refuse(error, "the record is damaged");
}

bool kept_read(record *self, int file, GError **error) {
    g_autoptr(GMappedFile) text = g_mapped_file_new_from_fd(file, false, error);
    if (!text)
        return false;
    if (g_mapped_file_get_length(text) > MAX_SIZE)
        return store_refuse(error, "the record is larger than 256 MiB");
    json_error_t why;
    g_autoptr(json_t) root =
        json_loadb(g_mapped_file_get_contents(text), g_mapped_file_get_length(text), 0, &why);
    if (root)
        return read_root(self, root, error);
    g_set_error(error, RECORD_ERROR, RECORD_ERROR_FORMAT, "the record is damaged or cut short: %s",
                why.text);
    return false;
}
