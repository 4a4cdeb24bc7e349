#include "diagnose/machine/machine.h"

#define ALL_OF_NVML "free memory, ECC errors and temperature"

struct check machine_tell_status(struct check check, const struct machine *machine) {
    const struct cuda_probe *cuda = &machine->cuda;
    if (cuda->status != CUDA_SUCCESS)
        check_saw(check, "cuInit returns %s",
                  check_status(check.findings, CURE_DRIVER, cuda->status));
    return check;
}

static void describe_driver(report *findings, const struct machine *machine) {
    const struct driver_library *library = &machine->library;
    const char *version = library->version ? library->version : machine->system.module.version;
    struct check check = check_machine(
        findings, SEVERITY_NOTE, "driver", "the driver%s%s supports CUDA %s%s", version ? " " : "",
        version ? version : "", check_version(findings, machine->cuda.version),
        library->compat ? ", by forward compatibility" : "");
    check.finding->brief = true;
    check_saw(check, "its library is %s", library->path);
}

static void add_unchecked(report *findings, const char *what, const char *why) {
    check_machine(findings, SEVERITY_NOTE, "unchecked", "unchecked: %s, since %s", what, why);
}

static void list_unchecked_of_gpus(report *findings, const struct machine *machine) {
    bool unlisted = false;
    bool memory = false;
    bool ecc = false;
    for (int i = 0; i < machine->cuda.count; i++) {
        const struct nvml_gpu *gpu = nvml_probe_find(&machine->nvml, machine->cuda.gpus[i].uuid);
        unlisted |= !gpu;
        memory |= gpu && !gpu->memory;
        ecc |= gpu && gpu->ecc_unread;
    }
    if (unlisted)
        add_unchecked(findings, ALL_OF_NVML, "NVML does not list every GPU that CUDA does");
    if (memory)
        add_unchecked(findings, "free memory", "NVML does not give it");
    if (ecc)
        add_unchecked(findings, "ECC errors", "NVML does not give the counters");
}

static void list_unchecked(report *findings, const struct machine *machine) {
    const struct nvml_probe *nvml = &machine->nvml;
    if (nvml->outcome.end != CHILD_FINISHED)
        add_unchecked(findings, ALL_OF_NVML, "NVML did not answer");
    else if (nvml->status != NVML_SUCCESS)
        add_unchecked(findings, ALL_OF_NVML,
                      report_string(findings, "NVML does not start (%s)",
                                    check_status(findings, CURE_NVML, nvml->status)));
    else
        list_unchecked_of_gpus(findings, machine);
    if (!machine->log.readable)
        add_unchecked(findings, "Xid events", "the kernel log (/dev/kmsg) cannot be read");
}

void diagnose_machine(report *findings, const struct machine *machine) {
    if (!machine->cuda.started) {
        machine_chain(findings, machine);
        return;
    }
    describe_driver(findings, machine);
    machine_gpus(findings, machine);
    machine_health(findings, machine);
    machine_check_mig(findings, machine);
    machine_settings(findings, machine);
    list_unchecked(findings, machine);
}
