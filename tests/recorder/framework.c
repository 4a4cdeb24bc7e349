/* Does what PyTorch's and XLA's allocators do, for the ctypes of Python. */
#include <stdio.h>
#include <string.h>

#include "stand_in_c10.h"

#pragma GCC visibility push(default)
void framework_report(void *address, int64_t size, uint16_t device);
void framework_fail(int64_t size, size_t allocated, size_t reserved);
void framework_log(const char *line);
#pragma GCC visibility pop

enum { FIRST_GPU = 1 };

void framework_report(void *address, int64_t size, uint16_t device) {
    report_usage(address, size, 0, 0, device);
}

void framework_fail(int64_t size, size_t allocated, size_t reserved) {
    report_shortage(size, allocated, reserved, FIRST_GPU);
}

void framework_log(const char *line) {
    fwrite(line, strlen(line), 1, stderr);
}
