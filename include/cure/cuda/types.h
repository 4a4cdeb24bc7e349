/* The types and constants that the CUDA Runtime API's host functions take.
 *
 * Names, values and layouts are NVIDIA's, so NVIDIA's reference describes them, and these headers
 * cannot share a translation unit with NVIDIA's <cuda_runtime.h>. */
#ifndef CURE_CUDA_TYPES_H
#define CURE_CUDA_TYPES_H

#include <cure/cuda/base.h>
#include <cure/cuda/device.h>
#include <cure/cuda/egl.h>
#include <cure/cuda/graph.h>
#include <cure/cuda/interop.h>
#include <cure/cuda/launch.h>
#include <cure/cuda/memory.h>
#include <cure/cuda/resource.h>
#include <cure/cuda/texture.h>

#endif
