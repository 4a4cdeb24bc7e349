/* The two forms in which `cure devices` prints the GPUs. */
#ifndef CURE_PRINT_DEVICES_H
#define CURE_PRINT_DEVICES_H

#include "finding/json.h"
#include "read/machine/devices.h"

/* Adds the survey's members to a report in JSON. */
void devices_add_json(json_t *object, const device_survey *survey);

/* Prints the table on standard output, and with `all` every detail of each device after it. Prints
 * nothing, and returns false, where neither CUDA nor nvidia-smi has a GPU. */
bool devices_print_text(const device_survey *survey, bool all);

/* Returns a new object with every detail of one device. */
json_t *devices_gpu_to_json(const struct gpu *gpu);

#endif
