/* What a program or a library needs of CUDA, read without running it. */
#ifndef CURE_READ_BINARY_BINARY_H
#define CURE_READ_BINARY_BINARY_H

#include <stdbool.h>
#include <stdint.h>

#include <glib.h>

#include "read/binary/fatbin.h"

/* Messages complete the sentence "FILE ...". */
#define BINARY_ERROR (binary_error_quark())
enum binary_error { BINARY_ERROR_UNREADABLE, BINARY_ERROR_NOT_ELF, BINARY_ERROR_DAMAGED };
GQuark binary_error_quark(void);

enum binary_type {
    BINARY_PROGRAM,
    BINARY_LIBRARY,
    BINARY_OBJECT, /* an object file, an archive of them, a cubin, a fatbin or PTX */
};

enum runtime_linkage { RUNTIME_ABSENT, RUNTIME_STATIC, RUNTIME_SHARED };

/* CUDA versions are 1000 * major + 10 * minor, as in NVIDIA's headers. */
struct binary {
    char *path;
    char *real_folder; /* that holds it, with all links followed */
    char *shown_path;  /* without the ".." that search paths leave in `path` */
    enum binary_type type;
    uint16_t processor; /* ELF's e_machine */
    uint8_t word_size;  /* ELF's class */
    bool has_sections;  /* without them nothing below is known */

    char *soname;
    GPtrArray *needed; /* of sonames */
    char *rpath;
    char *runpath;

    struct gpu_code code;
    enum runtime_linkage runtime; /* of this file alone, not of the libraries that it needs */
    int runtime_version;          /* has a minor only where the soname does */
    int compiler_version;         /* for ptxas and NVRTC, else 0 */
};

/* Reads an ELF file, a static library, a fatbin or PTX. Otherwise returns NULL and sets `error`. */
struct binary *binary_read(const char *path, GError **error);
void binary_free(struct binary *self);
typedef struct binary binary;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(binary, binary_free)

/* Returns the soname, or else the file's name. */
const char *binary_name(const struct binary *self);

/* Tells whether the file is for this machine's processor. */
bool binary_is_native(const struct binary *self);

/* Tells whether the file lies in a Python environment's site-packages or dist-packages. */
bool binary_is_packaged(const struct binary *self);

/* Tells whether the file came with Triton. */
bool binary_is_tritons(const struct binary *self);

/* Tells whether the file has GPU code, or is or needs a part of CUDA. */
bool binary_concerns_cuda(const struct binary *self);

#endif
