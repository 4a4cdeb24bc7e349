#include "diagnose/machine/devices.h"

static void report_failures(report *findings, const device_survey *survey) {
    if (survey->failures->len == 0)
        return;
    bool none = survey->gpus->len == 0;
    struct finding *finding =
        report_add(findings, FINDING_MACHINE, none ? SEVERITY_ERROR : SEVERITY_WARNING,
                   none ? "CUDA has no GPU to use" : "the driver cannot describe every GPU");
    finding->id = none ? "devices-none" : "devices-missing";
    for (unsigned i = 0; i < survey->failures->len; i++)
        report_say(findings, &finding->evidence, "%s", (char *)survey->failures->pdata[i]);
    if (!none)
        report_say(findings, &finding->fixes, "run `cure doctor`, which looks for the cause");
}

static void report_estimate(report *findings, const cure_device *device) {
    const cure_architecture *nearest = device->architecture;
    struct finding *finding =
        report_add(findings, FINDING_MACHINE, SEVERITY_NOTE,
                   "device %d has compute capability %d.%d, which is unknown to cure %s",
                   device->number, device->major, device->minor, cure_version());
    finding->id = "devices-unknown-architecture";
    report_say(findings, &finding->evidence,
               "its FLOP/s are an estimate, from the %d cores per SM of %s %d.%d",
               nearest->cores_per_sm, nearest->name, nearest->major, nearest->minor);
    report_say(findings, &finding->fixes, "update cure");
}

static void report_prohibited(report *findings, const struct gpu *gpu) {
    struct finding *finding =
        report_add(findings, FINDING_MACHINE, SEVERITY_WARNING,
                   "device %d is in the prohibited compute mode, so no program can use it",
                   gpu->device->number);
    finding->id = "devices-prohibited";
    report_say(findings, &finding->fixes, "as root, run `nvidia-smi -i %s -c DEFAULT`",
               gpu->board ? gpu->board->uuid : gpu->device->pci_bus_id);
}

/* Returns the number that selects the GPU in CUDA_VISIBLE_DEVICES, or -1 where none was used or the
 * device is only a part of a GPU. */
static int selecting_number(const struct gpu *gpu) {
    if (g_str_has_prefix(gpu->device->uuid, "MIG-"))
        return -1;
    if (!gpu->selector)
        return gpu->device->number;
    char *end;
    int number = (int)g_ascii_strtoll(gpu->selector, &end, 10);
    return end == gpu->selector ? -1 : number;
}

static void report_order(report *findings, const device_survey *survey) {
    struct finding *finding = NULL;
    for (unsigned i = 0; i < survey->gpus->len; i++) {
        const struct gpu *gpu = &g_array_index(survey->gpus, struct gpu, i);
        int number = selecting_number(gpu);
        if (!gpu->board || number < 0 || number == gpu->board->index)
            continue;
        if (!finding)
            finding = report_add(findings, FINDING_MACHINE, SEVERITY_NOTE,
                                 "CUDA and nvidia-smi number the GPUs differently");
        report_say(findings, &finding->evidence,
                   "%d in CUDA_VISIBLE_DEVICES selects nvidia-smi's GPU %d (%s)", number,
                   gpu->board->index, gpu->board->name);
    }
    if (!finding)
        return;
    finding->id = "devices-order";
    if (g_strcmp0(survey->order, "PCI_BUS_ID") != 0)
        report_say(findings, &finding->fixes,
                   "export CUDA_DEVICE_ORDER=PCI_BUS_ID, or CUDA puts the fastest first");
    report_say(findings, &finding->fixes, "name GPUs by UUID in CUDA_VISIBLE_DEVICES");
}

void diagnose_devices(report *findings, const device_survey *survey) {
    report_failures(findings, survey);
    for (unsigned i = 0; i < survey->gpus->len; i++) {
        const struct gpu *gpu = &g_array_index(survey->gpus, struct gpu, i);
        if (gpu->prohibited)
            report_prohibited(findings, gpu);
        if (gpu->device->estimated)
            report_estimate(findings, gpu->device);
    }
    report_order(findings, survey);
}
