/* Libraries, by the paths of their files. */
#ifndef CURE_FORMAT_LIBRARIES_H
#define CURE_FORMAT_LIBRARIES_H

#include <stdbool.h>
#include <string.h>

/* Tells whether the name of a file starts like that. The path may be NULL. */
static inline bool library_is(const char *path, const char *start) {
    const char *name = path ? strrchr(path, '/') : NULL;
    return name && strncmp(name + 1, start, strlen(start)) == 0;
}

/* Tells whether it is one of those that NVIDIA builds on CUDA. */
static inline bool library_is_nvidias(const char *path) {
    static const char *const starts[] = {"libcublas", "libcudnn",    "libcufft",    "libcufile",
                                         "libcurand", "libcusolver", "libcusparse", "libcutensor",
                                         "libnccl",   "libnpp",      "libnv"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (library_is(path, starts[i]))
            return true;
    return false;
}

#endif
