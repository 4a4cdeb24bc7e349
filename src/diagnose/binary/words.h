/* How findings describe GPU code, and its builds. Strings live as long as the report. */
#ifndef CURE_DIAGNOSE_BINARY_WORDS_H
#define CURE_DIAGNOSE_BINARY_WORDS_H

#include <cure/device.h>

#include "diagnose/binary/fit.h"
#include "diagnose/check.h"
#include "read/binary/binary.h"

/* "machine code for sm_75 sm_90a, and PTX for compute_90". NULL where there is no code. */
const char *code_words(report *findings, const struct gpu_code *code);
const char *module_words(report *findings, const struct module *module);

/* "sm_90a" or "compute_80" */
const char *image_words(report *findings, const struct image *image);

/* "a driver for CUDA 12.8 (570 or later)" */
const char *driver_words(report *findings, int release);

/* "install a build that covers sm_120, which takes CUDA 12.8 or later" */
const char *newer_build_words(report *findings, const cure_architecture *gpu);

/* "install a build for CUDA 12: later ones have dropped sm_61", for a GPU that has been dropped. */
const char *older_build_words(report *findings, const cure_architecture *gpu);

/* Adds a finding whose summary is the file's path and then `what`. */
struct check check_file(report *findings, const struct binary *file, enum severity severity,
                        const char *id, const char *what);

/* Advises the driver of that release. */
void fix_by_newer_driver(struct check check, int release);

/* Adds the nvcc flag, and the CMake and PyTorch settings, that keep what the result's module is
 * built for and add machine code for `architecture`. */
void fix_by_building(struct check check, const struct code_fit *result, int architecture);

#endif
