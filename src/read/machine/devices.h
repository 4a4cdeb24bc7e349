/* The GPUs of this machine as CUDA shows them, beside what nvidia-smi shows. */
#ifndef CURE_READ_MACHINE_DEVICES_H
#define CURE_READ_MACHINE_DEVICES_H

#include <stdint.h>

#include <glib.h>

#include <cure/device.h>

#include "device/nvml.h"

/* A GPU as nvidia-smi lists it. */
struct board {
    int index;
    char name[NVML_TEXT_SIZE];
    char uuid[NVML_TEXT_SIZE];
    char pci_bus_id[NVML_TEXT_SIZE]; /* as cure_device has it */
    bool hidden;                     /* none of CUDA's devices is on it */
};

struct attribute {
    char *name; /* the driver's, in lower case and without its prefix */
    int value;
};

/* A device as CUDA lists it. */
struct gpu {
    const cure_device *device;
    const struct board *board; /* NULL without NVML */
    const char *selector;      /* its item of CUDA_VISIBLE_DEVICES, or NULL */
    int64_t free_memory;       /* -1 without NVML */
    bool prohibited;
    const char *compute_mode;
    GArray *attributes; /* of struct attribute: all that the driver gives */
    GArray *peers;      /* of int: the devices whose memory it can reach */
};

typedef struct device_survey {
    GArray *gpus;        /* of struct gpu */
    GArray *boards;      /* of struct board */
    GPtrArray *failures; /* a sentence for each device that is missing from `gpus`, or for all */
    int cuda_version;    /* the newest that the driver runs, as in CUDA_VERSION, or 0 */
    char driver_version[NVML_TEXT_SIZE]; /* "" without NVML */
    const char *visible;                 /* CUDA_VISIBLE_DEVICES, or NULL */
    const char *order;                   /* CUDA_DEVICE_ORDER, or NULL */
    GStrv selectors;
} device_survey;

/* Never fails, and makes no context. */
device_survey *device_survey_read(void);
void device_survey_free(device_survey *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(device_survey, device_survey_free)

#endif
