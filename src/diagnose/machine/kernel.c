/* The kernel's links of the chain: the modules and the device nodes. */
#include "diagnose/machine/machine.h"

#include <errno.h>
#include <grp.h>
#include <string.h>

static const struct pci_gpu *find_held(const struct system *system) {
    for (size_t i = 0; i < system->gpus->len; i++)
        if (((const struct pci_gpu *)system->gpus->pdata[i])->driver)
            return system->gpus->pdata[i];
    return NULL;
}

static bool blame_other_driver(report *findings, const struct machine *machine) {
    const struct system *system = &machine->system;
    const struct pci_gpu *gpu = find_held(system);
    if (!gpu || system_count_held(system) > 0)
        return false;

    bool set_aside = strstr(gpu->driver, "vfio") || strcmp(gpu->driver, "pci-stub") == 0;
    struct check check =
        machine_error(findings, machine, set_aside ? "vfio" : "nouveau",
                      "the GPU is held by %s, and CUDA needs NVIDIA's kernel module", gpu->driver);
    check_saw(check, "/sys/bus/pci/devices/%s/driver is %s", gpu->address, gpu->driver);
    if (set_aside) {
        check_fix(check,
                  "it is set aside for a virtual machine: use it there, or take it out of "
                  "%s's `ids` option and reboot",
                  gpu->driver);
        return true;
    }
    if (system->module.trees_readable && !system->module.installed)
        check_fix(check, "install NVIDIA's driver");
    check_fix(check,
              "put `blacklist %s` in a .conf file in /etc/modprobe.d, rebuild the "
              "initramfs (`update-initramfs -u` or `dracut -f`), and reboot",
              gpu->driver);
    return true;
}

static struct check report_not_installed(report *findings, const struct machine *machine) {
    const struct system *system = &machine->system;
    if (!system->module.other_kernel) {
        struct check check = machine_error(findings, machine, "module-not-installed",
                                           "NVIDIA's kernel module is not installed");
        check_saw(check, "/lib/modules/%s has no nvidia.ko", system->kernel);
        check_fix(check, "install the driver from your distribution or NVIDIA's repository, and "
                         "reboot");
        return check;
    }
    struct check check =
        machine_error(findings, machine, "module-not-built",
                      "NVIDIA's kernel module is not built for the running kernel");
    check_saw(check, "the kernel is %s, and there is a module for %s", system->kernel,
              system->module.other_kernel);
    check_fix(check,
              "install the headers of %s, then run `sudo dkms autoinstall` and "
              "`sudo modprobe nvidia`",
              system->kernel);
    check_fix(check, "or boot %s again", system->module.other_kernel);
    return check;
}

static struct check report_secure_boot(report *findings, const struct machine *machine) {
    const char *refusal = machine->log.complaints[COMPLAINT_UNSIGNED];
    struct check check = machine_error(findings, machine, "secure-boot",
                                       "NVIDIA's kernel module is not loaded, %s Secure Boot",
                                       refusal ? "because of" : "perhaps because of");
    check_saw(check, "Secure Boot is on, so a module loads only if it is signed by a known key");
    if (refusal)
        check_saw(check, "kernel log: %s", refusal);
    else
        check_fix(check, "run `sudo modprobe nvidia`: \"Key was rejected by service\" confirms it");
    check_fix(check, "enrol the module's key (`sudo mokutil --import /var/lib/dkms/mok.pub`) and "
                     "reboot, install your distribution's signed module, or turn Secure Boot off");
    return check;
}

static struct check report_not_loaded(report *findings, const struct machine *machine) {
    const struct system *system = &machine->system;
    const char *unsupported = machine->log.complaints[COMPLAINT_UNSUPPORTED_GPU];
    if (system->module.trees_readable && !system->module.installed)
        return report_not_installed(findings, machine);
    if (system->secure_boot && !system->module.blacklist && !unsupported)
        return report_secure_boot(findings, machine);

    struct check check = machine_error(findings, machine, "module-not-loaded",
                                       "NVIDIA's kernel module is not loaded");
    if (unsupported) {
        check_saw(check, "kernel log: %s", unsupported);
        check_fix(check, "install a branch of the driver that supports this GPU");
    } else if (system->module.blacklist) {
        check_saw(check, "%s blocks it", system->module.blacklist);
        check_fix(check, "remove that rule (`sudo prime-select on-demand` on Ubuntu), and reboot");
    } else {
        if (!system->module.trees_readable)
            check_saw(check, "whether it is installed is unchecked: /lib/modules cannot be read");
        check_fix(check, "run `sudo modprobe nvidia`%s, and if that fails read `sudo dmesg`",
                  system->container ? " on the host" : "");
    }
    return check;
}

/* A sandbox may hide /proc/driver, but then the GPU's own entry or node still shows the module. */
bool machine_blame_module(report *findings, const struct machine *machine) {
    const struct system *system = &machine->system;
    if (system->gpus->len == 0 || system->wsl || system->tegra)
        return false;
    if (blame_other_driver(findings, machine))
        return true;
    if (system->module.loaded || system_count_held(system) > 0)
        return false;
    if (machine->log.complaints[COMPLAINT_OFF_BUS] && machine_blame_hardware(findings, machine))
        return true;

    struct check check = report_not_loaded(findings, machine);
    check_saw(check, "there is a GPU at %s, and no /proc/driver/nvidia/version",
              ((const struct pci_gpu *)system->gpus->pdata[0])->address);
    return true;
}

static const struct node *first_closed_node(const struct system *system) {
    if (system->control.error)
        return &system->control;
    for (size_t i = 0; i < system->gpu_nodes->len; i++)
        if (!((const struct node *)system->gpu_nodes->pdata[i])->error)
            return NULL;
    return system->gpu_nodes->len > 0 ? system->gpu_nodes->pdata[0] : NULL;
}

static void report_no_permission(report *findings, const struct machine *machine,
                                 const struct node *node) {
    const struct system *system = &machine->system;
    const struct group *entry = getgrgid(node->group);
    const char *group = entry ? entry->gr_name : report_string(findings, "%u", node->group);
    struct check check =
        machine_error(findings, machine, "no-permission", "this user may not open %s", node->path);
    check_saw(check, "it has mode %03o and group %s", node->mode, group);
    if ((node->mode & 0006) == 0006 && system->selinux) {
        check_saw(check, "SELinux is enforcing");
        check_fix(check, "allow it: `sudo setsebool -P container_use_devices on`, or start the "
                         "container with --security-opt=label=disable");
    } else if ((node->mode & 0060) == 0060) {
        check_fix(check, "join the group (`sudo usermod -aG %s $USER`), and log in again", group);
    } else {
        check_fix(check, "set the module option NVreg_DeviceFileMode=0666, and reboot");
    }
    if (system->container)
        check_fix(check,
                  "keep the group in the container: --group-add %u, or with Podman "
                  "--group-add keep-groups",
                  node->group);
}

static void report_withheld(report *findings, const struct machine *machine,
                            const struct node *node) {
    bool container = machine->system.container;
    struct check check =
        machine_error(findings, machine, container ? "container-lost-gpu" : "gpu-withheld", "%s",
                      container ? "this container has lost its GPU"
                                : "this process's control group is denied the GPU");
    check_saw(check, "%s exists, but opening it is not permitted (EPERM)", node->path);
    if (!container) {
        check_fix(check,
                  "ask the scheduler for a GPU (Slurm: --gpus=1), or allow the device in the "
                  "service (systemd: DeviceAllow=)");
        return;
    }
    check_fix(check,
              "restart the container; the usual cause is `systemctl daemon-reload` on the host");
    check_fix(check, "for good, use CDI (--device nvidia.com/gpu=all), or on the host run "
                     "`sudo nvidia-ctk system create-dev-char-symlinks --create-all`");
    check_fix(check, "if it never had the GPU, set `no-cgroups = false` in the host's %s",
              CONTAINER_TOOLKIT_SETTINGS);
}

void machine_report_bare_container(report *findings, const struct machine *machine,
                                   const char *absent) {
    const char *container = machine->system.container;
    struct check check = machine_error(findings, machine, "container-without-gpu",
                                       "this container was started without a GPU");
    check_saw(check, "this %s container has no %s", container, absent);
    const char *wanted = g_environ_getenv(machine->environment, "NVIDIA_VISIBLE_DEVICES");
    if (wanted && g_strv_contains((const char *[]){"", "void", "none", NULL}, wanted))
        check_saw(check, "NVIDIA_VISIBLE_DEVICES is \"%s\"", wanted);

    if (strcmp(container, "Kubernetes") == 0)
        check_fix(check, "give it the limit `nvidia.com/gpu: 1`, and if it has that, "
                         "`runtimeClassName: nvidia`");
    else if (strcmp(container, "Apptainer") == 0)
        check_fix(check, "start it with --nv");
    else
        check_fix(check, "start it with %s, which needs the NVIDIA Container Toolkit on the host",
                  strcmp(container, "Podman") == 0 ? "--device nvidia.com/gpu=all" : "--gpus all");
}

static const char *absent_node(const struct system *system) {
    if (system->control.error == ENOENT)
        return system->control.path;
    return system->gpu_nodes->len == 0 ? "/dev/nvidia0" : NULL;
}

static bool uses_nodes(const struct system *system) {
    return !system->wsl && !system->tegra && (system->gpus->len > 0 || system->module.loaded);
}

bool machine_blame_node_access(report *findings, const struct machine *machine) {
    const struct system *system = &machine->system;
    if (!uses_nodes(system))
        return false;
    const struct node *node = first_closed_node(system);
    if (system->container && absent_node(system))
        machine_report_bare_container(findings, machine, absent_node(system));
    else if (node && node->error == EPERM)
        report_withheld(findings, machine, node);
    else if (node && node->error == EACCES)
        report_no_permission(findings, machine, node);
    else
        return false;
    return true;
}

static void fix_by_modprobe(struct check check, const struct system *system, const char *options) {
    if (system->container) {
        check_fix(check,
                  "run `sudo nvidia-modprobe %s` on the host at boot, before any container "
                  "starts, and restart this one",
                  options);
        return;
    }
    if (!system->has_modprobe)
        check_saw(check, "/usr/bin/nvidia-modprobe, which does this for users, is absent or not "
                         "setuid");
    check_fix(check, "run `sudo nvidia-modprobe %s`, and have it run at boot", options);
}

bool machine_blame_absent_nodes(report *findings, const struct machine *machine) {
    const struct system *system = &machine->system;
    if (!uses_nodes(system) || !absent_node(system))
        return false;
    struct check check =
        machine_error(findings, machine, "no-device-nodes",
                      "the kernel module is loaded, but there is no %s", absent_node(system));
    fix_by_modprobe(check, system, "-c=0");
    return true;
}

bool machine_blame_uvm(report *findings, const struct machine *machine) {
    const struct system *system = &machine->system;
    const struct node *node = &system->uvm;
    int major = system->module.uvm_major;
    bool stale = node->major && major && node->major != major;
    /* A driver that finds no GPU stops before it would load the module. */
    if (!uses_nodes(system) || machine->cuda.status == CUDA_ERROR_NO_DEVICE ||
        (!system->module.uvm_absent && !node->error && !stale))
        return false;

    if (node->error == EACCES) {
        report_no_permission(findings, machine, node);
    } else if (node->error == EPERM) {
        report_withheld(findings, machine, node);
    } else {
        struct check check = machine_error(
            findings, machine, "no-uvm", "%s, which CUDA needs and nvidia-smi does not",
            system->module.uvm_absent ? "the kernel has not loaded nvidia_uvm"
            : stale                   ? "/dev/nvidia-uvm does not lead to nvidia_uvm"
                                      : "there is no /dev/nvidia-uvm");
        if (stale)
            check_saw(check, "the node has major number %d, and the module %d", node->major, major);
        fix_by_modprobe(check, system, "-u -c=0");
    }
    return true;
}
