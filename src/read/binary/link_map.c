#include "read/binary/link_map.h"

#include <string.h>

#include "read/binary/soname.h"
#include "read/binary/symbols.h"

/* What libraries open with dlopen(), and cannot do without. */
static const struct {
    const char *user;
    const char *part;
} parts[] = {
    {"libcudnn.so.8", "libcudnn_ops_infer.so.8"},
    {"libcudnn.so.8", "libcudnn_cnn_infer.so.8"},
    {"libcudnn.so.9", "libcudnn_graph.so.9"},
    {"libcudnn.so.9", "libcudnn_ops.so.9"},
    {"libcudnn.so.9", "libcudnn_cnn.so.9"},
    {"libcudnn.so.9", "libcudnn_adv.so.9"},
    {"libcudnn_graph.so.9", "libcudnn_engines_precompiled.so.9"},
    {"libcudnn_graph.so.9", "libcudnn_engines_runtime_compiled.so.9"},
    {"libcudnn_graph.so.9", "libcudnn_heuristic.so.9"},
};

static void free_missing(void *data) {
    struct missing *missing = data;
    g_clear_error(&missing->damage);
    g_clear_pointer(&missing->others, g_ptr_array_unref);
    g_free(missing->name);
    g_free(missing);
}

static void free_loaded(void *data) {
    struct loaded *file = data;
    g_free(file->opened_driver);
    g_free(file->lacking);
    g_free(file);
}

link_map *link_map_new(library_search *search) {
    link_map *self = g_new(link_map, 1);
    *self = (link_map){.search = search,
                       .files = g_ptr_array_new_with_free_func(free_loaded),
                       .missing = g_ptr_array_new_with_free_func(free_missing),
                       .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return self;
}

void link_map_free(link_map *self) {
    g_hash_table_unref(self->names);
    g_ptr_array_unref(self->missing);
    g_ptr_array_unref(self->files);
    g_free(self);
}

const struct loaded *link_map_find(const link_map *self, const char *soname) {
    return g_hash_table_lookup(self->names, soname);
}

static struct loaded *keep(link_map *self, struct loaded file) {
    for (size_t i = 0; i < self->files->len; i++) {
        struct loaded *known = self->files->pdata[i];
        if (known->binary == file.binary)
            return known;
    }
    struct loaded *kept = g_new(struct loaded, 1);
    *kept = file;
    g_ptr_array_add(self->files, kept);
    if (file.binary->soname && !link_map_find(self, file.binary->soname))
        g_hash_table_insert(self->names, g_strdup(file.binary->soname), kept);
    return kept;
}

static void load(link_map *self, const struct loaded *user, const char *name, bool on_demand) {
    if (g_hash_table_contains(self->names, name))
        return;
    struct loaded found;
    GError *damage = NULL;
    if (search_find(self->search, user, name, &found, &damage)) {
        g_hash_table_insert(self->names, g_strdup(name), keep(self, found));
        return;
    }
    struct missing *missing = g_new(struct missing, 1);
    *missing = (struct missing){g_strdup(name), user, on_demand, damage};
    g_ptr_array_add(self->missing, missing);
    g_hash_table_insert(self->names, g_strdup(name), NULL);
}

static void load_needs(link_map *self, const struct loaded *user) {
    const struct binary *file = user->binary;
    for (size_t i = 0; i < file->needed->len; i++)
        load(self, user, file->needed->pdata[i], false);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (g_strcmp0(file->soname, parts[i].user) == 0)
            load(self, user, parts[i].part, true);

    if (file->compiler_version && file->soname && g_str_has_prefix(file->soname, "libnvrtc.so")) {
        g_autofree char *builtins =
            g_strdup_printf("libnvrtc-builtins.so.%d.%d", file->compiler_version / 1000,
                            file->compiler_version % 1000 / 10);
        load(self, user, builtins, true);
    }
}

/* The loader only warns of what it cannot preload. */
static void preload(link_map *self, const struct loaded *user) {
    const char *list = g_getenv("LD_PRELOAD");
    g_auto(GStrv) names = g_strsplit_set(list ? list : "", ": ", -1);
    for (char **name = names; *name; name++) {
        struct loaded found;
        if (**name && search_find(self->search, user, *name, &found, NULL))
            keep(self, found);
    }
}

void link_map_add(link_map *self, const struct binary *file) {
    /* Python's extension modules are opened by path, and many share a soname such as _C.so. */
    if (file->soname && soname_is_toolkit(file->soname) && link_map_find(self, file->soname))
        return;

    size_t first = self->files->len;
    const struct loaded *given = keep(self, (struct loaded){.binary = file});
    if (first == 0 && file->type != BINARY_OBJECT)
        preload(self, given);
    for (size_t i = first; i < self->files->len; i++)
        load_needs(self, self->files->pdata[i]);
}

/* PyTorch has a library whose one job is to be loaded first, and bring in NVIDIA's. */
static int rank(const struct binary *file) {
    if (soname_is(binary_name(file), "libtorch_global_deps"))
        return 0;
    return soname_is_toolkit(binary_name(file)) ? 2 : 1;
}

/* The order that the likeliest process would load libraries in: a framework's largest comes early,
 * so that its search path finds NVIDIA's. */
static int by_precedence(const void *a, const void *b) {
    const struct binary *one = *(const struct binary *const *)a;
    const struct binary *other = *(const struct binary *const *)b;
    int order = rank(one) - rank(other);
    return order ? order
                 : (one->code.size < other->code.size) - (one->code.size > other->code.size);
}

void link_map_add_all(link_map *self, GPtrArray *libraries) {
    g_ptr_array_sort(libraries, by_precedence);
    for (size_t i = 0; i < libraries->len; i++)
        link_map_add(self, libraries->pdata[i]);
}

static void find_lacking(const link_map *self, struct loaded *user) {
    for (size_t i = 0; i < user->binary->needed->len && !user->lacking; i++) {
        const char *name = user->binary->needed->pdata[i];
        const struct loaded *library = link_map_find(self, name);
        /* A package's own copy is the one that it was built with. */
        bool foreign = library && (library->found_by == FOUND_LIBRARY_PATH ||
                                   library->found_by == FOUND_SYSTEM);
        if (foreign && soname_is_toolkit(name) &&
            strcmp(user->binary->real_folder, library->binary->real_folder) != 0)
            user->lacking = symbols_find_lacking(user->binary, library->binary);
        user->incomplete = user->lacking ? library : NULL;
    }
}

/* A runtime opens the driver by the search path of the file that holds it. */
static void find_opened_driver(const link_map *self, struct loaded *file) {
    struct loaded driver;
    bool holds_runtime = file->needed_by ? soname_is(binary_name(file->binary), "libcudart")
                                         : file->binary->runtime == RUNTIME_STATIC;
    if (holds_runtime && !link_map_find(self, "libcuda.so.1") &&
        search_find(self->search, file, "libcuda.so.1", &driver, NULL))
        file->opened_driver = g_memdup2(&driver, sizeof driver);
}

void link_map_finish(link_map *self) {
    for (size_t i = 0; i < self->files->len; i++) {
        find_lacking(self, self->files->pdata[i]);
        find_opened_driver(self, self->files->pdata[i]);
    }
    for (size_t i = 0; i < self->missing->len; i++) {
        struct missing *missing = self->missing->pdata[i];
        missing->others = search_other_versions(self->search, missing->needed_by, missing->name);
    }
}
