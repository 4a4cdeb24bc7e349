/* The headers of a fatbin. NVIDIA does not document them, so the tests hold them against cuobjdump.
 */
#ifndef CURE_FORMAT_FATBIN_H
#define CURE_FORMAT_FATBIN_H

#include <assert.h>
#include <stdint.h>

#define FATBIN_MAGIC 0xba55ed50U

/* `size` bytes of images follow it, each a header and its payload. */
struct fatbin_header {
    uint32_t magic;
    uint16_t version;
    uint16_t header_size;
    uint64_t size;
};

struct image_header {
    uint16_t kind;
    uint16_t version;
    uint32_t header_size;
    uint64_t size;
    uint32_t compressed_size;
    uint32_t options_offset;
    uint16_t code_minor, code_major;
    uint32_t architecture;
    uint32_t name_offset, name_size;
    uint64_t flags;
    uint64_t key;
    uint64_t plain_size;
};

static_assert(sizeof(struct image_header) == 64, "the layout in the file");

enum { STORED_PTX = 1, STORED_CUBIN = 2, STORED_LTO = 8, STORED_GROUP = 0x100 };
enum { FLAG_LZ4 = 0x2000, FLAG_ZSTD = 0x8000, FLAG_A = 0x100000, FLAG_F = 0x200000 };

/* `fatbinary --concat` compresses several images as one. This lies at the `options_offset` of their
 * common header, and their own headers follow it. */
struct image_group {
    uint32_t count, size;
};

#endif
