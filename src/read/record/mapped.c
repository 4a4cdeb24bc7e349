/* The facts in the file that the recorder maps. */
#include "read/record/store.h"

/* Returns the id of these bytes, or else gives them `next` and returns that. */
static uint32_t identify(record *self, const void *bytes, size_t size, uint32_t next) {
    g_autoptr(GBytes) key = g_bytes_new(bytes, size);
    uint32_t id = GPOINTER_TO_UINT(g_hash_table_lookup(self->store->ids, key));
    if (id == 0)
        g_hash_table_insert(self->store->ids, g_bytes_ref(key), GUINT_TO_POINTER(next));
    return id ? id : next;
}

static record_stack_id stack_id(record *self, struct layout_stack raw) {
    GArray *stacks = self->store->stacks;
    if (!raw.native && !raw.python && !raw.waiting)
        return NO_STACK;
    uint32_t id = identify(self, &raw, sizeof raw, stacks->len);
    if (id == stacks->len)
        g_array_append_vals(stacks, &(struct stored_stack){.raw = raw}, 1);
    return id;
}

static uint32_t graph_id(record *self, const struct layout_launch *replay) {
    GArray *graphs = self->store->graphs;
    const uint64_t raw[] = {replay->graph, replay->last_node};
    uint32_t id = identify(self, raw, sizeof raw, graphs->len);
    if (id == graphs->len)
        g_array_append_vals(graphs, &(struct stored_graph){.number = raw[0], .last_node = raw[1]},
                            1);
    return id;
}

static const char *kernel_name(const struct layout *file, layout_text text) {
    const struct layout_kernel *kernel = snapshot_kernel(file, text);
    return kernel ? snapshot_string(file, kernel->name) : NULL;
}

/* Returns the bytes of a launch's arguments, or NULL if the ring has since taken their place. */
static const uint8_t *argument_bytes(const struct layout *file, const struct layout_launch *entry,
                                     bool in_graph) {
    const struct layout_table *table =
        in_graph ? &file->header.node_arguments : &file->header.arguments;
    size_t offset = layout_slot(table, entry->arguments);
    if (table->count - entry->arguments > table->capacity ||
        offset + entry->argument_bytes > table->capacity)
        return NULL;
    return (in_graph ? file->node_arguments : file->arguments) + offset;
}

static void read_arguments(record *self, const struct layout_launch *entry, bool in_graph,
                           struct record_launch *launch) {
    const struct layout_kernel *kernel = snapshot_kernel(self->store->file, entry->kernel);
    if (!kernel)
        return;
    const uint8_t *bytes = argument_bytes(self->store->file, entry, in_graph);
    struct record_argument *arguments =
        store_alloc(self, kernel->parameter_count * sizeof *arguments);
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        uint32_t offset = kernel->parameters[i].offset, size = kernel->parameters[i].size;
        bool kept = bytes && offset + size <= entry->argument_bytes;
        arguments[i] = (struct record_argument){offset, size, kept ? bytes + offset : NULL};
    }
    launch->arguments = arguments;
    launch->argument_count = kernel->parameter_count;
}

struct record_launch mapped_launch(record *self, const struct layout_launch *entry, bool in_graph) {
    struct layout *file = self->store->file;
    const struct layout_context *context = layout_find_context(file, entry->context);
    struct record_launch launch = {
        .number = entry->number,
        .ordinal = entry->ordinal,
        .ordinal_slack = entry->ordinal ? entry->slack : 0,
        .time = entry->time,
        .context = context ? context->handle : 0,
        .device = context ? context->device : -1,
        .stream = entry->stream_handle,
        .thread = entry->thread,
        .stack = stack_id(self, entry->stack),
        .complete = layout_complete(file, entry->context, entry->stream, entry->returned),
        .returned = in_graph || entry->returned != 0,
        .replay = entry->work == WORK_GRAPH};
    if (launch.replay) {
        launch.graph = graph_id(self, entry);
        return launch;
    }
    launch.kernel = kernel_name(file, entry->kernel);
    memcpy(launch.grid, entry->grid, sizeof launch.grid);
    memcpy(launch.block, entry->block, sizeof launch.block);
    launch.shared_bytes = entry->shared_bytes;
    read_arguments(self, entry, in_graph, &launch);
    return launch;
}

static void read_launches(record *self, struct layout *file) {
    uint64_t count = file->header.launches.count;
    for (uint32_t age = layout_used(&file->header.launches); age-- > 0;) {
        const struct layout_launch *entry = layout_find_launch(file, count - age);
        if (entry && (entry->work == WORK_KERNEL || entry->work == WORK_GRAPH)) {
            struct record_launch launch = mapped_launch(self, entry, false);
            g_array_append_val(self->launches, launch);
        }
    }
    for (uint32_t i = 0; i < layout_used(&file->header.streams); i++) {
        const struct layout_stream *stream = &file->streams[i];
        self->launches_lost |=
            stream->lost && !layout_complete(file, stream->context, stream->number, stream->lost);
    }
}

static struct record_moment moment(record *self, struct layout_moment raw) {
    return (struct record_moment){raw.time, raw.after_launch, stack_id(self, raw.stack)};
}

static int by_number(const void *a, const void *b) {
    uint64_t first = ((const struct layout_allocation *)a)->number;
    uint64_t second = ((const struct layout_allocation *)b)->number;
    return (first > second) - (first < second);
}

static void read_allocations(record *self, struct layout *file) {
    static const enum record_memory kinds[] = {
        [MEMORY_DEVICE] = RECORD_DEVICE,    [MEMORY_MANAGED] = RECORD_MANAGED,
        [MEMORY_PINNED] = RECORD_PINNED,    [MEMORY_POOL] = RECORD_POOL,
        [MEMORY_MAPPED] = RECORD_MAPPED,    [MEMORY_VARIABLE] = RECORD_VARIABLE,
        [MEMORY_IMPORTED] = RECORD_IMPORTED};
    uint32_t count = layout_used(&file->header.allocations);
    qsort(file->allocations, count, sizeof *file->allocations, by_number);
    for (const struct layout_allocation *raw = file->allocations; raw < file->allocations + count;
         raw++) {
        if (raw->number == 0 || raw->kind >= G_N_ELEMENTS(kinds))
            continue;
        struct record_allocation allocation = {raw->address,
                                               raw->size,
                                               kinds[raw->kind],
                                               raw->device,
                                               raw->live != 0,
                                               moment(self, raw->allocated),
                                               moment(self, raw->freed)};
        g_array_append_val(self->allocations, allocation);
    }
    self->allocations_lost = file->header.omissions >> OMITTED_ALLOCATIONS & 1;
}

static const char *unless_empty(const char *string) {
    return *string ? string : NULL;
}

static bool read_failure(record *self, const struct layout_failure *raw,
                         struct record_failure *failure) {
    *failure = (struct record_failure){.function = store_function_name(raw->function),
                                       .status = raw->status,
                                       .count = raw->count,
                                       .time = raw->time,
                                       .last_time = raw->last_time,
                                       .after_launch = raw->after_launch,
                                       .last_after_launch = raw->last_after_launch,
                                       .thread = raw->thread,
                                       .device = raw->device,
                                       .stack = stack_id(self, raw->stack),
                                       .arguments = raw->arguments,
                                       .reason = unless_empty(raw->reason),
                                       .log = unless_empty(raw->log),
                                       .kernel = kernel_name(self->store->file, raw->kernel),
                                       .injected = raw->injected != 0,
                                       .requested = raw->requested,
                                       .free = raw->free,
                                       .total = raw->total};
    return failure->count != 0 && failure->function;
}

static void read_failures(record *self, const struct layout *file) {
    const struct layout_table *table = &file->header.failures;
    struct record_failure failure;
    for (uint32_t age = layout_used(table); age > 0; age--)
        if (read_failure(self, &file->failures[layout_slot(table, table->count - age)], &failure))
            g_array_append_val(self->failures, failure);

    struct record_failure *fault = store_alloc(self, sizeof *fault);
    if (read_failure(self, &file->header.fault, fault))
        self->fault = fault;
}

static void read_waits(record *self, const struct layout *file) {
    for (uint32_t i = 0; i < layout_used(&file->header.threads); i++) {
        const struct layout_thread *thread = &file->threads[i];
        if (thread->since == 0 || !store_function_name(thread->function))
            continue;
        struct record_wait wait = {thread->id, store_function_name(thread->function),
                                   stack_id(self, thread->stack)};
        g_array_append_val(self->waits, wait);
    }
}

/* Joins the segments of each file, which differ only in their protection. */
static void read_mappings(record *self, const struct layout *file) {
    uint32_t count = layout_used(&file->header.mappings);
    for (const struct layout_mapping *raw = file->mappings; raw < file->mappings + count; raw++) {
        const char *name = snapshot_string(file, raw->name);
        struct record_mapping mapping = {raw->start, raw->end, name ? name : ""};
        for (; raw + 1 < file->mappings + count && raw[1].start == raw->end &&
               raw[1].name == raw->name;
             raw++)
            mapping.end = raw[1].end;
        g_array_append_val(self->mappings, mapping);
    }
}

static void read_omissions(record *self, const struct layout *file) {
    static const char *const words[] = {
#define X(name, words) words,
        LAYOUT_OMISSIONS(X)
#undef X
    };
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (file->header.omissions >> i & 1)
            g_ptr_array_add(self->omissions, (void *)words[i]);
}

static void read_header(record *self, const struct layout_header *header) {
    static const char *const obstacles[] = {
#define X(name, words) words,
        LAYOUT_OBSTACLES(X)
#undef X
    };
    self->process = (struct record_process){.host = header->host,
                                            .pid = header->pid,
                                            .rank = header->rank,
                                            .command = header->command,
                                            .started = header->started,
                                            .driver_version = header->driver_version,
                                            .launches = header->launches.count,
                                            .exited = header->exited,
                                            .exit_status = header->exit_status,
                                            .reaches_host = header->reaches_host,
                                            .reaches_peers = header->reaches_peers};
    const struct layout_dump *dump = &header->dump;
    self->dump = (struct record_dump){
        .began = dump->began,
        .status = dump->status,
        .armed = dump->armed,
        .obstacle = dump->obstacle < G_N_ELEMENTS(obstacles) ? obstacles[dump->obstacle] : NULL};
    self->assertion = *header->assertion ? assertion_parse(self, header->assertion) : NULL;
}

bool mapped_read(record *self, int descriptor, GError **error) {
    struct layout *file = self->store->file = snapshot_take(descriptor, error);
    if (!file)
        return false;
    self->store->ids =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    self->store->symbols = symbols_new();

    read_header(self, &file->header);
    read_launches(self, file);
    read_allocations(self, file);
    read_failures(self, file);
    read_waits(self, file);
    read_mappings(self, file);
    read_omissions(self, file);
    return true;
}
