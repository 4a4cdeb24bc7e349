/* What the constant strings of a binary tell of the NVIDIA code in it. They survive `strip`.
 *
 * A CUDA version is 1000 * major + 10 * minor, as in NVIDIA's headers, and 0 for none. */
#ifndef CURE_READ_BINARY_MARKS_H
#define CURE_READ_BINARY_MARKS_H

#include "read/binary/span.h"

/* Returns the major release of the runtime whose strings are in `rodata`, with a minor of 0. All
 * before CUDA 10 count as 9. */
int marks_find_runtime(struct file_span rodata);

/* Each returns the release of that compiler. */
int marks_find_ptxas(struct file_span rodata);
int marks_find_nvrtc(struct file_span rodata);

#endif
