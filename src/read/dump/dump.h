/* What a GPU core dump shows. */
#ifndef CURE_READ_DUMP_DUMP_H
#define CURE_READ_DUMP_DUMP_H

#include <stdbool.h>
#include <stdint.h>

#include <glib.h>

#include "read/dump/access.h"

/* A dump is read as far as this many places, and a call stack as far as this many frames. */
enum { DUMP_MOST_GROUPS = 256, DUMP_MOST_FRAMES = 64 };

enum { DUMP_WARP_SIZE = 32 };

enum dump_exception {
#define EXCEPTION(name, number, ...) DUMP_##name = (number),
#include "format/exceptions.def"
#undef EXCEPTION
};

/* Tells whether a warp runs no further instruction after that exception. */
static inline bool dump_stops_at_once(uint32_t exception) {
    return exception == DUMP_WARP_ASSERT || exception == DUMP_TRAP;
}

struct dump_frame {
    char *function; /* mangled; NULL if not known */
    char *file;     /* NULL without line tables */
    uint64_t file_size;
    int line;
    int function_line;     /* where a function that is not inlined starts, or 0 */
    char *text, *found_at; /* the line itself and its file, once dump_quote() has found them */
    bool called; /* made a real call to the frame before it, which was otherwise inlined */
};

/* One launch of a kernel. */
struct dump_grid {
    uint64_t id; /* counts the launches of its process, from 1 */
    uint64_t entry;
    uint32_t grid_size[3], block_size[3];
    bool launched_by_gpu, has_clusters;
    GBytes *parameters;
    /* A block's shared memory ends at this address of the shared space. 0 if not known. */
    uint32_t shared_size;
    /* Where shared and local memory start among generic addresses. 0 if not known. */
    uint64_t shared_window, local_window;
};

struct dump_warp {
    uint32_t block[3];
    uint32_t thread[3]; /* the first of those below */
    unsigned threads;   /* how many have the exception, or without one are running */
};

/* The warps of one grid that stopped at one instruction for one reason. */
struct warp_group {
    uint32_t device;
    char *device_name;
    uint32_t exception; /* 0 for warps that were just running */
    uint64_t pc;
    bool pc_is_exact; /* the GPU named the instruction, not just how far the warp had got */

    char *kernel;    /* mangled; NULL if not known */
    uint64_t offset; /* of the pc in the function that holds it, if there are frames */
    GArray *frames;  /* of struct dump_frame, innermost first */

    /* If the warps had ended before the dump was taken, `warps` is 0, and `grid` is only the
     * likeliest: the one grid of that kernel that still ran. Else it is certain, or NULL. */
    const struct dump_grid *grid;
    unsigned warps;
    struct dump_warp first; /* in order of block, then thread */

    struct dump_access access;
    bool stack_overflow;    /* the fault is proved to be the stack running out */
    bool at_barrier;        /* the warps wait at a barrier of their block, and `pc` is its own */
    int barrier;            /* then its number, or -1 if that is not known */
    char **parameter_names; /* of the kernel, in order and ended by NULL; NULL without -G */
};

typedef struct dump {
    /* Of struct warp_group: the faults, or if there are none the places of all running warps. */
    GPtrArray *groups;
    GPtrArray *grids;
} dump;

/* Reads a dump, whose bytes must be writable. The error says what else the file is, and is
 * G_FILE_ERROR_NXIO for an ELF file that is no core dump at all. */
dump *dump_read(GBytes *file, GError **error);
dump *dump_open(const char *path, GError **error);

/* Looks for the source lines: where they were compiled, here, and in `folder`. Call it once. */
void dump_quote(dump *self, const char *folder);

/* Tells whether the groups are faults. */
bool dump_has_fault(const dump *self);

void dump_free(dump *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dump, dump_free)

#endif
