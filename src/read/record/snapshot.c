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

struct layout *snapshot_take(int file, GError **error) {
    struct layout *copy = take(file, UINT_MAX, error);
    if (!copy)
        return NULL;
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
    struct record_progress progress = {.pid = header->pid,
                                       .faulted =
                                           header->fault.count != 0 || header->dump.began != 0,
                                       .exact = header->exact != 0,
                                       .launches = header->launches.count,
                                       .completions = header->completions,
                                       .dumps_ended = header->dump.ended,
                                       .not_ready = header->not_ready};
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
        /* Otherwise a launch that takes long, with nothing before it, is compiling its kernel. */
        progress.outstanding |= header->launches_block && is_launch(thread->function);
    }
    return progress;
}

bool record_read_progress(const char *path, struct record_progress *progress, GError **error) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return store_refuse(error, g_strerror(errno));
    struct layout *copy =
        take(file, 1 << TABLE_threads | 1 << TABLE_contexts | 1 << TABLE_streams, error);
    close(file);
    if (!copy)
        return false;
    *progress = read_progress(copy);
    snapshot_free(copy);
    return true;
}
