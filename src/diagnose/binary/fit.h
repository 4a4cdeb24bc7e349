/* Whether GPU code runs on a GPU, by the driver's rules. */
#ifndef CURE_DIAGNOSE_BINARY_FIT_H
#define CURE_DIAGNOSE_BINARY_FIT_H

#include <stdbool.h>
#include <stddef.h>

#include "read/binary/fatbin.h"

enum { FIRST_DRIVER_WITH_ZSTD = 12040 };

/* A GPU and its driver. */
struct target {
    int architecture;  /* 90 for sm_90 */
    int driver;        /* the CUDA release that it supports (12080), or 0 for any */
    bool ptx_only;     /* the driver is told to pass over machine code */
    bool no_compiling; /* or not to compile PTX */
    bool no_compiler;  /* it has no compiler for PTX */
};

/* From best to worst. */
enum fit {
    FIT_NO_KERNELS,
    FIT_MACHINE_CODE,
    FIT_COMPILED_PTX,
    FIT_COMPILING_FORBIDDEN,
    FIT_NO_COMPILER,
    FIT_COMPRESSION_TOO_NEW,
    FIT_MACHINE_CODE_TOO_NEW,
    FIT_PTX_TOO_NEW,
    FIT_NO_CODE,
};

struct code_fit {
    enum fit fit;
    const struct module *module; /* one that fits so */
    const struct image *image;   /* that the driver would choose of it, or NULL */
    size_t affected;             /* the modules that do not load or, if all do, need compiling */
    size_t total;                /* the modules that have kernels */
    bool partial;                /* the file may work all the same: see binary_fit.c */
    int least_driver;            /* the oldest with which the chosen images load, or 0 */
};

/* Tells whether the driver can use the image on that GPU, whatever its own age. */
bool image_suits(const struct image *image, int architecture);

/* Returns the oldest release whose driver knows the image's code, once unpacked, or 0. */
int image_release(const struct image *image);

/* Judges a file's code for a target. A library, unlike a program, is
 * trusted to call only those of its specialised kernels that suit the GPU. */
struct code_fit fit_judge(const struct gpu_code *code, struct target target, bool library);

#endif
