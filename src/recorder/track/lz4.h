/* LZ4's block format, in which fatbins were compressed before CUDA 12.4. The recorder cannot use
 * liblz4: it brings no library into the program that it watches. */
#ifndef CURE_RECORDER_TRACK_LZ4_H
#define CURE_RECORDER_TRACK_LZ4_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Tells whether a block is sound, and unpacks to exactly `plain_size` bytes. */
bool lz4_unpack(const uint8_t *packed, size_t packed_size, uint8_t *plain, size_t plain_size);

#endif
