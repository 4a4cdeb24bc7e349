#include "read/record/store.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

GQuark record_error_quark(void) {
    return g_quark_from_static_string("cure-record-error");
}

void *store_adopt(record *self, void *block) {
    g_ptr_array_add(self->store->blocks, block);
    return block;
}

void *store_alloc(record *self, size_t size) {
    return store_adopt(self, g_malloc0(size));
}

bool store_refuse(GError **error, const char *why) {
    g_set_error_literal(error, RECORD_ERROR, RECORD_ERROR_FORMAT, why);
    return false;
}

const char *store_function_name(uint32_t function) {
    static const char *const names[] = {
#define DRIVER_FUNCTION(name, ...) #name,
#include "driver/functions.def"
    };
    return function < G_N_ELEMENTS(names) ? names[function] : NULL;
}

static void clear_stack(void *stack) {
    g_clear_pointer(&((struct stored_stack *)stack)->frames, g_array_unref);
}

static void clear_graph(void *graph) {
    g_clear_pointer(&((struct stored_graph *)graph)->kernels, g_array_unref);
}

#define ARRAY_OF(type) g_array_new(false, true, sizeof(type))

static record *record_new(void) {
    struct record_store *store = g_new0(struct record_store, 1);
    store->blocks = g_ptr_array_new_with_free_func(g_free);
    store->stacks = ARRAY_OF(struct stored_stack);
    store->graphs = ARRAY_OF(struct stored_graph);
    g_array_set_clear_func(store->stacks, clear_stack);
    g_array_set_clear_func(store->graphs, clear_graph);
    g_array_append_vals(store->stacks,
                        &(struct stored_stack){.frames = ARRAY_OF(struct record_frame)}, 1);
    g_array_append_vals(store->graphs,
                        &(struct stored_graph){.kernels = ARRAY_OF(struct record_launch)}, 1);

    record *self = g_new0(record, 1);
    self->launches = ARRAY_OF(struct record_launch);
    self->allocations = ARRAY_OF(struct record_allocation);
    self->failures = ARRAY_OF(struct record_failure);
    self->waits = ARRAY_OF(struct record_wait);
    self->mappings = ARRAY_OF(struct record_mapping);
    self->omissions = g_ptr_array_new();
    self->store = store;
    return self;
}

void record_free(record *self) {
    if (!self)
        return;
    struct record_store *store = self->store;
    g_clear_pointer(&store->file, snapshot_free);
    g_clear_pointer(&store->ids, g_hash_table_unref);
    g_clear_pointer(&store->symbols, symbols_free);
    g_array_unref(store->stacks);
    g_array_unref(store->graphs);
    g_ptr_array_unref(store->blocks);
    g_free(store);
    g_array_unref(self->launches);
    g_array_unref(self->allocations);
    g_array_unref(self->failures);
    g_array_unref(self->waits);
    g_array_unref(self->mappings);
    g_ptr_array_unref(self->omissions);
    g_free(self);
}

bool record_recognize(const void *start, size_t size) {
    return snapshot_recognize(start, size) || kept_recognize(start, size);
}

static bool read_either(record *self, int file, GError **error) {
    char start[32];
    ssize_t size = pread(file, start, sizeof start, 0);
    if (size < 0)
        return store_refuse(error, g_strerror(errno));
    if (snapshot_recognize(start, size))
        return mapped_read(self, file, error);
    if (kept_recognize(start, size))
        return kept_read(self, file, error);
    return store_refuse(error, "not a record of cure");
}

record *record_read(int file, GError **error) {
    record *self = record_new();
    if (read_either(self, file, error))
        return self;
    record_free(self);
    return NULL;
}

record *record_open(const char *path, GError **error) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    record *self = NULL;
    if (file < 0) {
        store_refuse(error, g_strerror(errno));
    } else {
        self = record_read(file, error);
        close(file);
    }
    if (!self)
        g_prefix_error(error, "%s: ", path);
    return self;
}

bool record_has_fault(const record *self) {
    return self->fault || self->assertion || self->dump.status ||
           (self->dump.began && !self->process.stuck);
}

const GArray *record_stack(record *self, record_stack_id id) {
    GArray *stacks = self->store->stacks;
    struct stored_stack *stack =
        &g_array_index(stacks, struct stored_stack, id < stacks->len ? id : NO_STACK);
    if (!stack->frames)
        stack->frames = mapped_resolve(self, stack->raw);
    return stack->frames;
}

const GArray *record_graph_kernels(record *self, const struct record_launch *replay, bool *whole) {
    GArray *graphs = self->store->graphs;
    struct stored_graph *graph = &g_array_index(
        graphs, struct stored_graph, replay->graph < graphs->len ? replay->graph : NO_GRAPH);
    if (!graph->kernels)
        graph->kernels = mapped_expand(self, graph->number, graph->last_node, &graph->whole);
    *whole = graph->whole;
    return graph->kernels;
}

const struct record_allocation *record_allocation_at(const record *self, uint64_t address,
                                                     uint64_t launch_number) {
    for (guint i = self->allocations->len; i-- > 0;) {
        const struct record_allocation *allocation =
            &g_array_index(self->allocations, struct record_allocation, i);
        if (allocation->allocated.after_launch < launch_number &&
            address - allocation->address < allocation->size)
            return allocation;
    }
    return NULL;
}

const struct record_mapping *record_mapping_at(const record *self, uint64_t address) {
    for (guint i = 0; i < self->mappings->len; i++) {
        const struct record_mapping *mapping =
            &g_array_index(self->mappings, struct record_mapping, i);
        if (address >= mapping->start && address < mapping->end)
            return mapping;
    }
    return NULL;
}
