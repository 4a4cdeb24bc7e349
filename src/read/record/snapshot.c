#include "read/record/snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "format/functions.h"
#include "read/record/store.h"

enum table {
#define X(name, type, capacity) TABLE_##name,
    LAYOUT_TABLES(X)
#undef X
        TABLE_COUNT
};

static const struct table_place {
    size_t table, items, item_size, capacity;
} places[] = {
#define X(name, type, capacity)                                                                    \
    {offsetof(struct layout, header.name), offsetof(struct layout, name), sizeof(type), capacity},
    LAYOUT_TABLES(X)
#undef X
};

#define TERMINATE(array) ((array)[sizeof(array) - 1] = '\0')

bool snapshot_recognize(const void *start, size_t size) {
    return size >= sizeof LAYOUT_MAGIC && memcmp(start, LAYOUT_MAGIC, sizeof LAYOUT_MAGIC) == 0;
}

static bool copy_range(struct layout *copy, int file, size_t offset, size_t size) {
    return pread(file, (char *)copy + offset, size, (off_t)offset) == (ssize_t)size;
}

/* `wanted` has a bit for each enum table. Those not wanted read as zeros. */
static bool copy_tables(struct layout *copy, int file, unsigned wanted) {
    if (!copy_range(copy, file, 0, sizeof copy->header) ||
        !snapshot_recognize(copy, sizeof copy->header))
        return false;
    for (enum table i = 0; i < TABLE_COUNT; i++) {
        const struct table_place *place = &places[i];
        const struct layout_table *table = (void *)((char *)copy + place->table);
        if (table->capacity == 0 || table->capacity > place->capacity ||
            ((wanted >> i & 1) &&
             !copy_range(copy, file, place->items, layout_used(table) * place->item_size)))
            return false;
    }
    return true;
}

static struct layout *take(int file, unsigned wanted, GError **error) {
    struct layout *copy = mmap(NULL, sizeof *copy, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (copy == MAP_FAILED) {
        store_refuse(error, g_strerror(errno));
        return NULL;
    }
    if (copy_tables(copy, file, wanted))
        return copy;
    store_refuse(error, "the record is damaged or cut short");
    snapshot_free(copy);
    return NULL;
}

static void terminate_failure(struct layout_failure *failure) {
    TERMINATE(failure->arguments);
    TERMINATE(failure->reason);
    TERMINATE(failure->log);
}

/* Zeroes each item of a table that differs when it is read again. Tells whether there was one. */
static bool drop_changed(struct layout *copy, int file, enum table table) {
    const struct table_place *place = &places[table];
    size_t size = layout_used((void *)((char *)copy + place->table)) * place->item_size;
    g_autofree char *again = g_malloc0(size + 1);
    char *items = (char *)copy + place->items;
    bool read = pread(file, again, size, (off_t)place->items) == (ssize_t)size, any = false;
    for (size_t at = 0; at < size; at += place->item_size) {
        if (read && memcmp(items + at, again + at, place->item_size) == 0)
            continue;
        memset(items + at, 0, place->item_size);
        any = true;
    }
    return any;
}

/* A running process goes on writing while its file is copied. */
static void drop_overwritten(struct layout *copy, int file, unsigned wanted) {
    g_autofree struct layout_header *later = g_new0(struct layout_header, 1);
    struct layout_header *header = &copy->header;
    size_t tables = offsetof(struct layout_header, threads);
    if (pread(file, later, sizeof *later, 0) != sizeof *later ||
        memcmp((char *)later + tables, (char *)header + tables, sizeof *header - tables) == 0)
        return;
    /* These counts say which bytes of the rings are gone. */
    header->arguments.count = later->arguments.count;
    header->overdue_arguments.count = later->overdue_arguments.count;
    header->node_arguments.count = later->node_arguments.count;
    for (uint32_t i = 0; i < layout_used(&header->launches); i++)
        if (copy->launches[i].number + header->launches.capacity <= later->launches.count + 1)
            copy->launches[i].number = 0;
    drop_changed(copy, file, TABLE_overdue);
    drop_changed(copy, file, TABLE_collectives);
    if ((wanted >> TABLE_allocations & 1) && drop_changed(copy, file, TABLE_allocations))
        header->omissions |= 1U << OMITTED_ALLOCATIONS;
    if ((wanted >> TABLE_tensors & 1) && drop_changed(copy, file, TABLE_tensors))
        header->omissions |= 1U << OMITTED_TENSORS;
}

struct layout *snapshot_take(int file, bool is_brief, GError **error) {
    const unsigned not_brief = 1 << TABLE_arguments | 1 << TABLE_overdue_arguments |
                               1 << TABLE_nodes | 1 << TABLE_node_arguments |
                               1 << TABLE_allocations | 1 << TABLE_tensors | 1 << TABLE_mappings;
    unsigned wanted = is_brief ? ~not_brief : UINT_MAX;
    struct layout *copy = take(file, wanted, error);
    if (!copy)
        return NULL;
    drop_overwritten(copy, file, wanted);
    TERMINATE(copy->header.host);
    TERMINATE(copy->header.command);
    TERMINATE(copy->header.assertion);
    TERMINATE(copy->text);
    TERMINATE(copy->sources);
    for (int i = 0; i < LAYOUT_MAX_COMPLAINTS; i++)
        TERMINATE(copy->header.complaints[i].text);
    terminate_failure(&copy->header.fault);
    for (uint32_t i = 0; i < layout_used(&copy->header.failures); i++)
        terminate_failure(&copy->failures[i]);
    return copy;
}

void snapshot_free(struct layout *copy) {
    munmap(copy, sizeof *copy);
}

const char *snapshot_string(const struct layout *copy, layout_text text) {
    return text != 0 && text < layout_used(&copy->header.text) ? &copy->text[text] : NULL;
}

const struct layout_kernel *snapshot_kernel(const struct layout *copy, layout_text text) {
    const struct layout_kernel *kernel;
    size_t used = layout_used(&copy->header.text);
    if (text == 0 || text % _Alignof(struct layout_kernel) != 0 || text + sizeof *kernel > used)
        return NULL;
    kernel = (const void *)&copy->text[text];
    size_t end = text + sizeof *kernel + kernel->parameter_count * sizeof *kernel->parameters;
    return kernel->parameter_count <= LAYOUT_MAX_PARAMETERS && end <= used ? kernel : NULL;
}

static bool is_launch(enum function function) {
    return function == ID_cuLaunchKernel || function == ID_cuLaunchKernelEx ||
           function == ID_cuLaunchCooperativeKernel || function == ID_cuGraphLaunch;
}

static struct record_progress read_progress(struct layout *copy) {
    const struct layout_header *header = &copy->header;
    struct record_progress progress = {
        .pid = header->pid,
        .faulted = header->fault.count != 0 || header->dump.began != 0,
        .exact = header->exact != 0,
        .launches = header->launches.count,
        .completions = header->completions,
        .dumps_ended = header->dump.ended,
        .not_ready = header->not_ready,
        .errors = (header->fault.count || header->dump.status) + header->damages.count,
        .error_time = header->fault.time,
        .awaits_report = header->awaits_report,
        .is_rank = header->rank >= 0 || header->collectives.count,
        .collectives = header->collectives.count};
    for (uint32_t i = 0; i < layout_used(&header->streams); i++) {
        const struct layout_stream *stream = &copy->streams[i];
        progress.outstanding |=
            stream->launched != 0 &&
            !layout_complete(copy, stream->context, stream->number, stream->launched);
    }
    for (uint32_t i = 0; i < layout_used(&header->threads); i++) {
        const struct layout_thread *thread = &copy->threads[i];
        if (thread->since == 0)
            continue;
        if (progress.blocked_since == 0 || thread->since < progress.blocked_since)
            progress.blocked_since = thread->since;
        if (record_function_waits_for_work(record_function_name(thread->function)) &&
            (progress.awaits_work_since == 0 || thread->since < progress.awaits_work_since))
            progress.awaits_work_since = thread->since;
        /* Otherwise a launch that takes long, with nothing before it, is compiling its kernel. */
        progress.outstanding |= header->launches_block && is_launch(thread->function);
    }
    return progress;
}

static bool is_in_collective(struct layout *copy, int file) {
    const struct layout_table *table = &copy->header.collectives;
    struct layout_collective last;
    off_t place = (off_t)(offsetof(struct layout, collectives) +
                          layout_slot(table, table->count - 1) * sizeof last);
    return table->count > 0 && pread(file, &last, sizeof last, place) == sizeof last &&
           !layout_collective_ended(copy, &last);
}

bool record_read_progress(const char *path, struct record_progress *progress, GError **error) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return store_refuse(error, g_strerror(errno));
    struct layout *copy =
        take(file, 1 << TABLE_threads | 1 << TABLE_contexts | 1 << TABLE_streams, error);
    if (copy) {
        *progress = read_progress(copy);
        progress->in_collective = is_in_collective(copy, file);
        snapshot_free(copy);
    }
    close(file);
    return copy != NULL;
}

void record_answer(const char *path) {
    const uint32_t no = 0;
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file >= 0 &&
        pwrite(file, &no, sizeof no, offsetof(struct layout, header.awaits_report)) < 0)
        g_debug("the kernel will go on by itself");
    close(file);
}
