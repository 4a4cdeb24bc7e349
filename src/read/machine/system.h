/* What /proc, /sys, /dev and /etc tell of NVIDIA's GPUs and driver. A string is NULL where there is
 * nothing to tell. */
#ifndef CURE_READ_MACHINE_SYSTEM_H
#define CURE_READ_MACHINE_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include <glib.h>

#define CONTAINER_TOOLKIT_SETTINGS "/etc/nvidia-container-runtime/config.toml"

struct pci_gpu {
    char *address;
    char *driver; /* that holds it */
    bool off_bus; /* listed, but no longer answers */
};

struct kernel_module {
    bool loaded;
    char *version;
    bool uvm_absent;     /* false where the list of modules cannot be read */
    int uvm_major;       /* 0 if not known */
    bool keeps_memory;   /* over a suspend */
    bool trees_readable; /* whether the next two can be told */
    bool installed;      /* for the running kernel */
    char *other_kernel;  /* for which it is installed */
    char *blacklist;     /* the file that keeps it from loading */
};

struct node {
    char *path;
    int error; /* why it cannot be opened for reading and writing, or 0 */
    mode_t mode;
    gid_t group;
    int major; /* 0 unless it is a device */
};

struct fabric {
    bool has_switches;
    bool manager_installed;
    bool manager_running;
    char *manager_version; /* by the Debian package */
};

/* How a machine that has the NVIDIA Container Toolkit can cost its containers their GPUs. */
struct container_host {
    bool skips_cgroups;   /* `no-cgroups`, which suits only containers that run without root */
    bool systemd_forgets; /* the devices, which it knows only by links in /dev/char */
};

struct system {
    char *kernel;
    const char *container; /* "Docker", "Kubernetes"... */
    bool wsl;
    bool has_dxg;     /* WSL's way to the GPU */
    bool has_dxg_dma; /* libnvdxgdmal.so.1 */
    bool tegra;
    bool secure_boot;
    bool selinux;           /* enforcing */
    unsigned suspends;      /* since boot */
    bool has_modprobe;      /* nvidia-modprobe, setuid */
    char *stray_driver;     /* a libcuda.so.1 in a usual place that is not always searched */
    const char *mps_folder; /* through which clients reach MPS */
    bool has_mps_pipe;

    bool pci_readable;
    GPtrArray *gpus; /* of struct pci_gpu */
    struct kernel_module module;
    struct node control, uvm;
    GPtrArray *gpu_nodes; /* of struct node */
    struct fabric fabric;
    struct container_host host;

    bool shm_writable;
    uint64_t shm_size, shm_free;
};

void system_read(struct system *self, const char *root);
void system_clear(struct system *self);

/* Counts the GPUs on the PCI bus that NVIDIA's module holds. */
unsigned system_count_held(const struct system *self);

/* Returns why this kind of machine has no GPU core dumps, or NULL. */
const char *system_why_no_dumps(const char *root);

#endif
