/* The programs and libraries under a folder. */
#ifndef CURE_READ_BINARY_FOLDER_H
#define CURE_READ_BINARY_FOLDER_H

#include <glib.h>

#include "read/binary/search.h"

typedef struct folder {
    GPtrArray *binaries;   /* of the search's struct binary, each once */
    GPtrArray *damaged;    /* of sentences: the path, and what is wrong */
    GPtrArray *unreadable; /* of paths */
    GPtrArray *opaque;     /* of the paths of wheels, and of ELF files without a section table */
    GPtrArray *windows;    /* of the paths of programs and libraries for Windows */
    GPtrArray *unlinked;   /* of the paths of archives, objects, fatbins, cubins and PTX */
    GHashTable *seen;
} folder;

/* Reads the programs and shared libraries, and offers the libraries to the search. If none has GPU
 * code, reads the unlinked files too. Follows links to files, but not to folders. Leaves out
 * folders of link-time stubs. */
folder *folder_read(library_search *search, const char *path);
void folder_free(folder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(folder, folder_free)

bool folder_has_gpu_code(const folder *self);

/* If the file belongs to a Python package, offers the search the libraries that other packages of
 * its environment load first: NVIDIA's and PyTorch's. */
void folder_offer_packages(library_search *search, const char *path);

#endif
