/* The facts in the file that the recorder maps. */
#include "read/record/store.h"

enum { RECENT_LAUNCHES = 16 }; /* are kept even if they are complete */

/* Returns the id of an item, which is appended to its array if it is new. */
static uint32_t identify(record *self, GArray *items, const void *item) {
    g_autoptr(GBytes) key = g_bytes_new(item, g_array_get_element_size(items));
    uint32_t id = GPOINTER_TO_UINT(g_hash_table_lookup(self->mapped->ids, key));
    if (id == 0) {
        id = g_array_append_vals(items, item, 1)->len;
        g_hash_table_insert(self->mapped->ids, g_bytes_ref(key), GUINT_TO_POINTER(id));
    }
    return id;
}

record_stack_id mapped_stack(record *self, struct layout_stack raw) {
    return raw.native || raw.python || raw.waiting ? identify(self, self->mapped->stacks, &raw) : 0;
}

const char *mapped_kernel_name(const struct layout *file, layout_text text) {
    const struct layout_kernel *kernel = snapshot_kernel(file, text);
    return kernel ? snapshot_string(file, kernel->name) : NULL;
}

static void read_arguments(record *self, const struct layout_launch *entry, bool in_graph,
                           struct record_launch *launch) {
    const struct layout_kernel *kernel = snapshot_kernel(self->mapped->file, entry->kernel);
    if (!kernel)
        return;
    const uint8_t *bytes = layout_arguments(self->mapped->file, entry, in_graph);
    struct record_argument *arguments =
        arena_alloc(self->memory, kernel->parameter_count * sizeof *arguments);
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        uint32_t offset = kernel->parameters[i].offset, size = kernel->parameters[i].size;
        bool kept = bytes && offset + size <= entry->argument_bytes;
        arguments[i] = (struct record_argument){offset, size, kept ? bytes + offset : NULL};
    }
    launch->arguments = arguments;
    launch->argument_count = kernel->parameter_count;
}

struct record_launch mapped_launch(record *self, const struct layout_launch *raw, bool in_graph) {
    struct layout *file = self->mapped->file;
    const struct layout_context *context = layout_find_context(file, raw->context);
    const struct layout_stream *stream = layout_find_stream(file, raw->stream);
    /* Any later launch may have overtaken one that has not returned. */
    uint64_t overtaken = raw->returned ? 0 : file->header.launches.count - raw->number;
    struct record_launch launch = {
        LAUNCH_FIELDS(COPY).ordinal_slack = raw->ordinal ? raw->slack + overtaken : 0,
        .context = context ? context->handle : 0,
        .device = context ? context->device : -1,
        .stream = raw->stream_handle,
        .stack = mapped_stack(self, raw->stack),
        .forward = mapped_stack(self, (struct layout_stack){.python = raw->forward}),
        .complete = layout_complete(file, raw->context, raw->stream, raw->returned),
        .drained = stream && raw->returned != 0 && raw->returned < stream->drained,
        .test = in_graph ? NULL : mapped_test_of(self, raw->number),
        .returned = in_graph || raw->returned != 0,
        .replay = raw->work == WORK_GRAPH};
    if (launch.replay) {
        launch.graph =
            identify(self, self->mapped->graphs, &(struct raw_graph){raw->graph, raw->last_node});
        return launch;
    }
    launch.kernel = mapped_kernel_name(file, raw->kernel);
    memcpy(launch.grid, raw->grid, sizeof launch.grid);
    memcpy(launch.block, raw->block, sizeof launch.block);
    launch.shared_bytes = raw->shared_bytes;
    read_arguments(self, raw, in_graph, &launch);
    return launch;
}

static void read_overdue(record *self, struct layout *file) {
    const struct layout_table *table = &file->header.overdue;
    for (uint32_t age = layout_used(table); age > 0; age--) {
        const struct layout_launch *entry = &file->overdue[layout_slot(table, table->count - age)];
        self->launches_lost |= entry->number == 0; /* it was overwritten as the file was read */
        if (entry->number && (entry->work == WORK_KERNEL || entry->work == WORK_GRAPH) &&
            !layout_find_launch(file, entry->number) &&
            !layout_complete(file, entry->context, entry->stream, entry->returned)) {
            struct record_launch launch = mapped_launch(self, entry, false);
            g_array_append_val(self->launches, launch);
        }
    }
}

static void read_launches(record *self, struct layout *file) {
    read_overdue(self, file);
    uint64_t count = file->header.launches.count;
    for (uint32_t age = layout_used(&file->header.launches); age-- > 0;) {
        const struct layout_launch *entry = layout_find_launch(file, count - age);
        self->launches_lost |= !entry && age > 0; /* it was overwritten as the file was read */
        if (entry && (entry->work == WORK_KERNEL || entry->work == WORK_GRAPH) &&
            (age < RECENT_LAUNCHES ||
             !layout_complete(file, entry->context, entry->stream, entry->returned))) {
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

static const char *unless_empty(const char *string) {
    return *string ? string : NULL;
}

static bool read_failure(record *self, const struct layout_failure *raw,
                         struct record_failure *failure) {
    *failure =
        (struct record_failure){.function = record_function_name(raw->function),
                                .stack = mapped_stack(self, raw->stack),
                                .arguments = raw->arguments,
                                .reason = unless_empty(raw->reason),
                                .log = unless_empty(raw->log),
                                .kernel = mapped_kernel_name(self->mapped->file, raw->kernel),
                                FAILURE_FIELDS(COPY)};
    return failure->count != 0 && failure->function;
}

static void read_failures(record *self, const struct layout *file) {
    const struct layout_table *table = &file->header.failures;
    struct record_failure failure;
    for (uint32_t age = layout_used(table); age > 0; age--)
        if (read_failure(self, &file->failures[layout_slot(table, table->count - age)], &failure))
            g_array_append_val(self->failures, failure);

    struct record_failure *fault = arena_alloc(self->memory, sizeof *fault);
    if (read_failure(self, &file->header.fault, fault))
        self->fault = fault;
}

static void read_complaints(record *self, const struct layout *file) {
    for (int i = 0; i < LAYOUT_MAX_COMPLAINTS && file->header.complaints[i].count != 0; i++) {
        const struct layout_complaint *raw = &file->header.complaints[i];
        struct record_complaint complaint = {raw->text, raw->count, raw->time,
                                             mapped_stack(self, raw->stack)};
        g_array_append_val(self->complaints, complaint);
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
            arena_append(self->memory, &self->omissions, words[i]);
}

static struct record_dump dump_of(const struct layout_dump *raw) {
    static const char *const obstacles[] = {
#define X(name, words) words,
        LAYOUT_OBSTACLES(X)
#undef X
    };
    const char *obstacle =
        raw->obstacle < G_N_ELEMENTS(obstacles) ? obstacles[raw->obstacle] : NULL;
    return (struct record_dump){.obstacle = obstacle, DUMP_FIELDS(COPY)};
}

static void read_header(record *self, const struct layout_header *raw) {
    self->process = (struct record_process){.host = raw->host,
                                            .command = raw->command,
                                            .launches = raw->launches.count,
                                            .observed = g_get_real_time(),
                                            PROCESS_FIELDS(COPY)};
    self->dump = dump_of(&raw->dump);
    self->assertion = *raw->assertion ? assertion_parse(self, raw->assertion) : NULL;
}

void mapped_free(struct mapped *self) {
    snapshot_free(self->file);
    g_array_unref(self->stacks);
    g_array_unref(self->graphs);
    g_hash_table_unref(self->ids);
    symbols_free(self->symbols);
    g_free(self);
}

static void read_brief(record *self, struct layout *file) {
    self->process.is_brief = true;
    const struct layout_launch *last = layout_find_launch(file, file->header.launches.count);
    if (last && (last->work == WORK_KERNEL || last->work == WORK_GRAPH)) {
        struct record_launch launch = {
            .number = last->number,
            .stack = mapped_stack(self, last->stack),
            .kernel = last->work == WORK_KERNEL ? mapped_kernel_name(file, last->kernel) : NULL};
        g_array_append_val(self->launches, launch);
    }
    if (!self->dump.status)
        self->dump.status = file->header.fault.count ? file->header.fault.status : 0;
    self->assertion = NULL;
    mapped_read_activity(self);
}

bool mapped_read(record *self, int descriptor, bool is_brief, GError **error) {
    struct layout *file = snapshot_take(descriptor, is_brief, error);
    if (!file)
        return false;
    self->mapped = g_new(struct mapped, 1);
    *self->mapped = (struct mapped){
        file, ARRAY_OF(struct layout_stack), ARRAY_OF(struct raw_graph),
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        symbols_new()};

    read_header(self, &file->header);
    mapped_read_waits(self);
    if (is_brief) {
        read_brief(self, file);
        return true;
    }
    read_launches(self, file);
    mapped_read_memory(self);
    read_complaints(self, file);
    read_failures(self, file);
    read_mappings(self, file);
    read_omissions(self, file);
    return true;
}
