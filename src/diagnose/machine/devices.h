/* What is worth saying beside a list of the GPUs. */
#ifndef CURE_DIAGNOSE_MACHINE_DEVICES_H
#define CURE_DIAGNOSE_MACHINE_DEVICES_H

#include "finding/report.h"
#include "read/machine/devices.h"

/* Adds an error, which leaves the cause to doctor, when CUDA has no device. Else adds only warnings
 * and notes. */
void diagnose_devices(report *findings, const device_survey *survey);

#endif
