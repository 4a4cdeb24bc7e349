/* Comes before every file of the recorder. Since glibc 2.38, strtol() and sscanf() are otherwise
 * compiled to functions that no older glibc has. */
#ifndef CURE_RECORDER_GLIBC_OLD_NAMES_H
#define CURE_RECORDER_GLIBC_OLD_NAMES_H

#include <features.h>

#undef __GLIBC_USE_C2X_STRTOL
#define __GLIBC_USE_C2X_STRTOL 0
#undef __GLIBC_USE_C23_STRTOL
#define __GLIBC_USE_C23_STRTOL 0

#endif
