#include "read/binary/folder.h"

#include <fts.h>
#include <string.h>
#include <unistd.h>

static bool named_as_library(const char *name) {
    return g_str_has_suffix(name, ".so") || strstr(name, ".so.");
}

static bool ends_in_one(const char *name, const char *const *endings) {
    while (*endings && !g_str_has_suffix(name, *endings))
        endings++;
    return *endings != NULL;
}

/* A program that has come through a zip file is no longer executable, but seldom has an ending.
 * Nearly all of a Python environment is sources, which are spared the system call. */
static bool may_be_linked(const FTSENT *entry) {
    static const char *const sources[] = {".py", ".pyc", ".pyi", ".h", ".hpp", ".cuh", NULL};
    const char *name = entry->fts_name;
    return named_as_library(name) || !strchr(name, '.') ||
           (!ends_in_one(name, sources) && access(entry->fts_path, X_OK) == 0);
}

static const struct binary *read_binary(folder *self, library_search *search, const char *path) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autoptr(GError) error = NULL;
    const struct binary *file = search_read(search, path, &error);
    if (file && !file->has_sections)
        g_ptr_array_add(self->opaque, g_strdup(path));
    else if (file && g_hash_table_add(self->seen, (void *)file))
        g_ptr_array_add(self->binaries, (void *)file);
    else if (!file && error->code == BINARY_ERROR_DAMAGED)
        g_ptr_array_add(self->damaged, g_strdup_printf("%s %s", path, error->message));
    else if (!file && error->code == BINARY_ERROR_UNREADABLE)
        g_ptr_array_add(self->unreadable, g_strdup(path));
    return file;
}

/* pip and setuptools carry these for starting scripts, on every system. */
static void add_windows_file(folder *self, const FTSENT *entry) {
    if (!g_regex_match_simple("/(distlib|setuptools|_?distutils|installer)/.*\\.exe$",
                              entry->fts_path, G_REGEX_RAW, 0))
        g_ptr_array_add(self->windows, g_strdup(entry->fts_path));
}

static void read_file(folder *self, library_search *search, const FTSENT *entry) {
    static const char *const unlinked[] = {".a", ".o", ".fatbin", ".cubin", ".ptx", NULL};
    static const char *const windows[] = {".dll", ".pyd", ".exe", ".DLL", ".EXE", NULL};
    const char *name = entry->fts_name;
    if (ends_in_one(name, windows))
        add_windows_file(self, entry);
    else if (ends_in_one(name, unlinked))
        g_ptr_array_add(self->unlinked, g_strdup(entry->fts_path));
    else if (g_str_has_suffix(name, ".whl") && !g_str_has_suffix(name, "-any.whl"))
        g_ptr_array_add(self->opaque, g_strdup(entry->fts_path));
    else if (may_be_linked(entry) && read_binary(self, search, entry->fts_path) &&
             named_as_library(name))
        search_offer(search, entry->fts_path);
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

folder *folder_read(library_search *search, const char *path) {
    folder *self = g_new(folder, 1);
    *self = (folder){.binaries = g_ptr_array_new(),
                     .damaged = g_ptr_array_new_with_free_func(g_free),
                     .unreadable = g_ptr_array_new_with_free_func(g_free),
                     .opaque = g_ptr_array_new_with_free_func(g_free),
                     .windows = g_ptr_array_new_with_free_func(g_free),
                     .unlinked = g_ptr_array_new_with_free_func(g_free),
                     .seen = g_hash_table_new(NULL, NULL)};

    FTS *walk = fts_open((char *[]){(char *)path, NULL},
                         FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, by_name);
    if (!walk) {
        g_ptr_array_add(self->unreadable, g_strdup(path));
        return self;
    }
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
            g_ptr_array_add(self->unreadable, g_strdup(entry->fts_path));
        else if (entry->fts_info == FTS_D && strcmp(entry->fts_name, "stubs") == 0)
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP)
            read_file(self, search, entry);
    }
    fts_close(walk);

    /* Beside a finished product, these are only what it was made of. */
    bool finished = folder_has_gpu_code(self);
    for (size_t i = 0; !finished && i < self->unlinked->len; i++)
        read_binary(self, search, self->unlinked->pdata[i]);
    return self;
}

bool folder_has_gpu_code(const folder *self) {
    for (size_t i = 0; i < self->binaries->len; i++)
        if (((const struct binary *)self->binaries->pdata[i])->code.modules->len > 0)
            return true;
    return false;
}

void folder_free(folder *self) {
    g_hash_table_unref(self->seen);
    g_ptr_array_unref(self->unlinked);
    g_ptr_array_unref(self->windows);
    g_ptr_array_unref(self->opaque);
    g_ptr_array_unref(self->unreadable);
    g_ptr_array_unref(self->damaged);
    g_ptr_array_unref(self->binaries);
    g_free(self);
}

static void offer_all(library_search *search, const char *parent, const char *package) {
    g_autofree char *path = g_build_filename(parent, package, "lib", NULL);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *library = g_build_filename(path, name, NULL);
        if (named_as_library(name))
            search_offer(search, library);
    }
}

void folder_offer_packages(library_search *search, const char *path) {
    g_autofree char *packages = g_canonicalize_filename(path, NULL);
    char *end = g_strrstr(packages, "-packages/");
    if (!end)
        return;
    end[strlen("-packages")] = '\0';

    offer_all(search, packages, "torch");
    g_autofree char *nvidia = g_build_filename(packages, "nvidia", NULL);
    g_autoptr(GDir) listing = g_dir_open(nvidia, 0, NULL);
    for (const char *package; listing && (package = g_dir_read_name(listing));)
        offer_all(search, nvidia, package);
}
