#include "read/binary/fatbin.h"

#include <assert.h>
#include <string.h>

#include <lz4.h>
#include <zstd.h>

#include "format/fatbin.h"
#include "read/binary/cubin.h"
#include "read/binary/ptx.h"

static_assert(sizeof(struct image) == 10, "images are compared as bytes");

/* An image of nothing takes up to 5 KiB. Larger ones are not unpacked to look for kernels. */
enum { LARGEST_EMPTY_IMAGE = 12 * 1024 };

enum { FATBIN_ALIGNMENT = 8, MOST_PADDING = 64 * 1024 };

/* Up to this size, reading a module whole is quicker than picking out its headers. */
enum { SMALL_MODULE = 16 * 1024 };

void gpu_code_init(struct gpu_code *code) {
    *code = (struct gpu_code){
        .modules = g_ptr_array_new_with_free_func(g_free),
        .index =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
    };
}

void gpu_code_clear(struct gpu_code *code) {
    g_clear_pointer(&code->index, g_hash_table_unref);
    g_clear_pointer(&code->modules, g_ptr_array_unref);
}

bool module_has(const struct module *module, enum image_kind kind) {
    for (size_t i = 0; i < module->image_count; i++)
        if (module->images[i].kind == kind)
            return true;
    return false;
}

bool gpu_code_has(const struct gpu_code *code, enum image_kind kind) {
    for (size_t i = 0; i < code->modules->len; i++)
        if (module_has(code->modules->pdata[i], kind))
            return true;
    return false;
}

bool gpu_code_add(struct gpu_code *code, const struct image *images, size_t count, bool kernels) {
    size_t size = count * sizeof *images;
    g_autoptr(GBytes) key = g_bytes_new(images, size);
    struct module *module = g_hash_table_lookup(code->index, key);
    if (!module) {
        if (code->modules->len == MOST_KINDS_OF_MODULE)
            return false;
        module = g_malloc0(sizeof *module + size);
        module->image_count = count;
        memcpy(module->images, images, size);
        g_ptr_array_add(code->modules, module);
        g_hash_table_insert(code->index, g_steal_pointer(&key), module);
    }
    module->count++;
    module->with_kernels += kernels;
    return true;
}

/* Unpacks a small image into `plain`, and returns its size, or 0. */
static size_t unpack(const struct image_header *header, struct file_span payload,
                     char plain[static LARGEST_EMPTY_IMAGE]) {
    if (!(header->flags & (FLAG_LZ4 | FLAG_ZSTD))) {
        bool small = payload.size <= LARGEST_EMPTY_IMAGE;
        return small && span_read(payload, 0, plain, payload.size) ? payload.size : 0;
    }

    char packed[LARGEST_EMPTY_IMAGE];
    size_t size = header->compressed_size;
    if (header->plain_size > LARGEST_EMPTY_IMAGE || size > sizeof packed ||
        !span_read(payload, 0, packed, size))
        return 0;
    if (header->flags & FLAG_LZ4) {
        int unpacked = LZ4_decompress_safe(packed, plain, (int)size, LARGEST_EMPTY_IMAGE);
        return (size_t)MAX(unpacked, 0);
    }
    size_t unpacked = ZSTD_decompress(plain, LARGEST_EMPTY_IMAGE, packed, size);
    return ZSTD_isError(unpacked) ? 0 : unpacked;
}

static bool surely_has_no_kernels(const struct image_header *header, struct file_span payload) {
    if (header->key != 0)
        return false;
    char plain[LARGEST_EMPTY_IMAGE];
    size_t size = unpack(header, payload, plain);
    const char *mark = header->kind == STORED_PTX ? ".entry" : ".text.";
    return size > 0 && !memmem(plain, size, mark, strlen(mark));
}

/* The driver goes by the text's own version. fatbinary copies that into the header, so the two can
 * differ only where someone has edited a plain image. */
static uint16_t read_ptx_version(const struct image_header *header, struct file_span payload) {
    struct image text;
    if (!(header->flags & (FLAG_LZ4 | FLAG_ZSTD)) && ptx_read(payload, &text))
        return text.ptx_version;
    return (uint16_t)(header->code_major * 10 + header->code_minor);
}

/* CUDA 12's device linker marks its empty cubin as sm_90a in the fatbin only, and cuobjdump goes by
 * the cubin. */
static bool cubin_denies_suffix(const struct image_header *header, struct file_span payload) {
    char plain[LARGEST_EMPTY_IMAGE];
    Elf64_Ehdr cubin;
    if (unpack(header, payload, plain) < sizeof cubin)
        return false;
    memcpy(&cubin, plain, sizeof cubin);
    return memcmp(cubin.e_ident, ELFMAG, SELFMAG) == 0 &&
           cubin.e_ident[EI_ABIVERSION] < CUBIN_NEW_FORMAT && !cubin_header_has_suffix(&cubin);
}

/* Returns false for an image that is not code. */
static bool describe(const struct image_header *header, struct file_span payload,
                     struct image *image) {
    *image = (struct image){0};
    switch (header->kind) {
    case STORED_CUBIN:
        image->kind = IMAGE_MACHINE_CODE;
        if (header->code_minor >= CUBIN_NEW_FORMAT && header->architecture < 100)
            image->cuda_major = 13;
        break;
    case STORED_PTX:
        image->kind = IMAGE_PTX;
        image->ptx_version = read_ptx_version(header, payload);
        break;
    case STORED_LTO:
        image->kind = IMAGE_LTO;
        break;
    default:
        return false;
    }
    image->architecture = (uint16_t)header->architecture;
    image->zstd = header->flags & FLAG_ZSTD;
    if ((header->flags & FLAG_A) && !cubin_denies_suffix(header, payload))
        image->suffix = 'a';
    else if ((header->flags & FLAG_F) && image->kind != IMAGE_MACHINE_CODE)
        image->suffix = 'f';
    return true;
}

/* Machine code for sm_100 and later does not show its release, but PTX 9 beside it does. */
static void date_by_ptx(struct image *images, size_t count) {
    bool new_ptx = false;
    for (size_t i = 0; i < count; i++)
        new_ptx |= images[i].ptx_version >= 90;
    for (size_t i = 0; new_ptx && i < count; i++)
        if (images[i].kind == IMAGE_MACHINE_CODE && images[i].architecture >= 100)
            images[i].cuda_major = 13;
}

/* Adds the images of a group, without looking inside them. Returns false if it is damaged. */
static bool read_group(const struct image_header *header, struct file_span header_bytes,
                       struct image *images, size_t *count) {
    struct image_group group;
    if (!span_read(header_bytes, header->options_offset, &group, sizeof group) ||
        group.count > MOST_IMAGES_IN_MODULE - *count)
        return false;
    for (size_t i = 0; i < group.count; i++) {
        struct image_header member;
        if (!span_read(header_bytes, header->options_offset + sizeof group + i * sizeof member,
                       &member, sizeof member))
            return false;
        member.flags |= header->flags & (FLAG_LZ4 | FLAG_ZSTD);
        *count += describe(&member, span_part(header_bytes, 0, 0), &images[*count]);
    }
    return true;
}

static bool read_module(struct file_span bytes, bool relocatable, struct gpu_code *code) {
    struct image images[MOST_IMAGES_IN_MODULE];
    size_t count = 0;
    bool kernels = true;
    uint64_t offset = 0;
    for (size_t seen = 0; offset < bytes.size; seen++) {
        struct image_header header;
        if (MAX(seen, count) == MOST_IMAGES_IN_MODULE ||
            !span_read(bytes, offset, &header, sizeof header) ||
            header.header_size < sizeof header ||
            !span_holds(bytes, offset + header.header_size, header.size))
            return false;
        struct file_span payload = span_part(bytes, offset + header.header_size, header.size);
        if (describe(&header, payload, &images[count]) && count++ == 0)
            kernels = !surely_has_no_kernels(&header, payload);
        if (header.kind == STORED_GROUP &&
            !read_group(&header, span_part(bytes, offset, header.header_size), images, &count))
            return false;
        offset += header.header_size + header.size;
    }
    for (size_t i = 0; i < count; i++)
        images[i].relocatable = relocatable;
    date_by_ptx(images, count);
    return count == 0 || gpu_code_add(code, images, count, kernels);
}

bool fatbin_starts(struct file_span bytes) {
    uint32_t magic;
    return span_read(bytes, 0, &magic, sizeof magic) && magic == FATBIN_MAGIC;
}

bool fatbin_read(struct file_span bytes, bool relocatable, struct gpu_code *code) {
    struct span_cache cache;
    cache.start = cache.size = 0;
    bytes.cache = &cache;

    code->size += bytes.size;
    struct fatbin_header header;
    uint64_t offset = 0;
    size_t padding = 0;
    while (span_read(bytes, offset, &header, sizeof header)) {
        if (header.magic == 0 && padding < MOST_PADDING) {
            offset += FATBIN_ALIGNMENT;
            padding += FATBIN_ALIGNMENT;
            continue;
        }
        offset += header.header_size;
        if (header.size <= SMALL_MODULE)
            span_read_ahead(bytes, offset, header.size);
        if (header.magic != FATBIN_MAGIC || header.header_size < sizeof header ||
            !span_holds(bytes, offset, header.size) ||
            !read_module(span_part(bytes, offset, header.size), relocatable, code))
            return false;
        offset += (header.size + FATBIN_ALIGNMENT - 1) / FATBIN_ALIGNMENT * FATBIN_ALIGNMENT;
        padding = 0;
    }
    return offset >= bytes.size || !fatbin_starts(span_part(bytes, offset, bytes.size - offset));
}
