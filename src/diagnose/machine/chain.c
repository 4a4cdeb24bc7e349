/* Why the driver does not start: the first broken link, from the PCI bus up to cuInit. */
#include "diagnose/machine/machine.h"

#include <errno.h>
#include <string.h>

/* These come only from a driver that has found its kernel module. */
static bool driver_saw_hardware(const struct cuda_probe *cuda) {
    return cuda->outcome.end != CHILD_FINISHED || cuda->status == CUDA_ERROR_SYSTEM_NOT_READY ||
           cuda->status == CUDA_ERROR_SYSTEM_DRIVER_MISMATCH ||
           cuda->status == CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE;
}

static bool shows_hardware(const struct system *system) {
    return system->gpus->len > 0 || system->module.loaded || system->control.error != ENOENT ||
           system->tegra || system->wsl;
}

static bool blame_no_gpu(report *findings, const struct machine *machine) {
    const struct system *system = &machine->system;
    if (shows_hardware(system) || driver_saw_hardware(&machine->cuda) || machine->nvml.count > 0)
        return false;

    bool sure = system->pci_readable;
    struct check check =
        check_machine(findings, SEVERITY_ERROR, "no-gpu", "%s",
                      sure ? "this machine has no NVIDIA GPU"
                           : "no NVIDIA GPU is visible here, and the PCI bus cannot be read");
    check.finding->brief = true;
    check_saw(check, "%s",
              sure ? "no display device in /sys/bus/pci/devices is NVIDIA's"
                   : "there is no /sys/bus/pci/devices, and no /dev/nvidiactl");
    check_fix(check, "to check a program for another machine, give --gpu and --driver");
    return true;
}

bool machine_blame_child(report *findings, const struct machine *machine) {
    const struct child_outcome *outcome = &machine->cuda.outcome;
    if (outcome->end == CHILD_FINISHED)
        return false;
    if (outcome->end == CHILD_NOT_STARTED) {
        check_machine(findings, SEVERITY_ERROR, "unchecked",
                      "unchecked: the driver, since no process could be started to call it");
        return true;
    }

    bool hung = outcome->end == CHILD_HUNG;
    struct check check =
        check_machine(findings, SEVERITY_ERROR, hung ? "driver-hangs" : "driver-crashes",
                      "the driver %s in %s", hung ? "hangs" : "crashes", outcome->step);
    if (hung)
        check_saw(check, "it gave no answer in %d s", machine->timeout);
    else if (outcome->signal)
        check_saw(check, "the process that called it died: %s", g_strsignal(outcome->signal));
    if (machine->library.path)
        check_saw(check, "its library is %s", machine->library.path);
    machine_tell_log(check, &machine->log);
    check_fix(check, "%s",
              hung ? "stop the programs that use the GPU and run `sudo nvidia-smi -r`, "
                     "or reboot"
                   : "reinstall the driver");
    if (hung)
        check_fix(check, "if the machine is only slow to start its GPUs, give a longer --timeout");
    return true;
}

bool machine_blame_mps(report *findings, const struct machine *machine, CUresult status) {
    if (!g_str_has_prefix(cure_status_name(CURE_DRIVER, status), "CUDA_ERROR_MPS_"))
        return false;
    struct check check = check_machine(findings, SEVERITY_ERROR, "mps",
                                       "the Multi-Process Service does not take this client (%s)",
                                       check_status(findings, CURE_DRIVER, status));
    check_saw(check, "%s %s", machine->system.mps_folder,
              machine->system.has_mps_pipe
                  ? "has its control pipe, so every program goes through it"
                  : "has no control pipe");
    check_fix(check, "restart it, as the same user: `echo quit | nvidia-cuda-mps-control`, then "
                     "`nvidia-cuda-mps-control -d`");
    check_fix(check, "%s",
              machine->system.container
                  ? "give the container that folder, and --ipc=host"
                  : "to do without it, set CUDA_MPS_PIPE_DIRECTORY to an empty folder");
    return true;
}

static bool blame_mps(report *findings, const struct machine *machine) {
    return machine_blame_mps(findings, machine, machine->cuda.status);
}

static void tell_fabric_manager(struct check check, const struct system *system) {
    const struct fabric *fabric = &system->fabric;
    const char *driver = system->module.version;
    if (system->container)
        check_saw(check, "the fabric manager runs on the host, where it is unchecked");
    else if (!fabric->manager_installed)
        check_saw(check, "/usr/bin/nv-fabricmanager is not installed");
    else if (fabric->manager_version && driver && strcmp(fabric->manager_version, driver) != 0)
        check_saw(check, "the fabric manager is version %s, and the driver %s",
                  fabric->manager_version, driver);
    else
        check_saw(check, "nv-fabricmanager is %srunning", fabric->manager_running ? "" : "not ");
}

static bool blame_fabric(report *findings, const struct machine *machine) {
    if (machine->cuda.status != CUDA_ERROR_SYSTEM_NOT_READY)
        return false;
    const struct system *system = &machine->system;
    struct check check = machine_error(findings, machine, "fabric-manager",
                                       "the GPUs are waiting for the fabric manager");
    if (system->fabric.has_switches)
        check_saw(check, "this machine has NVSwitches, which it sets up");
    if (machine->nvml.count > 0 && machine->nvml.gpus[0].fabric_pending)
        check_saw(check, "NVML says that GPU 0 has not joined the fabric");
    tell_fabric_manager(check, system);
    check_fix(check,
              "install nvidia-fabricmanager in exactly the driver's version%s%s, and run "
              "`sudo systemctl enable --now nvidia-fabricmanager`",
              system->module.version ? ", " : "",
              system->module.version ? system->module.version : "");
    check_fix(check, "if it does not stay up, read /var/log/fabricmanager.log");
    return true;
}

bool machine_check_mig(report *findings, const struct machine *machine) {
    const struct nvml_probe *nvml = &machine->nvml;
    unsigned bare = 0;
    for (unsigned i = 0; i < nvml->count; i++)
        bare += nvml->gpus[i].mig && !nvml->gpus[i].has_mig_instance;
    if (bare == 0)
        return false;

    struct check check = machine_error(findings, machine, "mig-without-instances",
                                       "MIG is on, but a GPU has no instance to run on");
    if (machine->cuda.started)
        check.finding->severity = SEVERITY_WARNING;
    check_saw(check, "NVML shows MIG mode and no instance on %u of %u GPUs", bare, nvml->count);
    check_fix(check, "make one: `nvidia-smi mig -lgip` lists the profiles, and "
                     "`sudo nvidia-smi mig -cgi PROFILE -C` makes it");
    check_fix(check, "or turn MIG off: `sudo nvidia-smi -mig 0`");
    return true;
}

static bool blame_suspend(report *findings, const struct machine *machine) {
    const struct system *system = &machine->system;
    if (machine->cuda.status != CUDA_ERROR_UNKNOWN || system->suspends == 0)
        return false;
    struct check check =
        machine_error(findings, machine, "suspended",
                      "the driver does not start, most likely because the machine was suspended");
    check_saw(check, "suspends since boot: %u", system->suspends);
    check_fix(check, "stop every CUDA program, and run `sudo rmmod nvidia_uvm && sudo modprobe "
                     "nvidia_uvm`");
    if (!system->module.keeps_memory) {
        check_saw(check, "the module's PreserveVideoMemoryAllocations is off");
        check_fix(check, "for good, set the module option NVreg_PreserveVideoMemoryAllocations=1, "
                         "and enable nvidia-suspend.service and nvidia-resume.service");
    }
    return true;
}

static void blame_unknown(report *findings, const struct machine *machine) {
    struct check check = machine_error(findings, machine, "driver-fails",
                                       "the driver does not start, and the cause is not visible");
    check_saw(check, "its library is %s", machine->library.path);
    if (machine->system.module.version)
        check_saw(check, "the kernel module is %s", machine->system.module.version);
    if (machine->nvml.status == NVML_SUCCESS)
        check_saw(check, "GPUs that NVML sees: %u", machine->nvml.count);
    else
        check_saw(check, "NVML returns %s",
                  check_status(findings, CURE_NVML, machine->nvml.status));
    machine_tell_log(check, &machine->log);
    if (!machine->log.readable)
        check_fix(check, "the kernel log is unchecked: read `sudo dmesg | grep NVRM`");
    check_fix_status(check, CURE_DRIVER, machine->cuda.status);
}

void machine_chain(report *findings, const struct machine *machine) {
    /* Absent nodes and nvidia_uvm come after the library, since it is a working library that makes
     * and loads them. */
    static bool (*const links[])(report *, const struct machine *) = {
        blame_no_gpu,
        machine_blame_wsl,
        machine_blame_module,
        machine_blame_node_access,
        machine_blame_library,
        machine_blame_child,
        machine_blame_visible_devices,
        machine_blame_hardware,
        blame_fabric,
        blame_mps,
        machine_blame_absent_nodes,
        machine_blame_uvm,
        machine_check_mig,
        machine_blame_versions,
        blame_suspend,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++)
        if (links[i](findings, machine))
            return;
    blame_unknown(findings, machine);
}
