#include "doctor/programs.h"

#include "diagnose/check.h"
#include "read/binary/soname.h"
#include "read/binary/variants.h"

static void examine_file(report *findings, library_search *search, const struct binary *file,
                         const struct target_machine *machine, GHashTable *described) {
    g_autoptr(link_map) map = link_map_new(search);
    link_map_add(map, file);
    link_map_finish(map);
    diagnose_subject(findings, &(struct subject){file->path, map, false}, machine, described);
}

/* Of the compilers in a folder only Triton's is sure to be run, or the one named in its place. */
static const struct binary *compiler_in_use(library_search *search, const struct binary *file,
                                            const struct target_machine *machine) {
    if (!binary_is_tritons(file))
        return NULL;
    const char *other = g_environ_getenv(machine->environment, "TRITON_PTXAS_PATH");
    return other ? search_read(search, other, NULL) : file;
}

/* Python packages carry tools and tests that nobody runs. */
static bool is_in_use(const struct binary *file) {
    return file->code.modules->len > 0 || !binary_is_packaged(file);
}

static bool any_error_since(const report *findings, size_t first) {
    for (size_t i = first; i < findings->findings.count; i++)
        if (report_finding(findings, i)->severity == SEVERITY_ERROR)
            return true;
    return false;
}

/* Each program is a process of its own, and all the libraries are one more. */
static void examine_folder(report *findings, library_search *search, const char *path,
                           const struct target_machine *machine) {
    size_t before = findings->findings.count;
    g_autoptr(folder) contents = folder_read(search, path);
    diagnose_unread(findings, contents);

    g_autoptr(GHashTable) described = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) libraries = g_ptr_array_new();
    for (size_t i = 0; i < contents->binaries->len; i++) {
        const struct binary *file = contents->binaries->pdata[i];
        if (file->type == BINARY_PROGRAM && file->compiler_version)
            file = compiler_in_use(search, file, machine);
        if (!file || !binary_concerns_cuda(file) || soname_is_driver(binary_name(file)))
            continue;
        if (file->type == BINARY_LIBRARY || file->compiler_version)
            g_ptr_array_add(libraries, (void *)file);
        else if (is_in_use(file))
            examine_file(findings, search, file, machine, described);
    }

    variants_drop_unused(libraries, machine->driver);
    g_autoptr(link_map) map = link_map_new(search);
    link_map_add_all(map, libraries);
    link_map_finish(map);
    struct target_machine so_far = *machine;
    so_far.broken |= any_error_since(findings, before);
    diagnose_subject(findings, &(struct subject){path, map, true}, &so_far, described);
    if (findings->findings.count == before)
        check_binary(findings, SEVERITY_NOTE, "no-gpu-code", "%s has no GPU code", path);
}

/* A bare name may be of a program on PATH, and an environment's Python stands for it. */
static char *find_operand(const char *operand) {
    char *found = g_file_test(operand, G_FILE_TEST_EXISTS) ? NULL : g_find_program_in_path(operand);
    g_autofree char *path = found ? found : g_strdup(operand);
    if (!binary_is_python(path) || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&path);

    g_autofree char *above = g_build_filename(path, "..", "..", NULL);
    g_autofree char *prefix = g_canonicalize_filename(above, NULL);
    g_autofree char *venv = g_build_filename(prefix, "pyvenv.cfg", NULL);
    g_autofree char *conda = g_build_filename(prefix, "conda-meta", NULL);
    bool environment =
        g_file_test(venv, G_FILE_TEST_EXISTS) || g_file_test(conda, G_FILE_TEST_EXISTS);
    return environment ? g_steal_pointer(&prefix) : g_steal_pointer(&path);
}

bool programs_examine(report *findings, const char *operand, const struct target_machine *machine,
                      GError **error) {
    g_autofree char *path = find_operand(operand);
    g_autoptr(library_search) search = search_new();
    folder_offer_packages(search, path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        examine_folder(findings, search, path, machine);
        return true;
    }

    g_autoptr(GError) trouble = NULL;
    const struct binary *file = search_read(search, path, &trouble);
    if (!file && trouble->code == BINARY_ERROR_UNREADABLE) {
        g_propagate_prefixed_error(error, g_steal_pointer(&trouble), "%s ", path);
        return false;
    }
    if (!file || !file->has_sections) {
        diagnose_unreadable(findings, path, trouble);
    } else {
        g_autoptr(GHashTable) described = g_hash_table_new(NULL, NULL);
        binary_describe(findings, file, true);
        g_hash_table_add(described, (void *)file);
        examine_file(findings, search, file, machine, described);
    }
    return true;
}

static bool map_concerns_cuda(const link_map *map) {
    for (size_t i = 0; i < map->files->len; i++)
        if (binary_concerns_cuda(((const struct loaded *)map->files->pdata[i])->binary))
            return true;
    return false;
}

link_map *programs_map_process(library_search *search, const char *program,
                               const char *const *libraries) {
    g_autoptr(link_map) map = link_map_new(search);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (size_t i = 0; libraries && libraries[i]; i++) {
        const struct binary *file = search_read(search, libraries[i], NULL);
        if (file) {
            search_pin(search, file);
            if (binary_concerns_cuda(file))
                g_ptr_array_add(files, (void *)file);
        }
    }

    const struct binary *file = search_read(search, program, NULL);
    if (file)
        link_map_add(map, file);
    link_map_add_all(map, files);
    link_map_finish(map);
    return map_concerns_cuda(map) ? g_steal_pointer(&map) : NULL;
}
