/* The GPU code in fatbins.
 *
 * nvcc makes one fatbin, here called a module, of each source file. It holds the same kernels
 * several times over, as one image for each target, and the driver picks one image a module. */
#ifndef CURE_READ_BINARY_FATBIN_H
#define CURE_READ_BINARY_FATBIN_H

#include <stdbool.h>
#include <stdint.h>

#include <glib.h>

#include "read/binary/span.h"

/* What is past these limits is refused. */
enum { MOST_IMAGES_IN_MODULE = 256, MOST_KINDS_OF_MODULE = 4096 };

enum image_kind { IMAGE_MACHINE_CODE, IMAGE_PTX, IMAGE_LTO };

/* Has no padding, so that images can be compared as bytes. */
struct image {
    uint16_t architecture; /* 90 for sm_90 */
    uint16_t ptx_version;  /* 84 for PTX 8.4 */
    uint16_t cuda_major;   /* machine code is of this major release or a later one */
    uint8_t kind;          /* an enum image_kind */
    char suffix;           /* 'a', 'f' or 0. Machine code has no 'f': it serves its family anyway */
    bool zstd;
    bool relocatable; /* from -rdc, before the device link */
};

/* Stands for all the modules that have the same images. */
struct module {
    size_t count;
    size_t with_kernels; /* how many of them; nvcc also makes modules of files that have none */
    size_t image_count;
    struct image images[];
};

struct gpu_code {
    GPtrArray *modules; /* of struct module */
    GHashTable *index;
    uint64_t size; /* in bytes, as stored */
};

void gpu_code_init(struct gpu_code *code);
void gpu_code_clear(struct gpu_code *code);

/* Tells whether any module has an image of that kind. */
bool gpu_code_has(const struct gpu_code *code, enum image_kind kind);
bool module_has(const struct module *module, enum image_kind kind);

/* Counts one more module. Returns false if there are too many kinds. */
bool gpu_code_add(struct gpu_code *code, const struct image *images, size_t count, bool kernels);

/* Tells whether the bytes begin with a fatbin. */
bool fatbin_starts(struct file_span bytes);

/* Adds the fatbins that fill `bytes`. Returns false if they are damaged or past the limits. */
bool fatbin_read(struct file_span bytes, bool relocatable, struct gpu_code *code);

#endif
