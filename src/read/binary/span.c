#include "read/binary/span.h"

#include <string.h>
#include <unistd.h>

static bool is_cached(const struct span_cache *cache, uint64_t start, size_t size) {
    return cache && start >= cache->start && start + size <= cache->start + cache->size;
}

bool span_read(struct file_span span, uint64_t offset, void *bytes, size_t size) {
    uint64_t start = span.start + offset;
    if (!span_holds(span, offset, size))
        return false;
    if (!is_cached(span.cache, start, size))
        return pread(span.fd, bytes, size, (off_t)start) == (ssize_t)size;
    memcpy(bytes, span.cache->bytes + (start - span.cache->start), size);
    return true;
}

void span_read_ahead(struct file_span span, uint64_t offset, size_t size) {
    struct span_cache *cache = span.cache;
    uint64_t start = span.start + offset;
    if (is_cached(cache, start, size))
        return;
    ssize_t got = pread(span.fd, cache->bytes, sizeof cache->bytes, (off_t)start);
    cache->start = start;
    cache->size = got > 0 ? (size_t)got : 0;
}
