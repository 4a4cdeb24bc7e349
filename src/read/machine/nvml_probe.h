/* What NVML, the library behind nvidia-smi, says of each GPU. What it does not say is 0. */
#ifndef CURE_READ_MACHINE_NVML_PROBE_H
#define CURE_READ_MACHINE_NVML_PROBE_H

#include <stdbool.h>
#include <stdint.h>

#include "device/nvml.h"
#include "read/machine/cuda_probe.h"

enum { PROCESSES_KEPT = 3 };

struct gpu_process {
    unsigned pid;
    uint64_t memory;
};

struct nvml_gpu {
    nvmlReturn_t status; /* of reaching the GPU at all */
    char uuid[NVML_TEXT_SIZE];
    char instance_uuid[NVML_TEXT_SIZE];
    int architecture;

    uint64_t memory, free_memory;
    unsigned process_count;
    struct gpu_process processes[PROCESSES_KEPT]; /* the processes that hold the most memory */

    bool mig;
    bool has_mig_instance;
    bool fabric_pending;
    bool unlicensed;

    bool ecc_unread;               /* the GPU has counters, but they could not be read */
    unsigned long long ecc_errors; /* uncorrected, since the driver was loaded */
    bool repair_pending;           /* bad memory is to be taken out of use at the next reset */
    bool repair_failed;
    bool too_hot;
    bool power_brake;
    int clock_offset; /* MHz */
};

struct nvml_probe {
    struct child_outcome outcome;
    nvmlReturn_t status; /* of loading and starting NVML */
    unsigned count;
    struct nvml_gpu gpus[MOST_GPUS];
    unsigned instance_count;
    struct nvml_gpu instances[MOST_GPUS]; /* of MIG: as their GPU, but for memory and processes */
};

void nvml_probe_read(struct nvml_probe *self, int seconds);

/* Returns the GPU or MIG instance with that UUID, or NULL. */
const struct nvml_gpu *nvml_probe_find(const struct nvml_probe *self, const char *uuid);

#endif
