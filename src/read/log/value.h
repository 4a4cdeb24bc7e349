/* The numbers in what a rule has captured. Each is unknown for NULL, and for text that is none. */
#ifndef CURE_READ_LOG_VALUE_H
#define CURE_READ_LOG_VALUE_H

#include "base/arena.h"

/* "1,024", "0x7f00_0000" */
struct number value_count(const char *text);

/* The bytes in "36.00 MiB", "1900,00 MiB", "2.5G" or a count. Programs mean GiB by GB. */
struct number value_size(const char *text);

/* 90 for "9.0", "90", "sm_90a" or "compute_90". It serves for the versions of PTX too. */
struct number value_architecture(const char *text);

/* 12080 for "12.8" or "12080". */
struct number value_release(const char *text);

#endif
