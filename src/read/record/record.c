#include "read/record/store.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "read/source.h"

GQuark record_error_quark(void) {
    return g_quark_from_static_string("cure-record-error");
}

bool store_refuse(GError **error, const char *why) {
    g_set_error_literal(error, RECORD_ERROR, RECORD_ERROR_FORMAT, why);
    return false;
}

const char *record_function_name(uint32_t function) {
    static const char *const names[] = {
#define DRIVER_FUNCTION(name, ...) #name,
#include "driver/functions.def"
    };
    return function < G_N_ELEMENTS(names) ? names[function] : NULL;
}

static void clear_graph(void *graph) {
    g_array_unref(((struct record_graph *)graph)->kernels);
}

static record *record_new(void) {
    record *self = g_new0(record, 1);
    self->launches = ARRAY_OF(struct record_launch);
    self->allocations = ARRAY_OF(struct record_allocation);
    self->tensors = ARRAY_OF(struct record_tensor);
    self->damages = ARRAY_OF(struct record_damage);
    self->complaints = ARRAY_OF(struct record_complaint);
    self->sources = ARRAY_OF(struct record_source);
    self->parameters = ARRAY_OF(struct record_parameter);
    self->operations = ARRAY_OF(struct record_operation);
    self->failures = ARRAY_OF(struct record_failure);
    self->waits = ARRAY_OF(struct record_wait);
    self->communicators = ARRAY_OF(struct record_communicator);
    self->collectives = ARRAY_OF(struct record_collective);
    self->mappings = ARRAY_OF(struct record_mapping);
    self->stacks = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    self->graphs = ARRAY_OF(struct record_graph);
    g_array_set_clear_func(self->graphs, clear_graph);
    self->memory = arena_new();
    return self;
}

void record_free(record *self) {
    if (!self)
        return;
    g_clear_pointer(&self->mapped, mapped_free);
    g_array_unref(self->launches);
    g_array_unref(self->allocations);
    g_array_unref(self->tensors);
    g_array_unref(self->damages);
    g_array_unref(self->complaints);
    g_array_unref(self->sources);
    g_array_unref(self->parameters);
    g_array_unref(self->operations);
    g_array_unref(self->failures);
    g_array_unref(self->waits);
    g_array_unref(self->communicators);
    g_array_unref(self->collectives);
    g_array_unref(self->mappings);
    g_ptr_array_unref(self->stacks);
    g_array_unref(self->graphs);
    arena_free(self->memory);
    g_free(self);
}

bool record_recognize(const void *start, size_t size) {
    return snapshot_recognize(start, size) || kept_recognize(start, size);
}

static bool read_either(record *self, int file, bool is_brief, GError **error) {
    char start[32];
    ssize_t size = pread(file, start, sizeof start, 0);
    if (size < 0)
        return store_refuse(error, g_strerror(errno));
    if (snapshot_recognize(start, size))
        return mapped_read(self, file, is_brief, error);
    if (kept_recognize(start, size))
        return kept_read(self, file, error);
    return store_refuse(error, "not a record of cure");
}

static record *read_new(int file, bool is_brief, GError **error) {
    record *self = record_new();
    if (read_either(self, file, is_brief, error))
        return self;
    record_free(self);
    return NULL;
}

record *record_read(int file, GError **error) {
    return read_new(file, false, error);
}

static record *open_new(const char *path, bool is_brief, GError **error) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    record *self = NULL;
    if (file < 0) {
        store_refuse(error, g_strerror(errno));
    } else {
        self = read_new(file, is_brief, error);
        close(file);
    }
    if (!self)
        g_prefix_error(error, "%s: ", path);
    return self;
}

record *record_open(const char *path, GError **error) {
    return open_new(path, false, error);
}

record *record_open_brief(const char *path, GError **error) {
    record *self = open_new(path, true, error);
    if (self)
        record_resolve(self);
    return self;
}

static char *find_line(const record *self, const char *file, int line) {
    for (guint i = 0; i < self->sources->len; i++) {
        const struct record_source *source = &g_array_index(self->sources, struct record_source, i);
        if (strcmp(source->name, file) == 0)
            return source_line_of(source->text, line);
    }
    return source_line(file, 0, line);
}

/* `quoted` holds the lines that have been looked for, since stacks share most of theirs. */
static const char *quote(record *self, GHashTable *quoted, const char *file, int line) {
    char *place = g_strdup_printf("%s:%d", file ? file : "", line);
    void *text = NULL;
    if (!g_hash_table_lookup_extended(quoted, place, NULL, &text) && file)
        text = arena_adopt(self->memory, find_line(self, file, line));
    g_hash_table_insert(quoted, place, text);
    return text;
}

void record_resolve(record *self) {
    const struct mapped *raw = self->mapped;
    /* The graphs go first, since their kernels have stacks. */
    for (guint i = 0; raw && i < raw->graphs->len; i++) {
        struct record_graph graph =
            mapped_expand(self, g_array_index(raw->graphs, struct raw_graph, i));
        g_array_append_val(self->graphs, graph);
    }
    for (guint i = 0; raw && i < raw->stacks->len; i++)
        g_ptr_array_add(self->stacks,
                        mapped_resolve(self, g_array_index(raw->stacks, struct layout_stack, i)));
    if (raw)
        mapped_read_sources(self);
    /* Thousands of these are read at once, and few of their lines are shown. */
    if (self->process.is_brief && !raw)
        return;

    g_autoptr(GHashTable) quoted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < self->stacks->len; i++) {
        const GArray *frames = self->stacks->pdata[i];
        for (guint j = 0; j < frames->len; j++) {
            struct record_frame *frame = &g_array_index(frames, struct record_frame, j);
            frame->text = quote(self, quoted, frame->file, frame->line);
        }
    }
    for (guint i = 0; i < self->operations->len; i++) {
        struct record_operation *operation =
            &g_array_index(self->operations, struct record_operation, i);
        operation->text = quote(self, quoted, operation->file, operation->line);
    }
    if (self->assertion)
        self->assertion->source = quote(self, quoted, self->assertion->file, self->assertion->line);
}

bool record_has_fault(const record *self) {
    return self->fault || self->assertion || self->dump.status ||
           (self->dump.began && !self->process.stuck);
}

const struct record_wait *record_longest_wait(const record *self) {
    const struct record_wait *longest = NULL;
    for (guint i = 0; i < self->waits->len; i++) {
        const struct record_wait *wait = &g_array_index(self->waits, struct record_wait, i);
        if (!longest || wait->since < longest->since)
            longest = wait;
    }
    return longest;
}

bool record_is_blocked(const record *self) {
    for (guint i = 0; i < self->waits->len; i++) {
        const struct record_wait *wait = &g_array_index(self->waits, struct record_wait, i);
        if (wait->since && record_age(self, wait->since) >= RECORD_BLOCKED_US &&
            record_function_waits_for_work(wait->function))
            return true;
    }
    return false;
}

static const GArray no_items;

const GArray *record_stack(const record *self, record_stack_id id) {
    return id - 1 < self->stacks->len ? self->stacks->pdata[id - 1] : &no_items;
}

struct record_graph record_graph(const record *self, const struct record_launch *replay) {
    return replay->graph - 1 < self->graphs->len
               ? g_array_index(self->graphs, struct record_graph, replay->graph - 1)
               : (struct record_graph){(GArray *)&no_items};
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

const struct record_tensor *record_tensor_at(const record *self, uint64_t address, uint64_t clock) {
    for (guint i = self->tensors->len; i-- > 0;) {
        const struct record_tensor *tensor = &g_array_index(self->tensors, struct record_tensor, i);
        if (tensor->made > clock || address - tensor->address >= tensor->size)
            continue;
        bool is_last = !self->tensors_lost && tensor->freed > self->process.tensors_forgotten;
        return record_tensor_lives(tensor, clock) || is_last ? tensor : NULL;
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
