#include "driver/driver.h"

#include <stdio.h>
#include <string.h>

#include "driver/system.h"

/* The unversioned libcuda.so belongs to the toolkit, where it may be a stub. */
#ifdef _WIN32
#define DRIVER_FILE "nvcuda.dll"
#define SEARCHED "the program's folder and System32"
#else
#define DRIVER_FILE "libcuda.so.1"
#define SEARCHED "LD_LIBRARY_PATH, the ld.so cache and the system's library folders"
#endif

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define DRIVER_FUNCTION(name, suffix, since, twin, parameters, arguments)                          \
    static CUresult missing_##name##suffix parameters {                                            \
        return CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER;                                              \
    }
#include "driver/functions.def"
#pragma GCC diagnostic pop

static const struct function_row {
    const char *symbol;
    const char *per_thread_symbol;
    cure__function missing;
    size_t offset;
} rows[] = {
#define DRIVER_FUNCTION(name, suffix, since, twin, parameters, arguments)                          \
    {#name #suffix, #name #suffix #twin, (cure__function)missing_##name##suffix,                   \
     offsetof(cure__driver, name##suffix)},
#include "driver/functions.def"
};

static void *library;
static cure__driver legacy, per_thread;
static char path[1024];
static char failure[1024];

static void fill(cure__driver *driver) {
    for (const struct function_row *row = rows; row < rows + sizeof rows / sizeof *rows; row++) {
        const char *symbol = driver == &per_thread ? row->per_thread_symbol : row->symbol;
        cure__function found = cure__library_function(library, symbol);
        memcpy((char *)driver + row->offset, found ? &found : &row->missing, sizeof found);
    }
}

static void open_library(void) {
    char reason[512];
    library = cure__library_open(DRIVER_FILE, reason, sizeof reason);
    if (!library) {
        snprintf(failure, sizeof failure,
                 "no NVIDIA driver: looked for " DRIVER_FILE " in " SEARCHED " (%s)", reason);
        return;
    }
    fill(&legacy);
    if (legacy.cuInit == missing_cuInit) {
        snprintf(failure, sizeof failure,
                 "the first " DRIVER_FILE " in " SEARCHED " is no NVIDIA driver: it lacks cuInit");
        cure__library_close(library);
        library = NULL;
    } else if (!cure__library_path((cure__function)legacy.cuInit, path, sizeof path)) {
        snprintf(path, sizeof path, DRIVER_FILE);
    }
}

const cure__driver *cure__driver_open(const char **reason) {
    static cure__once_flag once;
    cure__once(&once, open_library);
    if (library)
        return &legacy;
    if (reason)
        *reason = failure;
    return NULL;
}

static void fill_per_thread(void) {
    fill(&per_thread);
}

const cure__driver *cure__driver_per_thread(void) {
    static cure__once_flag once;
    cure__once(&once, fill_per_thread);
    return &per_thread;
}

const char *cure__driver_path(void) {
    return path;
}
