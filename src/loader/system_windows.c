#include "loader/system.h"

#include <stdio.h>
#include <stdlib.h>

#include <windows.h>

#define PIP_13 "Lib\\site-packages\\nvidia\\cu13\\bin\\x86_64"
#define PIP_12 "Lib\\site-packages\\nvidia\\cuda_runtime\\bin"

const char *const cure__runtime_names[] = {
    "cudart64_13.dll",  "cudart64_12.dll",  "cudart64_110.dll", "cudart64_102.dll",
    "cudart64_101.dll", "cudart64_100.dll", "cudart64_92.dll",  NULL,
};

const struct search_place cure__chosen_places[] = {
    {"CUDA_HOME", "bin\\x64"},
    {"CUDA_HOME", "bin"},
    {"VIRTUAL_ENV", PIP_13},
    {"VIRTUAL_ENV", PIP_12},
    {"CONDA_PREFIX", "Library\\bin\\x64"},
    {"CONDA_PREFIX", "Library\\bin"},
    {"CONDA_PREFIX", "bin"},
    {"CONDA_PREFIX", PIP_13},
    {"CONDA_PREFIX", PIP_12},
    {0},
};

/* The toolkit's installer sets both. */
const struct search_place cure__usual_places[] = {
    {"CUDA_PATH", "bin\\x64"},
    {"CUDA_PATH", "bin"},
    {"PATH", ""},
    {0},
};

const char cure__path_separator[] = ";";

bool cure__visit_held_runtimes(visitor *visit, void *data) {
    for (const char *const *name = cure__runtime_names; *name; name++)
        if (GetModuleHandleA(*name) && visit(*name, data))
            return true;
    return false;
}

/* No pattern above has a wildcard. */
bool cure__visit_folders(const char *root, const char *pattern, visitor *visit, void *data) {
    char path[PATH_SIZE];
    return snprintf(path, sizeof path, "%s\\%s", root, pattern) < PATH_SIZE && visit(path, data);
}

/* The open runtime is for Linux. */
bool cure__visit_own_runtimes(visitor *visit, void *data) {
    (void)visit, (void)data;
    return false;
}

const char *cure__variable(const char *name) {
    return getenv(name);
}

/* Windows reports the paths of libraries in that form already. */
void cure__resolve_path(char path[PATH_SIZE]) {
    (void)path;
}
