/* The link of the chain that is libcuda.so.1: absent, a stub, or of another driver. */
#include "diagnose/machine/machine.h"

#include <stdlib.h>
#include <string.h>

#include <cure/cuda/types.h>

static bool withholds_compute(const struct machine *machine) {
    const char *granted = g_environ_getenv(machine->environment, "NVIDIA_DRIVER_CAPABILITIES");
    return granted && *granted && !strstr(granted, "compute") && !strstr(granted, "all");
}

static void report_absent(report *findings, const struct machine *machine) {
    const struct system *system = &machine->system;
    struct check check = machine_error(findings, machine, "no-driver-library",
                                       "the driver's library, libcuda.so.1, cannot be loaded");
    check_saw(check, "%s", machine->cuda.load_failure);
    check_saw(check, "programs report this as %s",
              check_status(findings, CURE_RUNTIME, cudaErrorInsufficientDriver));
    if (system->stray_driver) {
        g_autofree char *place = g_path_get_dirname(system->stray_driver);
        check_fix(check, "there is one in %s: add that folder to LD_LIBRARY_PATH", place);
    } else if (system->container && withholds_compute(machine)) {
        check_saw(check, "NVIDIA_DRIVER_CAPABILITIES is \"%s\"",
                  g_environ_getenv(machine->environment, "NVIDIA_DRIVER_CAPABILITIES"));
        check_fix(check, "start the container with NVIDIA_DRIVER_CAPABILITIES=compute,utility");
    } else if (system->container) {
        check_fix(check, "start the container with --gpus all (Apptainer: --nv), which brings in "
                         "the host's libraries; the device nodes alone do not");
    } else if (system->wsl) {
        check_fix(check, "if this machine has an NVIDIA GPU, install its driver in Windows, not in "
                         "Linux, and run `wsl --shutdown`");
    } else {
        check_fix(check, "install the driver's libraries%s%s, and run `sudo ldconfig`",
                  system->module.version ? " in the module's version, " : "",
                  system->module.version ? system->module.version : "");
    }
}

/* The loader's own path for the library, before links were followed, names the folder to blame. */
static void fix_by_removing(struct check check, const struct machine *machine) {
    g_autofree char *place = g_path_get_dirname(machine->cuda.library);
    const char *search_path = g_environ_getenv(machine->environment, "LD_LIBRARY_PATH");
    if (search_path && strstr(search_path, place))
        check_fix(check, "take %s out of LD_LIBRARY_PATH", place);
    else if (machine->library.compat || g_str_has_suffix(place, "/stubs"))
        check_fix(check, "take %s out of /etc/ld.so.conf.d, and run `sudo ldconfig`", place);
    else
        check_fix(check, "remove %s, and run `sudo ldconfig`", machine->cuda.library);
}

static void report_stub(report *findings, const struct machine *machine) {
    struct check check =
        machine_error(findings, machine, "stub-library",
                      "the toolkit's stub, which is only for linking, is loaded as the driver");
    check_saw(check, "libcuda.so.1 is %s", machine->library.path);
    fix_by_removing(check, machine);
}

static void tell_versions(struct check check, const struct machine *machine) {
    check_saw(check, "libcuda.so.1 is %s", machine->library.path);
    if (machine->system.module.version)
        check_saw(check, "the kernel module is %s", machine->system.module.version);
}

static void report_compat(report *findings, const struct machine *machine) {
    bool unsupported = machine->cuda.status == CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE;
    struct check check = machine_error(
        findings, machine, "compat-library",
        "a forward-compatibility library hides the driver's own, and %s",
        unsupported ? "does not support this GPU" : "does not work with this kernel module");
    tell_versions(check, machine);
    fix_by_removing(check, machine);
    check_fix(check,
              "if programs then need a newer CUDA, upgrade the host's driver or use an older "
              "image");
}

static void report_mismatch(report *findings, const struct machine *machine) {
    struct check check = machine_error(findings, machine, "version-mismatch",
                                       "the driver's library and kernel module differ in version");
    tell_versions(check, machine);
    const char *library = machine->library.version;
    const char *module = machine->system.module.version;
    if (machine->system.container) {
        check_fix(check, "keep driver packages out of the image, since the host supplies the "
                         "libraries; if the host's driver was upgraded, reboot the host");
    } else if (library && module && strverscmp(library, module) < 0) {
        check_fix(check, "the library is left from an older installation: remove that");
        fix_by_removing(check, machine);
    } else {
        check_fix(check, "reboot: after an upgrade the old module stays loaded");
        check_fix(check, "if that does not help, there are two installations: remove one");
    }
}

static bool versions_differ(const struct machine *machine) {
    const char *library = machine->library.version;
    const char *module = machine->system.module.version;
    return library && module && strcmp(library, module) != 0;
}

/* Forward compatibility is a difference of versions that works, so the driver must object too. */
bool machine_blame_library(report *findings, const struct machine *machine) {
    CUresult status = machine->cuda.status;
    bool mismatch =
        status == CUDA_ERROR_SYSTEM_DRIVER_MISMATCH ||
        status == CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE ||
        (versions_differ(machine) && machine->nvml.status == NVML_ERROR_LIB_RM_VERSION_MISMATCH);
    if (machine->cuda.load_failure[0])
        report_absent(findings, machine);
    else if (machine->library.stub)
        report_stub(findings, machine);
    else if (mismatch && machine->library.compat)
        report_compat(findings, machine);
    else if (mismatch)
        report_mismatch(findings, machine);
    else
        return false;
    return true;
}

/* Where NVML cannot confirm it, a difference is blamed only after all else. */
bool machine_blame_versions(report *findings, const struct machine *machine) {
    if (!versions_differ(machine) || machine->library.compat)
        return false;
    report_mismatch(findings, machine);
    return true;
}

static void report_linux_driver(report *findings, const struct machine *machine) {
    struct check check = machine_error(findings, machine, "wsl-linux-driver",
                                       "a Linux driver hides the one that Windows gives to WSL");
    check_saw(check, "libcuda.so.1 is %s", machine->library.path);
    check_fix(check, "remove the Linux driver's packages; of CUDA's, install only cuda-toolkit");
    check_fix(check, "meanwhile, put /usr/lib/wsl/lib first in LD_LIBRARY_PATH");
}

bool machine_blame_wsl(report *findings, const struct machine *machine) {
    const struct system *system = &machine->system;
    if (!system->wsl)
        return false;

    if (!system->has_dxg && system->container) {
        machine_report_bare_container(findings, machine, "/dev/dxg");
    } else if (!system->has_dxg) {
        struct check check =
            machine_error(findings, machine, "wsl-without-gpu", "this WSL has no access to a GPU");
        check_saw(check, "there is no /dev/dxg");
        check_fix(check, "in Windows, run `wsl --update` and `wsl --set-version DISTRIBUTION 2`");
    } else if (machine->library.version) {
        report_linux_driver(findings, machine);
    } else if (machine->cuda.status == CUDA_ERROR_NOT_FOUND && system->container &&
               !system->has_dxg_dma) {
        struct check check = machine_error(findings, machine, "wsl-old-toolkit",
                                           "the container toolkit is too old for Windows's driver");
        check_saw(check, "it did not bring libnvdxgdmal.so.1 into the container");
        check_fix(check, "upgrade to NVIDIA Container Toolkit 1.14.4 or Docker Desktop 4.31, or "
                         "later");
    } else {
        return false;
    }
    return true;
}
