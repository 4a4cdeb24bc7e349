#include "read/machine/nvml_probe.h"

#include <stdlib.h>
#include <string.h>

#include <glib.h>

enum { MOST_PROCESSES = 1024 };

/* NVML gives all ones for memory that it cannot tell. */
static uint64_t memory_of(const nvmlProcessInfo_t *process) {
    return process->usedGpuMemory == UINT64_MAX ? 0 : process->usedGpuMemory;
}

static int by_memory(const void *a, const void *b) {
    return (memory_of(a) < memory_of(b)) - (memory_of(a) > memory_of(b));
}

static void read_use(const struct nvml *nvml, nvmlDevice_t device, struct nvml_gpu *gpu) {
    nvmlMemory_t memory;
    if (nvml->nvmlDeviceGetMemoryInfo(device, &memory) == NVML_SUCCESS) {
        gpu->memory = memory.total;
        gpu->free_memory = memory.free;
    }

    nvmlProcessInfo_t processes[MOST_PROCESSES];
    unsigned count = MOST_PROCESSES;
    if (nvml->nvmlDeviceGetComputeRunningProcesses_v3(device, &count, processes) != NVML_SUCCESS)
        return;
    gpu->process_count = count;
    qsort(processes, count, sizeof *processes, by_memory);
    for (unsigned i = 0; i < MIN(count, PROCESSES_KEPT); i++)
        gpu->processes[i] = (struct gpu_process){processes[i].pid, memory_of(&processes[i])};
}

static bool is_unlicensed(const struct nvml *nvml, nvmlDevice_t device) {
    unsigned mode = 0;
    nvmlGridLicensableFeatures_t licences;
    nvml->nvmlDeviceGetVirtualizationMode(device, &mode);
    if (mode != NVML_GPU_VIRTUALIZATION_MODE_VGPU ||
        nvml->nvmlDeviceGetGridLicensableFeatures_v4(device, &licences) != NVML_SUCCESS ||
        !licences.isGridLicenseSupported)
        return false;
    for (unsigned i = 0;
         i < MIN(licences.licensableFeaturesCount, NVML_GRID_LICENSE_FEATURE_MAX_COUNT); i++)
        if (licences.gridLicensableFeatures[i].featureState)
            return false;
    return true;
}

static void read_modes(const struct nvml *nvml, nvmlDevice_t device, struct nvml_gpu *gpu) {
    unsigned current = 0;
    unsigned pending;
    nvml->nvmlDeviceGetMigMode(device, &current, &pending);
    gpu->mig = current;
    gpu->unlicensed = is_unlicensed(nvml, device);

    nvmlGpuFabricInfo_t fabric = {0};
    nvml->nvmlDeviceGetGpuFabricInfo(device, &fabric);
    gpu->fabric_pending = fabric.state == NVML_GPU_FABRIC_STATE_NOT_STARTED ||
                          fabric.state == NVML_GPU_FABRIC_STATE_IN_PROGRESS;
}

static void read_health(const struct nvml *nvml, nvmlDevice_t device, struct nvml_gpu *gpu) {
    nvmlReturn_t status = nvml->nvmlDeviceGetTotalEccErrors(
        device, NVML_MEMORY_ERROR_TYPE_UNCORRECTED, NVML_VOLATILE_ECC, &gpu->ecc_errors);
    gpu->ecc_unread = status != NVML_SUCCESS && status != NVML_ERROR_NOT_SUPPORTED;

    /* GPUs remap rows since Ampere, and retired pages before. */
    unsigned rows;
    unsigned pending = 0;
    unsigned failed = 0;
    if (nvml->nvmlDeviceGetRemappedRows(device, &rows, &rows, &pending, &failed) != NVML_SUCCESS)
        nvml->nvmlDeviceGetRetiredPagesPendingStatus(device, &pending);
    gpu->repair_pending = pending;
    gpu->repair_failed = failed;

    unsigned long long reasons = 0;
    nvml->nvmlDeviceGetCurrentClocksThrottleReasons(device, &reasons);
    gpu->too_hot = reasons & nvmlClocksThrottleReasonHwThermalSlowdown;
    gpu->power_brake = reasons & nvmlClocksThrottleReasonHwPowerBrakeSlowdown;
    nvml->nvmlDeviceGetGpcClkVfOffset(device, &gpu->clock_offset);
}

static void read_instances(struct nvml_probe *self, const struct nvml *nvml, nvmlDevice_t device,
                           struct nvml_gpu *gpu) {
    unsigned slots = 0;
    nvml->nvmlDeviceGetMaxMigDeviceCount(device, &slots);
    for (unsigned i = 0; i < slots; i++) {
        nvmlDevice_t handle;
        if (nvml->nvmlDeviceGetMigDeviceHandleByIndex(device, i, &handle) != NVML_SUCCESS)
            continue;
        gpu->has_mig_instance = true;
        if (self->instance_count == MOST_GPUS)
            return;
        struct nvml_gpu *instance = &self->instances[self->instance_count++];
        *instance = *gpu;
        nvml->nvmlDeviceGetUUID(handle, instance->instance_uuid, sizeof instance->instance_uuid);
        read_use(nvml, handle, instance);
    }
}

static void read_gpu(struct nvml_probe *self, const struct nvml *nvml, unsigned index) {
    struct nvml_gpu *gpu = &self->gpus[index];
    nvmlDevice_t device;
    gpu->status = nvml->nvmlDeviceGetHandleByIndex_v2(index, &device);
    if (gpu->status != NVML_SUCCESS)
        return;

    int major = 0;
    int minor = 0;
    nvml->nvmlDeviceGetCudaComputeCapability(device, &major, &minor);
    gpu->architecture = major * 10 + minor;
    nvml->nvmlDeviceGetUUID(device, gpu->uuid, sizeof gpu->uuid);
    read_modes(nvml, device, gpu);
    read_health(nvml, device, gpu);
    if (gpu->mig)
        read_instances(self, nvml, device, gpu);
    else
        read_use(nvml, device, gpu);
}

static void probe(void *facts) {
    struct nvml_probe *self = facts;
    struct nvml nvml;
    unsigned count = 0;
    child_step("nvmlInit");
    self->status = cure__nvml_open(&nvml);
    if (self->status == NVML_SUCCESS)
        self->status = nvml.nvmlDeviceGetCount_v2(&count);
    for (; self->count < MIN(count, MOST_GPUS); self->count++) {
        child_step("NVML's queries");
        read_gpu(self, &nvml, self->count);
    }
    cure__nvml_close(&nvml);
}

void nvml_probe_read(struct nvml_probe *self, int seconds) {
    *self = (struct nvml_probe){.status = NVML_ERROR_UNKNOWN};
    self->outcome = child_run(probe, self, sizeof *self, seconds);
}

const struct nvml_gpu *nvml_probe_find(const struct nvml_probe *self, const char *uuid) {
    for (unsigned i = 0; i < self->count; i++)
        if (uuid[0] && strcmp(self->gpus[i].uuid, uuid) == 0)
            return &self->gpus[i];
    for (unsigned i = 0; i < self->instance_count; i++)
        if (uuid[0] && strcmp(self->instances[i].instance_uuid, uuid) == 0)
            return &self->instances[i];
    return NULL;
}
