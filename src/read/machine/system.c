#include "read/machine/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "read/machine/tree.h"

enum { PCI_VENDOR_NVIDIA = 0x10de, PCI_BASE_CLASS_DISPLAY = 0x03, PCI_CLASS_OTHER_BRIDGE = 0x0680 };

/* Takes the text, which may be NULL. */
static unsigned to_number(char *text) {
    unsigned number = text ? (unsigned)strtoul(text, NULL, 0) : 0;
    g_free(text);
    return number;
}

/* Takes the text. */
static bool is_there(char *text) {
    bool there = text != NULL;
    g_free(text);
    return there;
}

static char *first_match(const char *root, const char *pattern) {
    g_auto(GStrv) paths = tree_glob(root, pattern);
    return g_strdup(paths[0]);
}

/* Reads no more than it is asked to: all of a device's configuration is slow to read. */
static bool read_start(const char *root, const char *path, uint8_t *bytes, size_t size) {
    g_autofree char *whole = g_build_filename(root, path, NULL);
    int fd = open(whole, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool complete = read(fd, bytes, size) == (ssize_t)size;
    close(fd);
    return complete;
}

static struct pci_gpu *read_gpu(const char *root, const char *device) {
    struct pci_gpu *gpu = g_new0(struct pci_gpu, 1);
    gpu->address = g_path_get_basename(device);

    g_autofree char *link = g_build_filename(root, device, "driver", NULL);
    g_autofree char *driver = g_file_read_link(link, NULL);
    gpu->driver = driver ? g_path_get_basename(driver) : NULL;

    /* A device that is gone reads as all ones. A virtual function's vendor does too, so look at
     * the revision and class, which follow it. */
    g_autofree char *config = g_build_filename(device, "config", NULL);
    uint8_t start[12];
    gpu->off_bus = read_start(root, config, start, sizeof start) &&
                   memcmp(start + 8, "\xff\xff\xff\xff", 4) == 0;
    return gpu;
}

static void free_gpu(void *data) {
    struct pci_gpu *gpu = data;
    g_free(gpu->address);
    g_free(gpu->driver);
    g_free(gpu);
}

static void read_pci(struct system *self, const char *root) {
    self->gpus = g_ptr_array_new_with_free_func(free_gpu);
    g_auto(GStrv) devices = tree_glob(root, "/sys/bus/pci/devices/*");
    self->pci_readable = tree_has(root, "/sys/bus/pci/devices");
    for (char **device = devices; *device; device++) {
        if (to_number(tree_read(root, "%s/vendor", *device)) != PCI_VENDOR_NVIDIA)
            continue;
        unsigned class = to_number(tree_read(root, "%s/class", *device));
        if (class >> 16 == PCI_BASE_CLASS_DISPLAY)
            g_ptr_array_add(self->gpus, read_gpu(root, *device));
        self->fabric.has_switches |= class >> 8 == PCI_CLASS_OTHER_BRIDGE;
    }
}

/* Debian calls the module nvidia-current. */
static void read_installed_modules(struct kernel_module *module, const char *root,
                                   const char *kernel) {
    static const char listed[] = "^\\S*/(nvidia(-current|-open|-current-open)?)\\.ko[.a-z]*:";
    g_autofree char *list = g_strdup_printf("/lib/modules/%s/modules.dep", kernel ? kernel : "");
    module->trees_readable = tree_has(root, list);
    module->installed = tree_matches(root, list, listed);
    module->blacklist = tree_grep(root, "{/etc,/lib,/run}/modprobe.d/*.conf",
                                  "^[ \\t]*(blacklist|alias|install)[ \\t]+nvidia([ \\t]*$|"
                                  "[ \\t]+(off|/bin/false|/bin/true))");

    g_autofree char *other = tree_grep(root, "/lib/modules/*/modules.dep", listed);
    if (other && !module->installed) {
        g_autofree char *folder = g_path_get_dirname(other);
        module->other_kernel = g_path_get_basename(folder);
    }
}

static void read_module(struct kernel_module *module, const char *root, const char *kernel) {
    module->version = tree_search(root, "/proc/driver/nvidia/version",
                                  "^NVRM version:.*?\\s(\\d{3,}\\.\\d+(\\.\\d+)?)\\b");
    if (!module->version)
        module->version = tree_read(root, "/sys/module/nvidia/version");
    module->loaded = module->version || tree_has(root, "/proc/driver/nvidia/version");
    if (!module->loaded) {
        read_installed_modules(module, root, kernel);
        return;
    }

    module->uvm_absent = tree_matches(root, "/proc/modules", "^(nvidia) ") &&
                         !tree_matches(root, "/proc/modules", "^(nvidia_uvm) ");
    module->uvm_major = (int)to_number(tree_search(root, "/proc/devices", "^ *(\\d+) nvidia-uvm$"));
    module->keeps_memory = to_number(
        tree_search(root, "/proc/driver/nvidia/params", "^PreserveVideoMemoryAllocations: (\\d+)"));
}

/* Asks rather than opens, since opening a GPU starts it. The answer covers control groups too. */
static struct node read_node(const char *root, const char *path) {
    struct node node = {.path = g_strdup(path)};
    g_autofree char *whole = g_build_filename(root, path, NULL);
    struct stat status = {0};
    if (stat(whole, &status) != 0 || access(whole, R_OK | W_OK) != 0)
        node.error = errno;
    node.mode = status.st_mode & ACCESSPERMS;
    node.group = status.st_gid;
    node.major = (int)major(status.st_rdev);
    return node;
}

static void free_node(void *data) {
    g_free(((struct node *)data)->path);
    g_free(data);
}

static void read_nodes(struct system *self, const char *root) {
    self->control = read_node(root, "/dev/nvidiactl");
    self->uvm = read_node(root, "/dev/nvidia-uvm");
    self->gpu_nodes = g_ptr_array_new_with_free_func(free_node);
    g_auto(GStrv) paths = tree_glob(root, "/dev/nvidia[0-9]*");
    for (char **path = paths; *path; path++) {
        struct node *node = g_new(struct node, 1);
        *node = read_node(root, *path);
        g_ptr_array_add(self->gpu_nodes, node);
    }

    g_autofree char *helper = g_build_filename(root, "/usr/bin/nvidia-modprobe", NULL);
    struct stat status;
    self->has_modprobe = stat(helper, &status) == 0 && (status.st_mode & S_ISUID);
}

static const char *find_container(const char *root) {
    if (g_getenv("KUBERNETES_SERVICE_HOST"))
        return "Kubernetes";
    if (tree_has(root, "/.singularity.d"))
        return "Apptainer";
    if (tree_has(root, "/run/.containerenv"))
        return "Podman";
    if (tree_has(root, "/.dockerenv"))
        return "Docker";
    if (tree_has(root, "/run/systemd/container") && !tree_has(root, "/run/WSL"))
        return "system";
    /* containerd and others leave no mark but an image's layers as the root. */
    return tree_matches(root, "/proc/self/mounts", "^(overlay) / .*snapshots/") ? "OCI" : NULL;
}

static bool is_tegra(const char *root) {
    return is_there(first_match(root, "{/etc/nv_tegra_release,/sys/module/nvgpu}"));
}

/* A virtual GPU is named after its profile, as in "NVIDIA A10-24Q". */
static bool has_virtual_gpu(const char *root) {
    return is_there(tree_grep(root, "/proc/driver/nvidia/gpus/*/information",
                              "^Model:\\s*(.*-\\d+[ABCQ])\\s*$"));
}

const char *system_why_no_dumps(const char *root) {
    return tree_has(root, "/dev/dxg") ? "the driver does not write them under WSL"
           : is_tegra(root)           ? "the driver does not write them on Jetson"
           : has_virtual_gpu(root)    ? "the driver does not write them for a vGPU"
                                      : NULL;
}

static void read_platform(struct system *self, const char *root) {
    self->kernel = tree_read(root, "/proc/sys/kernel/osrelease");
    self->container = find_container(root);
    self->has_dxg = tree_has(root, "/dev/dxg");
    self->wsl =
        self->has_dxg || tree_matches(root, "/proc/version", "^Linux version \\S*([Mm]icrosoft)");
    self->has_dxg_dma = is_there(first_match(root, "/usr/lib/wsl/drivers/*/libnvdxgdmal.so.1"));
    self->tegra = is_tegra(root);
    self->selinux = to_number(tree_read(root, "/sys/fs/selinux/enforce"));
    self->suspends = to_number(tree_read(root, "/sys/power/suspend_stats/success"));
    self->stray_driver = first_match(root, "{/usr/lib/wsl/lib,/usr/local/nvidia/lib64,"
                                           "/run/opengl-driver/lib}/libcuda.so.1");

    /* An EFI variable begins with four bytes of attributes. */
    g_autofree char *variable = first_match(root, "/sys/firmware/efi/efivars/SecureBoot-*");
    uint8_t bytes[5];
    self->secure_boot = variable && read_start(root, variable, bytes, sizeof bytes) && bytes[4];
}

static void read_fabric(struct fabric *fabric, const char *root) {
    fabric->has_switches |= is_there(first_match(root, "/dev/nvidia-nvswitch[0-9]*"));
    fabric->manager_installed = tree_has(root, "/usr/bin/nv-fabricmanager");
    if (!fabric->manager_installed)
        return;
    fabric->manager_running = is_there(tree_grep(root, "/proc/[0-9]*/comm", "^(nv-fabricmanage)"));
    fabric->manager_version =
        tree_search(root, "/var/lib/dpkg/status",
                    "^Package: nvidia-fabricmanager(?:-\\d+)?\\n"
                    "Status: \\w+ ok installed\\n(?:.+\\n)*?Version: ([\\d.]+)");
}

static void read_container_host(struct container_host *host, const char *root) {
    if (!tree_has(root, CONTAINER_TOOLKIT_SETTINGS))
        return;
    host->skips_cgroups =
        tree_matches(root, CONTAINER_TOOLKIT_SETTINGS, "^\\s*no-cgroups\\s*=\\s*(true)");
    /* Docker leaves version 2 of control groups to systemd, unless it is told otherwise. */
    host->systemd_forgets =
        tree_has(root, "/run/systemd/system") &&
        tree_has(root, "/sys/fs/cgroup/cgroup.controllers") &&
        !tree_has(root, "/dev/char/195:255") &&
        !tree_matches(root, "/etc/docker/daemon.json", "cgroupdriver=(cgroupfs)");
}

static void read_shared_memory(struct system *self, const char *root) {
    g_autofree char *path = g_build_filename(root, "/dev/shm", NULL);
    struct statvfs status;
    self->shm_writable = access(path, W_OK) == 0;
    if (statvfs(path, &status) == 0) {
        self->shm_size = (uint64_t)status.f_blocks * status.f_frsize;
        self->shm_free = (uint64_t)status.f_bavail * status.f_frsize;
    }
}

void system_read(struct system *self, const char *root) {
    const char *mps_folder = g_getenv("CUDA_MPS_PIPE_DIRECTORY");
    *self = (struct system){.mps_folder = mps_folder ? mps_folder : "/tmp/nvidia-mps"};
    read_platform(self, root);
    read_pci(self, root);
    read_module(&self->module, root, self->kernel);
    read_nodes(self, root);
    read_fabric(&self->fabric, root);
    read_shared_memory(self, root);
    if (!self->container && !self->wsl)
        read_container_host(&self->host, root);

    g_autofree char *pipe = g_build_filename(self->mps_folder, "control", NULL);
    self->has_mps_pipe = tree_has(root, pipe);
}

void system_clear(struct system *self) {
    g_ptr_array_unref(self->gpu_nodes);
    g_ptr_array_unref(self->gpus);
    g_free(self->fabric.manager_version);
    g_free(self->uvm.path);
    g_free(self->control.path);
    g_free(self->module.blacklist);
    g_free(self->module.other_kernel);
    g_free(self->module.version);
    g_free(self->stray_driver);
    g_free(self->kernel);
}

unsigned system_count_held(const struct system *self) {
    unsigned count = 0;
    for (size_t i = 0; i < self->gpus->len; i++)
        count += g_strcmp0(((const struct pci_gpu *)self->gpus->pdata[i])->driver, "nvidia") == 0;
    return count;
}
