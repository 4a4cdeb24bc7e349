/* The functions of PyTorch's libc10 that its allocator calls, under their C++ names. */
#ifndef CURE_TESTS_STAND_IN_C10_H
#define CURE_TESTS_STAND_IN_C10_H

#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)
void report_usage(void *address, int64_t size, size_t allocated, size_t reserved,
                  uint16_t device) __asm__("_ZN3c1027reportMemoryUsageToProfilerEPvlmmNS_6DeviceE");
void report_shortage(int64_t size, size_t allocated, size_t reserved, uint16_t device) __asm__(
    "_ZN3c1027reportOutOfMemoryToProfilerElmmNS_6DeviceE");

/* Returns the sum of the sizes that they have been given. */
int64_t c10_reported(void);
#pragma GCC visibility pop

#endif
