/* Makes the recorder, and nothing else, take the real driver for the release in $OLD_VERSION. The
 * recorder is given this library in the driver's place, and finds all else in what it needs. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "stand_in.h"

CUresult cuDriverGetVersion(int *driver_version) {
    *driver_version = (int)strtol(getenv("OLD_VERSION") ?: "0", NULL, 10);
    return CUDA_SUCCESS;
}

__attribute__((noinline)) static const char *choose(const char *file, const void *caller) {
    Dl_info found;
    bool is_asked = file && strcmp(file, "libcuda.so.1") == 0 && dladdr(caller, &found) &&
                    strstr(found.dli_fname, "libcure-watch");
    return is_asked && dladdr(choose, &found) ? found.dli_fname : file;
}

/* It must end in a jump, since dlopen() searches the paths of its caller. */
__attribute__((visibility("default"))) void *dlopen(const char *file, int mode) {
    void *(*next)(const char *, int) = dlsym(RTLD_NEXT, "dlopen");
    return next(choose(file, __builtin_return_address(0)), mode);
}
