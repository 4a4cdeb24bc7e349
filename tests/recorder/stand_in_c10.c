#include "stand_in_c10.h"

static _Atomic int64_t reported;

void report_usage(__attribute__((unused)) void *address, int64_t size,
                  __attribute__((unused)) size_t allocated, __attribute__((unused)) size_t reserved,
                  __attribute__((unused)) uint16_t device) {
    reported += size;
}

void report_shortage(int64_t size, __attribute__((unused)) size_t allocated,
                     __attribute__((unused)) size_t reserved,
                     __attribute__((unused)) uint16_t device) {
    reported += size;
}

int64_t c10_reported(void) {
    return reported;
}
