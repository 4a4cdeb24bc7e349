/* Environment variables, and other settings that are the user's to change. */
#include "diagnose/machine/machine.h"

#include <stdlib.h>
#include <string.h>

#include "diagnose/words.h"
#include "read/machine/visible.h"

/* Docker gives 64 MiB. */
enum { LITTLE_SHARED_MEMORY = 256 << 20 };

static size_t count_gpus(const struct machine *machine) {
    if (machine->nvml.status == NVML_SUCCESS)
        return machine->nvml.count;
    return MAX(machine->system.gpu_nodes->len, machine->system.wsl || machine->system.tegra);
}

static struct visible parse(const char *value, const struct machine *machine) {
    const char *uuids[MOST_GPUS];
    for (unsigned i = 0; i < machine->nvml.count; i++)
        uuids[i] = machine->nvml.gpus[i].uuid;
    return visible_parse(value, count_gpus(machine),
                         machine->nvml.status == NVML_SUCCESS ? uuids : NULL);
}

static void tell_flaw(struct check check, struct visible visible, size_t count) {
    static const char *const flaws[] = {
        [VISIBLE_SOUND] = "names no GPU or MIG instance that the driver can use",
        [VISIBLE_NONE_WANTED] = "hides every GPU from there on",
        [VISIBLE_OUT_OF_RANGE] = "is past the last GPU",
        [VISIBLE_UNKNOWN_UUID] = "is not the UUID of one GPU here",
        [VISIBLE_NOT_A_DEVICE] = "is not a device number",
        [VISIBLE_SEPARATOR] = "counts as its first number, since only commas part the entries",
        [VISIBLE_REPEATED] = "is there twice",
    };
    if (visible.entry_length > 0)
        check_saw(check, "the entry `%.*s` %s", visible.entry_length, visible.entry,
                  flaws[visible.flaw]);
    else
        check_saw(check, "an empty entry %s", flaws[VISIBLE_NONE_WANTED]);
    if (strpbrk(visible.entry, "\"'[") == visible.entry)
        check_saw(check, "the quotes or brackets are part of the value");

    if (count == 1)
        check_fix(check, "unset CUDA_VISIBLE_DEVICES, or set it to 0, the only GPU here");
    else
        check_fix(check,
                  "unset CUDA_VISIBLE_DEVICES, or give it numbers from 0 to %zu, each once "
                  "and parted by commas",
                  count - 1);
}

bool machine_blame_visible_devices(report *findings, const struct machine *machine) {
    const char *value = g_environ_getenv(machine->environment, "CUDA_VISIBLE_DEVICES");
    CUresult status = machine->cuda.status;
    if (!value || count_gpus(machine) == 0 ||
        (status != CUDA_ERROR_NO_DEVICE && status != CUDA_ERROR_INVALID_DEVICE))
        return false;
    struct visible visible = parse(value, machine);
    bool repeated = visible.flaw == VISIBLE_REPEATED;
    if (visible.kept > 0 && !repeated && !g_str_has_prefix(value, "MIG-"))
        return false;

    struct check check =
        machine_error(findings, machine, "visible-devices", "CUDA_VISIBLE_DEVICES=\"%s\" %s", value,
                      repeated ? "names a GPU twice" : "hides every GPU");
    tell_flaw(check, visible, count_gpus(machine));
    return true;
}

static void check_visible_devices(report *findings, const struct machine *machine) {
    const char *value = g_environ_getenv(machine->environment, "CUDA_VISIBLE_DEVICES");
    size_t count = count_gpus(machine);
    if (!value || count < (size_t)machine->cuda.count)
        return;
    struct visible visible = parse(value, machine);
    if (visible.flaw != VISIBLE_SOUND && visible.flaw != VISIBLE_NONE_WANTED)
        tell_flaw(check_machine(findings, SEVERITY_WARNING, "visible-devices",
                                "the driver ignores part of CUDA_VISIBLE_DEVICES=\"%s\"", value),
                  visible, count);
    else if ((size_t)machine->cuda.count < count)
        check_machine(findings, SEVERITY_NOTE, "visible-devices",
                      "CUDA_VISIBLE_DEVICES=\"%s\" leaves %d of %zu GPUs, numbered from 0", value,
                      machine->cuda.count, count);
}

static long number_in(const struct machine *machine, const char *variable) {
    const char *value = g_environ_getenv(machine->environment, variable);
    return value ? strtol(value, NULL, 10) : 0;
}

static void check_ranks(report *findings, const struct machine *machine, int count) {
    const char *variable = number_in(machine, "LOCAL_RANK") >= count        ? "LOCAL_RANK"
                           : number_in(machine, "LOCAL_WORLD_SIZE") > count ? "LOCAL_WORLD_SIZE"
                                                                            : NULL;
    if (!variable)
        return;
    struct check check = check_machine(findings, SEVERITY_WARNING, "more-ranks-than-gpus",
                                       "there are more local ranks than visible GPUs");
    check_saw(check, "%s is %ld, and CUDA sees %d GPU%s", variable, number_in(machine, variable),
              count, words_plural((uint64_t)count));
    check_fix(check, "start one rank for each GPU (torchrun --nproc-per-node=%d)", count);
    check_fix(check, "if each rank is given its own GPU, have it use device 0");
}

/* NCCL needs it only between GPUs, so with one GPU this is no more than a note. */
static void check_shared_memory(report *findings, const struct machine *machine) {
    const struct system *system = &machine->system;
    bool small = system->shm_size > 0 && system->shm_free < LITTLE_SHARED_MEMORY;
    if (system->shm_writable && !small)
        return;

    bool matters = machine->cuda.count > 1;
    struct check check =
        check_machine(findings, matters ? SEVERITY_WARNING : SEVERITY_NOTE, "small-shm",
                      "/dev/shm %s, which NCCL and PyTorch's data loaders may not get by with",
                      system->shm_writable ? report_string(findings, "has %s free",
                                                           words_size(findings, system->shm_free))
                                           : "is not writable");
    check.finding->brief = !matters;
    if (g_strcmp0(system->container, "Kubernetes") == 0)
        check_fix(check, "mount an emptyDir with `medium: Memory` at /dev/shm");
    else if (system->container)
        check_fix(check, "start the container with --shm-size=1g or more, or with --ipc=host");
    else
        check_fix(check,
                  "remove what fills it, or run `sudo mount -o remount,rw,size=4g /dev/shm`");
}

static void check_nvml(report *findings, const struct machine *machine) {
    if (machine->nvml.status != NVML_ERROR_LIB_RM_VERSION_MISMATCH)
        return;
    struct check check = check_machine(findings, SEVERITY_WARNING, "version-mismatch",
                                       "NVML and the kernel module differ in version");
    check_saw(check, "CUDA starts, but nvidia-smi and NCCL, which use NVML, do not");
    check_fix(check, "reboot if the driver was upgraded; otherwise remove the stray "
                     "libnvidia-ml.so.1");
}

static void check_unversioned_stub(report *findings, const struct driver_library *library) {
    if (!library->unversioned_stub)
        return;
    struct check check = check_machine(findings, SEVERITY_WARNING, "stub-library",
                                       "programs that open libcuda.so get the toolkit's stub");
    check_saw(check, "libcuda.so is %s; those that open libcuda.so.1, as most do, are not affected",
              library->unversioned_stub);
    check_fix(check, "keep the stubs folder in LIBRARY_PATH, not LD_LIBRARY_PATH or ld.so.conf");
}

/* Nothing here is broken, and such a host may never run a container that it harms. */
static void check_container_host(report *findings, const struct container_host *host) {
    if (!host->skips_cgroups && !host->systemd_forgets)
        return;
    struct check check = check_machine(
        findings, SEVERITY_NOTE, "container-host", "%s",
        host->skips_cgroups
            ? "containers that root starts with --gpus may be denied the GPU"
            : "containers started with --gpus may lose the GPU at `systemctl daemon-reload`");
    if (host->skips_cgroups) {
        check_saw(check, "%s has `no-cgroups = true`", CONTAINER_TOOLKIT_SETTINGS);
        check_fix(check, "set that to false, unless containers here run without root");
    } else {
        check_saw(check,
                  "systemd manages the control groups, and /dev/char has no link to the GPU");
        check_fix(check, "use CDI (--device nvidia.com/gpu=all), or at each boot run "
                         "`sudo nvidia-ctk system create-dev-char-symlinks --create-all`");
    }
}

void machine_settings(report *findings, const struct machine *machine) {
    check_visible_devices(findings, machine);
    check_ranks(findings, machine, machine->cuda.count);
    check_nvml(findings, machine);
    check_unversioned_stub(findings, &machine->library);
    check_shared_memory(findings, machine);
    check_container_host(findings, &machine->system.host);
}
