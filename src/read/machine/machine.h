/* Everything that can be seen of CUDA on this machine, without root and without changing it. */
#ifndef CURE_READ_MACHINE_MACHINE_H
#define CURE_READ_MACHINE_MACHINE_H

#include <stdbool.h>

#include "read/machine/cuda_probe.h"
#include "read/machine/kernel_log.h"
#include "read/machine/nvml_probe.h"
#include "read/machine/system.h"

/* Starting many GPUs from cold is slow. */
#define MACHINE_USUAL_TIMEOUT 20

struct machine_request {
    const char *root; /* where /proc, /sys and /dev are: "/" */
    bool trial;       /* make a context and run a kernel on each GPU */
    int timeout;      /* seconds for each call to the driver */
};

/* The libcuda.so.1 that a process gets. */
struct driver_library {
    char *path;    /* with links followed; NULL if none could be loaded */
    char *version; /* by the file's name, or NULL */
    bool stub;
    bool compat;            /* from the forward-compatibility package */
    char *unversioned_stub; /* the path of libcuda.so, if that is a stub */
};

struct machine {
    char **environment; /* borrowed; read it with g_environ_getenv() */
    int timeout;
    struct system system;
    struct kernel_log log;
    struct nvml_probe nvml;
    struct cuda_probe cuda;
    struct driver_library library;
};

/* Starts two child processes in turn. */
struct machine *machine_read(struct machine_request request);
void machine_free(struct machine *self);
typedef struct machine machine_facts;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(machine_facts, machine_free)

#endif
