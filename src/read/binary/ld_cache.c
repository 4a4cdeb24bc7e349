#include "read/binary/ld_cache.h"

#include <limits.h>
#include <stdint.h>
#include <string.h>

static const char magic[] = "glibc-ld.so.cache1.1";

/* Strings are given by their offset from the header. */
struct header {
    char magic[sizeof magic - 1];
    uint32_t count;
    uint32_t rest[6];
};

struct cache_entry {
    int32_t flags;
    uint32_t name, path;
    uint32_t os_version;
    uint64_t capabilities;
};

static void free_entry(void *data) {
    struct ld_cache_entry *entry = data;
    g_free(entry->name);
    g_free(entry->path);
    g_free(entry);
}

GPtrArray *ld_cache_read(const char *path) {
    GPtrArray *entries = g_ptr_array_new_with_free_func(free_entry);
    g_autofree char *file = NULL;
    size_t size;
    if (!g_file_get_contents(path, &file, &size, NULL))
        return entries;

    /* Before glibc 2.32, a table in an older format comes first. */
    const char *start = memmem(file, size, magic, strlen(magic));
    size = start ? size - (size_t)(start - file) : 0;
    struct header header;
    if (size < sizeof header)
        return entries;
    memcpy(&header, start, sizeof header);

    size_t count = MIN(header.count, (size - sizeof header) / sizeof(struct cache_entry));
    for (size_t i = 0; i < count; i++) {
        struct cache_entry stored;
        memcpy(&stored, start + sizeof header + i * sizeof stored, sizeof stored);
        if (stored.name >= size || stored.path >= size)
            continue;
        struct ld_cache_entry *entry = g_new(struct ld_cache_entry, 1);
        *entry = (struct ld_cache_entry){
            g_strndup(start + stored.name, strnlen(start + stored.name, NAME_MAX)),
            g_strndup(start + stored.path, strnlen(start + stored.path, PATH_MAX))};
        g_ptr_array_add(entries, entry);
    }
    return entries;
}
