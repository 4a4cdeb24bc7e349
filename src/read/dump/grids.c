#include "read/dump/grids.h"

#include <string.h>

#include "read/dump/dump.h"

static struct context_row find_context(const struct table *contexts, uint64_t id) {
    struct context_row row;
    for (size_t i = 0; i < DUMP_MOST_GROUPS && table_read(contexts, i, &row, sizeof row); i++)
        if (row.id == id)
            return row;
    return (struct context_row){0};
}

static struct dump_grid *make_grid(const struct grid_row *row, const struct table *parameters,
                                   struct context_row context) {
    struct dump_grid *grid = g_new(struct dump_grid, 1);
    *grid = (struct dump_grid){
        .id = row->id,
        .entry = row->entry,
        .launched_by_gpu = row->launched_by_gpu,
        .has_clusters = (row->cluster_size[0] | row->cluster_size[1] | row->cluster_size[2]) > 1,
        .parameters = g_bytes_new(parameters->bytes, parameters->size),
        .shared_window = context.shared_window,
        .local_window = context.local_window,
    };
    memcpy(grid->grid_size, row->grid_size, sizeof row->grid_size);
    memcpy(grid->block_size, row->block_size, sizeof row->block_size);
    return grid;
}

GHashTable *grids_read(const tables *all, const struct table *devices, size_t device,
                       GPtrArray *owner) {
    GHashTable *by_id = g_hash_table_new(g_int64_hash, g_int64_equal);
    struct table contexts = tables_find(all, TABLE_CONTEXTS, devices, device);
    struct table grids = tables_find(all, TABLE_GRIDS, devices, device);
    struct grid_row row;
    for (size_t i = 0; i < DUMP_MOST_GROUPS && table_read(&grids, i, &row, sizeof row); i++) {
        struct table parameters = tables_find(all, TABLE_PARAMETERS, &grids, i);
        struct dump_grid *grid = make_grid(&row, &parameters, find_context(&contexts, row.context));
        g_ptr_array_add(owner, grid);
        g_hash_table_insert(by_id, &grid->id, grid);
    }
    return by_id;
}

void grids_free_one(void *grid) {
    g_bytes_unref(((struct dump_grid *)grid)->parameters);
    g_free(grid);
}
