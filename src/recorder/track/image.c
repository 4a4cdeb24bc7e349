#include "recorder/track/image.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "format/fatbin.h"
#include "recorder/track/lz4.h"

#define INFO_PREFIX ".nv.info." /* and the kernel's name */

/* What nvcc registers with the runtime, which passes it on. */
enum { WRAPPER_MAGIC = 0x466243b1 };
struct wrapper {
    uint32_t magic, version;
    const void *fatbin;
};

/* A kernel's section is a list of these. In one format, `size` bytes follow. */
struct info_attribute {
    uint8_t format, kind;
    uint16_t size;
};
enum { FORMAT_SIZED = 4, KIND_PARAMETER = 0x17, KIND_LARGE_PARAMETER = 0x45 };

struct parameter_attribute {
    uint32_t index;
    uint16_t position, offset;
    uint32_t size_and_flags;
};

struct bytes {
    const uint8_t *start;
    size_t size;
};

static bool holds(struct bytes bytes, uint64_t offset, uint64_t size) {
    return offset <= bytes.size && size <= bytes.size - offset;
}

static bool copy_out(void *out, size_t size, struct bytes bytes, uint64_t offset) {
    return holds(bytes, offset, size) && memcpy(out, bytes.start + offset, size);
}

/* Returns how many parameters there are before the first that is not described. */
static uint32_t read_parameters(struct bytes info, struct layout_parameter *parameters) {
    memset(parameters, 0, LAYOUT_MAX_PARAMETERS * sizeof *parameters);
    struct info_attribute attribute;
    for (size_t at = 0; copy_out(&attribute, sizeof attribute, info, at);) {
        at += sizeof attribute;
        if (attribute.format != FORMAT_SIZED)
            continue;
        struct parameter_attribute found;
        bool is_large = attribute.kind == KIND_LARGE_PARAMETER;
        if ((is_large || attribute.kind == KIND_PARAMETER) &&
            copy_out(&found, sizeof found, info, at) && found.position < LAYOUT_MAX_PARAMETERS)
            parameters[found.position] = (struct layout_parameter){
                found.offset, (uint16_t)(found.size_and_flags >> (is_large ? 0 : 18))};
        at += attribute.size;
    }
    uint32_t count = 0;
    while (count < LAYOUT_MAX_PARAMETERS && parameters[count].size > 0)
        count++;
    return count;
}

static void read_cubin(struct bytes cubin, image_visitor *visit, void *data) {
    Elf64_Ehdr header;
    Elf64_Shdr names, section;
    if (!copy_out(&header, sizeof header, cubin, 0) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
        !copy_out(&names, sizeof names, cubin, header.e_shoff + header.e_shstrndx * sizeof names) ||
        !holds(cubin, names.sh_offset, names.sh_size))
        return;
    struct layout_parameter *parameters = malloc(LAYOUT_MAX_PARAMETERS * sizeof *parameters);
    for (size_t i = 0; parameters && i < header.e_shnum; i++) {
        if (!copy_out(&section, sizeof section, cubin, header.e_shoff + i * sizeof section) ||
            section.sh_name >= names.sh_size)
            break;
        const char *name = (const char *)cubin.start + names.sh_offset + section.sh_name;
        if (!memchr(name, '\0', names.sh_size - section.sh_name) ||
            strncmp(name, INFO_PREFIX, strlen(INFO_PREFIX)) != 0 ||
            !holds(cubin, section.sh_offset, section.sh_size))
            continue;
        struct bytes info = {cubin.start + section.sh_offset, section.sh_size};
        visit(name + strlen(INFO_PREFIX), parameters, read_parameters(info, parameters), data);
    }
    free(parameters);
}

static void read_payload(const struct image_header *header, struct bytes payload,
                         image_visitor *visit, void *data) {
    if (!(header->flags & FLAG_LZ4)) {
        read_cubin(payload, visit, data);
        return;
    }
    uint8_t *plain = malloc(header->plain_size);
    if (plain && header->compressed_size <= payload.size &&
        lz4_unpack(payload.start, header->compressed_size, plain, header->plain_size))
        read_cubin((struct bytes){plain, header->plain_size}, visit, data);
    free(plain);
}

/* A kernel's parameters are laid out alike for every GPU, since the host code is the same. */
static void read_fatbin(const uint8_t *fatbin, image_visitor *visit, void *data) {
    struct fatbin_header whole;
    memcpy(&whole, fatbin, sizeof whole);
    struct bytes images = {fatbin + whole.header_size, whole.size};
    struct image_header header;
    for (uint64_t at = 0; copy_out(&header, sizeof header, images, at); at += header.size) {
        at += header.header_size;
        if (header.header_size < sizeof header || !holds(images, at, header.size))
            return;
        if (header.kind == STORED_CUBIN) {
            read_payload(&header, (struct bytes){images.start + at, header.size}, visit, data);
            return;
        }
    }
}

static bool starts_with(const void *image, uint32_t magic) {
    return memcmp(image, &magic, sizeof magic) == 0;
}

void image_read_kernels(const void *image, image_visitor *visit, void *data) {
    if (starts_with(image, WRAPPER_MAGIC))
        image = ((const struct wrapper *)image)->fatbin;
    if (starts_with(image, FATBIN_MAGIC))
        read_fatbin(image, visit, data);
    else if (memcmp(image, ELFMAG, SELFMAG) == 0)
        read_cubin((struct bytes){image, PTRDIFF_MAX}, visit, data);
}
