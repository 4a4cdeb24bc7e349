/* A range of bytes in an open file. Libraries run to gigabytes, so they are read piecemeal. */
#ifndef CURE_READ_BINARY_SPAN_H
#define CURE_READ_BINARY_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Bytes that were read ahead, to spare many small reads. Starts with a size of 0. */
struct span_cache {
    uint64_t start;
    size_t size;
    char bytes[64 * 1024];
};

struct file_span {
    int fd;
    uint64_t start;
    uint64_t size;
    struct span_cache *cache; /* or NULL; shared with the parts of the span */
};

static inline bool span_holds(struct file_span span, uint64_t offset, uint64_t size) {
    return offset <= span.size && size <= span.size - offset;
}

/* Returns a part that the span holds. */
static inline struct file_span span_part(struct file_span span, uint64_t offset, uint64_t size) {
    return (struct file_span){span.fd, span.start + offset, size, span.cache};
}

/* Returns false unless all the bytes lie in the span and were read. */
bool span_read(struct file_span span, uint64_t offset, void *bytes, size_t size);

/* Fills the span's cache from `offset` on, unless it has the `size` bytes there already. */
void span_read_ahead(struct file_span span, uint64_t offset, size_t size);

#endif
