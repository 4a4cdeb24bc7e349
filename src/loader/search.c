#include "loader/search.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "driver/driver.h"
#include "loader/failure.h"

enum { LINE_SIZE = 1024 };

struct runtime_search {
    struct runtime *found;
    char tried[FAILURE_SIZE];
};

/* Adds a line to the list of what was tried, unless it is there already. */
PRINTF(2, 3) static void note(struct runtime_search *search, const char *format, ...) {
    char line[LINE_SIZE] = "\n  ";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + strlen(line), sizeof line - strlen(line), format, arguments);
    va_end(arguments);
    size_t used = strlen(search->tried), length = strlen(line);
    if (!strstr(search->tried, line) && used + length < sizeof search->tried)
        memcpy(search->tried + used, line, length + 1);
}

static bool is_of_type(const char *path, unsigned type) {
    struct stat status;
    return stat(path, &status) == 0 && (status.st_mode & S_IFMT) == type;
}

/* Returns the newest CUDA that the driver runs, or 0 without a driver. */
static int driver_version(void) {
    const cure__driver *driver = cure__driver_open(NULL);
    int version;
    return driver && driver->cuDriverGetVersion(&version) == CUDA_SUCCESS ? version : 0;
}

/* From CUDA 11, a driver runs every runtime of its major release. Ours needs no particular one. */
static bool driver_is_too_old(const struct runtime *runtime, int driver) {
    int needed = runtime->version >= 11000 ? runtime->version / 1000 * 1000 : runtime->version;
    return driver != 0 && driver < needed && !runtime->reason;
}

/* Keeps the runtime just found only if it can work here. */
static bool keep_if_usable(struct runtime_search *search) {
    int driver = driver_version();
    if (!driver_is_too_old(search->found, driver))
        return true;
    note(search, "%s: too new for the driver, which is for CUDA %d.%d", search->found->path,
         driver / 1000, driver % 1000 / 10);
    cure__runtime_close(search->found);
    search->found = NULL;
    return false;
}

static bool try_file(const char *path, void *data) {
    struct runtime_search *search = data;
    char reason[LINE_SIZE];
    search->found = cure__runtime_open(path, reason, sizeof reason);
    if (!search->found)
        note(search, "%s", reason);
    return search->found;
}

static bool try_folder(const char *folder, void *data) {
    for (const char *const *name = cure__runtime_names; *name; name++) {
        char path[PATH_SIZE];
        if (snprintf(path, sizeof path, "%s/%s", folder, *name) < PATH_SIZE &&
            is_of_type(path, S_IFREG) && try_file(path, data) && keep_if_usable(data))
            return true;
    }
    return false;
}

static bool try_place(struct runtime_search *search, const struct search_place *place) {
    if (!place->variable) {
        note(search, "/%s", place->pattern);
        return cure__visit_folders("", place->pattern, try_folder, search);
    }
    const char *paths = cure__variable(place->variable);
    if (!paths || !*paths) {
        note(search, "$%s: not set", place->variable);
        return false;
    }
    note(search, "$%s%s%s (%.200s)", place->variable, *place->pattern ? "/" : "", place->pattern,
         paths);
    for (size_t length; *paths; paths += length + (paths[length] != '\0')) {
        length = strcspn(paths, cure__path_separator);
        char root[PATH_SIZE];
        if (length > 0 && snprintf(root, sizeof root, "%.*s", (int)length, paths) < PATH_SIZE &&
            cure__visit_folders(root, place->pattern, try_folder, search))
            return true;
    }
    return false;
}

static bool try_places(struct runtime_search *search, const struct search_place *places) {
    for (const struct search_place *place = places; place->pattern; place++)
        if (try_place(search, place))
            return true;
    return false;
}

static bool try_held(struct runtime_search *search) {
    note(search, "the libraries that the process holds");
    return cure__visit_held_runtimes(try_file, search);
}

static bool try_system(struct runtime_search *search) {
    for (const char *const *name = cure__runtime_names; *name; name++)
        if (try_file(*name, search) && keep_if_usable(search))
            return true;
    return false;
}

struct runtime *cure__search_everywhere(void) {
    struct runtime_search search = {0};
    if (!try_held(&search) && !try_places(&search, cure__chosen_places) && !try_system(&search) &&
        !try_places(&search, cure__usual_places) && !cure__visit_own_runtimes(try_file, &search))
        cure__loader_fail(cudaErrorInitializationError, true, "found no CUDA runtime; tried:%s",
                          search.tried);
    return search.found;
}

struct runtime *cure__search_path(const char *path) {
    struct runtime_search search = {0};
    if (!*path)
        note(&search, "the path is empty");
    else if (!is_of_type(path, S_IFDIR))
        try_file(path, &search);
    else if (!try_folder(path, &search))
        note(&search, "%s: holds none that can be used, under a name such as %s", path,
             cure__runtime_names[0]);
    if (!search.found)
        cure__loader_fail(cudaErrorInitializationError, true, "cannot open the CUDA runtime:%s",
                          search.tried);
    return search.found;
}
