/* From the recorder's log of nodes to the kernels of one graph. */
#include "read/record/store.h"

/* Each level of a graph takes one pass over the log. */
enum { MAX_DEPTH = 32, MAX_STEPS = 1 << 24, MAX_KERNELS = 1 << 17 };

struct expansion {
    record *record;
    GArray *kernels; /* newest first */
    size_t steps;
    bool whole;
};

static void add_kernel(struct expansion *expansion, const struct layout_node *node) {
    struct record_launch kernel = mapped_launch(expansion->record, &node->launch, true);
    kernel.number = node->after_launch;
    g_array_append_val(expansion->kernels, kernel);
}

/* Goes from the newest node back, so that an edit is met before what it replaces. `seen` holds
 * the handles of the nodes met so far in this graph and in the copies that were made of it. */
static void expand(struct expansion *expansion, uint64_t graph, uint64_t last_node,
                   GHashTable *seen, int depth) {
    struct layout *file = expansion->record->mapped->file;
    for (uint64_t number = last_node; number > graph; number--) {
        const struct layout_node *node = layout_find_node(file, number);
        if (!node || depth > MAX_DEPTH || ++expansion->steps > MAX_STEPS ||
            expansion->kernels->len >= MAX_KERNELS) {
            expansion->whole = false;
            return;
        }
        if (node->owner != graph ||
            (node->handle && !g_hash_table_add(seen, (void *)&node->handle)))
            continue;

        if (node->launch.work == WORK_KERNEL) {
            add_kernel(expansion, node);
        } else if (node->launch.work == WORK_GRAPH) {
            /* A child has nodes of its own, even if it is added twice. */
            g_autoptr(GHashTable) inner = node->handle
                                              ? g_hash_table_new(g_int64_hash, g_int64_equal)
                                              : g_hash_table_ref(seen);
            expand(expansion, node->launch.graph, node->launch.last_node, inner, depth + 1);
        } else if (node->launch.work == WORK_UNKNOWN) {
            expansion->whole = false;
        }
    }
}

struct record_graph mapped_expand(record *self, struct raw_graph graph) {
    g_autoptr(GArray) found = g_array_new(false, true, sizeof(struct record_launch));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    struct expansion expansion = {
        self, found, .whole = !(self->mapped->file->header.omissions >> OMITTED_GRAPH_EDITS & 1)};
    expand(&expansion, graph.number, graph.last_node, seen, 0);

    GArray *kernels = g_array_sized_new(false, true, sizeof(struct record_launch), found->len);
    for (guint i = found->len; i-- > 0;)
        g_array_append_val(kernels, g_array_index(found, struct record_launch, i));
    return (struct record_graph){kernels, expansion.whole};
}
