#include "loader/system.h"

#include <dlfcn.h>
#include <glob.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PIP "nvidia/cu*/lib"
#define PYTHON "lib/python3*/*-packages/"

const char *const cure__runtime_names[] = {
    "libcudart.so.13",   "libcudart.so.12",   "libcudart.so.11.0", "libcudart.so.10.2",
    "libcudart.so.10.1", "libcudart.so.10.0", "libcudart.so.9.2",  NULL,
};

const struct search_place cure__chosen_places[] = {
    {"LD_LIBRARY_PATH", ""},
    {"CUDA_HOME", "lib*"},
    {"CUDA_PATH", "lib*"},
    {"PYTHONPATH", PIP},
    {"VIRTUAL_ENV", PYTHON PIP},
    {"CONDA_PREFIX", "lib"},
    {"CONDA_PREFIX", "targets/*/lib"},
    {"CONDA_PREFIX", PYTHON PIP},
    {0},
};

const struct search_place cure__usual_places[] = {
    {NULL, "usr/local/cuda*/lib64"},
    {NULL, "opt/cuda/lib64"},
    {"HOME", ".local/" PYTHON PIP},
    {NULL, "usr/local/" PYTHON PIP},
    {0},
};

const char cure__path_separator[] = ":";

struct held {
    size_t to_skip;
    char path[PATH_SIZE];
};

/* Matches by a prefix, since wheels rename their copy: libcudart-d0da41ae.so.11.0. */
static int find_held(struct dl_phdr_info *object, size_t size, void *data) {
    (void)size;
    struct held *held = data;
    const char *name = basename(object->dlpi_name);
    if (strncmp(name, "libcudart", strlen("libcudart")) != 0 || held->to_skip-- > 0)
        return false;
    snprintf(held->path, sizeof held->path, "%s", object->dlpi_name);
    return true;
}

/* Starts again for each, because the visitor must not run under the dynamic linker's lock. */
bool cure__visit_held_runtimes(visitor *visit, void *data) {
    for (size_t seen = 0;; seen++) {
        struct held held = {.to_skip = seen};
        if (!dl_iterate_phdr(find_held, &held))
            return false;
        if (visit(held.path, data))
            return true;
    }
}

/* Writes ROOT/PATTERN, in which the root matches only itself. */
static bool make_pattern(char whole[PATH_SIZE], const char *root, const char *pattern) {
    size_t length = 0;
    for (; *root && length + 2 < PATH_SIZE; root++) {
        if (strchr("*?[\\", *root))
            whole[length++] = '\\';
        whole[length++] = *root;
    }
    size_t room = PATH_SIZE - length;
    return !*root && (size_t)snprintf(whole + length, room, "/%s", pattern) < room;
}

bool cure__visit_folders(const char *root, const char *pattern, visitor *visit, void *data) {
    char whole[PATH_SIZE];
    glob_t found;
    if (!make_pattern(whole, root, pattern) || glob(whole, 0, NULL, &found) != 0)
        return false;
    bool ended = false;
    for (size_t i = 0; i < found.gl_pathc && !ended; i++)
        ended = visit(found.gl_pathv[i], data);
    globfree(&found);
    return ended;
}

static bool visit_own_runtime(const char *prefix, visitor *visit, void *data) {
    char path[PATH_SIZE];
    int length =
        snprintf(path, sizeof path, "%s/" CURE_PRIVATE_DIR "/%s", prefix, cure__runtime_names[0]);
    return length < PATH_SIZE && visit(path, data);
}

static bool remove_last_name(char *path) {
    char *slash = strrchr(path, '/');
    if (slash)
        *slash = '\0';
    return slash;
}

/* This code lies one folder below the prefix (lib, or bin if it was linked statically) or two
 * (lib/x86_64-linux-gnu). Failing that, cure may be installed where it was configured to be. */
bool cure__visit_own_runtimes(visitor *visit, void *data) {
    char path[PATH_SIZE];
    Dl_info info;
    struct link_map *object;
    if (dladdr1(cure__runtime_names, &info, (void **)&object, RTLD_DL_LINKMAP) &&
        realpath(*object->l_name ? object->l_name : "/proc/self/exe", path) &&
        remove_last_name(path)) {
        for (int depth = 1; depth <= 2 && remove_last_name(path); depth++)
            if (visit_own_runtime(path, visit, data))
                return true;
    }
    return visit_own_runtime(CURE_INSTALL_PREFIX, visit, data);
}

const char *cure__variable(const char *name) {
    return secure_getenv(name);
}

void cure__resolve_path(char path[PATH_SIZE]) {
    char resolved[PATH_SIZE];
    if (realpath(path, resolved))
        snprintf(path, PATH_SIZE, "%s", resolved);
}
