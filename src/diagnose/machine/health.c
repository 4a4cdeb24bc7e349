/* GPUs that have fallen off the bus or failed to start, and Xid events. */
#include "diagnose/machine/machine.h"

enum { XID_OFF_THE_BUS = 79 };

/* The events of the GPU's memory, units, links and firmware. Most others come of a faulty or killed
 * program on a sound GPU. */
static bool is_hardware_xid(int xid) {
    static const int events[] = {48,  61,  62,  63,  64,  74,  79,  80,  92,  94,  95,
                                 110, 119, 120, 121, 136, 140, 143, 144, 145, 146, 147,
                                 148, 149, 150, 154, 156, 157, 158, 160, 161, 171, 172};
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++)
        if (events[i] == xid)
            return true;
    return false;
}

void machine_tell_log(struct check check, const struct kernel_log *log) {
    for (enum complaint kind = 0; kind <= COMPLAINT_START_FAILED; kind++)
        if (log->complaints[kind] && !(kind == COMPLAINT_OFF_BUS && log->xids[XID_OFF_THE_BUS]))
            check_saw(check, "kernel log: %s", log->complaints[kind]);
    for (int xid = 0; xid < XID_LIMIT; xid++)
        if (log->xids[xid] && is_hardware_xid(xid))
            check_saw(check, "kernel log: %s", log->xids[xid]);
}

static const struct pci_gpu *find_off_bus(const struct system *system) {
    for (size_t i = 0; i < system->gpus->len; i++)
        if (((const struct pci_gpu *)system->gpus->pdata[i])->off_bus)
            return system->gpus->pdata[i];
    return NULL;
}

static bool nvml_lost_one(const struct nvml_probe *nvml) {
    for (unsigned i = 0; i < nvml->count; i++)
        if (nvml->gpus[i].status == NVML_ERROR_GPU_IS_LOST)
            return true;
    return nvml->status == NVML_ERROR_GPU_IS_LOST;
}

static void tell_off_bus(struct check check, const struct machine *machine) {
    const struct pci_gpu *gpu = find_off_bus(&machine->system);
    if (gpu)
        check_saw(check, "the device at %s no longer answers", gpu->address);
    if (nvml_lost_one(&machine->nvml))
        check_saw(check, "NVML returns NVML_ERROR_GPU_IS_LOST");
    machine_tell_log(check, &machine->log);
    check_fix(check, "turn the machine off and on again; a reboot may not be enough");
    check_fix(check, "if it returns, check the card's power cables, seating and cooling");
}

static void tell_start_failure(struct check check, const struct machine *machine) {
    machine_tell_log(check, &machine->log);
    if (!machine->log.readable)
        check_fix(check, "the kernel log is unchecked: read `sudo dmesg | grep NVRM`");
    if (machine->log.complaints[COMPLAINT_NEEDS_OPEN_MODULE]) {
        check_fix(check, "install the open kernel module (nvidia-open) in place of the proprietary "
                         "one");
    } else if (machine->log.complaints[COMPLAINT_UNSUPPORTED_GPU]) {
        check_fix(check, "install a branch of the driver that supports this GPU");
    } else {
        check_fix(check, "turn the machine off and on again, and check the card's power cables");
        check_fix(check, "enable Above 4G Decoding in the firmware, or try another driver");
    }
}

static bool log_has_start_failure(const struct kernel_log *log) {
    return log->complaints[COMPLAINT_START_FAILED] || log->complaints[COMPLAINT_UNSUPPORTED_GPU] ||
           log->complaints[COMPLAINT_NEEDS_OPEN_MODULE];
}

static unsigned count_reached(const struct nvml_probe *nvml) {
    unsigned reached = 0;
    for (unsigned i = 0; i < nvml->count; i++)
        reached += nvml->gpus[i].status == NVML_SUCCESS;
    return reached;
}

/* Counts the GPUs that NVML ought to reach: those that the module holds, unless a container or a
 * scheduler keeps some from this process. Returns 0 where that cannot be told. */
static unsigned count_expected(const struct machine *machine) {
    const struct system *system = &machine->system;
    unsigned held = system_count_held(system);
    unsigned open = 0;
    for (size_t i = 0; i < system->gpu_nodes->len; i++)
        open += ((const struct node *)system->gpu_nodes->pdata[i])->error == 0;
    bool answered =
        machine->nvml.status == NVML_SUCCESS && machine->nvml.outcome.end == CHILD_FINISHED;
    return answered && !system->container && open >= held ? held : 0;
}

/* The log also holds what was mended since, so it counts only while NVML misses a GPU. */
static bool check_hardware(report *findings, const struct machine *machine,
                           enum severity severity) {
    const struct nvml_probe *nvml = &machine->nvml;
    unsigned reached = count_reached(nvml);
    unsigned expected = count_expected(machine);
    bool all_there = !machine->system.container && nvml->status == NVML_SUCCESS;
    bool missing = (!machine->cuda.started && reached == 0) ||
                   (all_there && reached < machine->system.gpus->len);

    if (find_off_bus(&machine->system) || nvml_lost_one(nvml) ||
        (missing && machine->log.complaints[COMPLAINT_OFF_BUS])) {
        tell_off_bus(
            check_machine(findings, severity, "off-the-bus", "a GPU has fallen off the PCI bus"),
            machine);
        return true;
    }
    if (reached >= expected && !(missing && log_has_start_failure(&machine->log)))
        return false;

    struct check check = check_machine(findings, severity, "gpu-not-started",
                                       "the kernel module could not start a GPU");
    if (reached < expected)
        check_saw(check, "NVML reaches %u of the %u that it holds", reached, expected);
    tell_start_failure(check, machine);
    return true;
}

bool machine_blame_hardware(report *findings, const struct machine *machine) {
    return check_hardware(findings, machine, SEVERITY_ERROR);
}

static void report_xid(report *findings, int xid, const char *line) {
    const cure_status *status = cure_status_find(CURE_XID, xid);
    struct check check = check_machine(findings, SEVERITY_WARNING, "xid",
                                       "the driver has logged Xid %d since boot%s%s", xid,
                                       status ? ": " : "", status ? status->meaning : "");
    check_saw(check, "kernel log: %s", line);
    check_fix_status(check, CURE_XID, xid);
    if (!status)
        check_fix(check, "look the number up in NVIDIA's Xid catalog");
}

void machine_health(report *findings, const struct machine *machine) {
    if (check_hardware(findings, machine, SEVERITY_WARNING)) /* which quotes the Xids itself */
        return;
    g_autoptr(GString) others = g_string_new(NULL);
    for (int xid = 0; xid < XID_LIMIT; xid++) {
        if (machine->log.xids[xid] && is_hardware_xid(xid))
            report_xid(findings, xid, machine->log.xids[xid]);
        else if (machine->log.xids[xid])
            g_string_append_printf(others, "%s%d", others->len ? ", " : "", xid);
    }
    if (others->len > 0)
        check_machine(findings, SEVERITY_NOTE, "xid",
                      "the kernel log has Xid %s: not known as a fault of the hardware",
                      others->str);
}
