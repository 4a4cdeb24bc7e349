#include "diagnose/binary/binary.h"

#include <string.h>

#include "diagnose/binary/words.h"
#include "diagnose/words.h"
#include "read/binary/soname.h"

static void tell_runtime(struct check check, const struct binary *file) {
    const char *linkage = file->runtime == RUNTIME_STATIC ? "static" : "shared";
    if (file->runtime != RUNTIME_ABSENT && file->runtime_version >= 10000)
        check_saw(check, "runtime: CUDA %d, %s", file->runtime_version / 1000, linkage);
    else if (file->runtime != RUNTIME_ABSENT)
        check_saw(check, "runtime: %s", linkage);
}

static void tell_ptx_version(struct check check, const struct gpu_code *code) {
    int newest = 0;
    for (size_t i = 0; i < code->modules->len; i++) {
        const struct module *module = code->modules->pdata[i];
        for (size_t j = 0; j < module->image_count; j++)
            newest = MAX(newest, module->images[j].ptx_version);
    }
    if (newest)
        check_saw(check, "PTX version: %d.%d", newest / 10, newest % 10);
}

static bool has_kernels(const struct gpu_code *code) {
    for (size_t i = 0; i < code->modules->len; i++)
        if (((const struct module *)code->modules->pdata[i])->with_kernels > 0)
            return true;
    return false;
}

bool binary_is_python(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    return g_str_has_prefix(name, "python");
}

void binary_describe(report *findings, const struct binary *file, bool in_full) {
    if (!in_full && !has_kernels(&file->code))
        return;

    const char *code = code_words(findings, &file->code);
    const char *path = report_copy(findings, file->shown_path);
    const char *name = in_full ? path : strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    struct check check =
        code ? check_binary(findings, SEVERITY_NOTE, "gpu-code", "%s has %s", name, code)
             : check_binary(findings, SEVERITY_NOTE, "no-gpu-code", "%s has no GPU code", name);
    check.finding->input = path;
    check.finding->brief = !in_full;
    if (code && !has_kernels(&file->code))
        check_saw(check, "that code has no kernels; any that it keeps as data or compiles as it "
                         "runs are unchecked");
    if (code && !gpu_code_has(&file->code, IMAGE_MACHINE_CODE) &&
        !gpu_code_has(&file->code, IMAGE_PTX))
        check_saw(check,
                  "that code is for the linker, so the GPUs are unchecked: give the program");
    if (!code && binary_is_python(file->path))
        check_saw(check, "its packages are unchecked: give their folder, site-packages");
    tell_runtime(check, file);
    tell_ptx_version(check, &file->code);
}

void diagnose_subject(report *findings, const struct subject *subject,
                      const struct target_machine *machine, GHashTable *described) {
    for (size_t i = 0; i < subject->map->files->len; i++) {
        const struct binary *file = ((const struct loaded *)subject->map->files->pdata[i])->binary;
        if (described && g_hash_table_add(described, (void *)file) &&
            !soname_is_driver(binary_name(file)))
            binary_describe(findings, file, false);
    }
    bool sound = diagnose_libraries(findings, subject, machine);
    diagnose_code(findings, subject, machine, !sound);
}

static void report_unchecked(report *findings, enum severity severity, const GPtrArray *paths,
                             const char *why, const char *fix) {
    enum { MOST_NAMED = 5 };
    if (paths->len == 0)
        return;
    struct check check = check_binary(findings, severity, "unchecked", "unchecked: %u path%s %s",
                                      paths->len, words_plural(paths->len), why);
    for (size_t i = 0; i < MIN(paths->len, MOST_NAMED); i++)
        check_saw(check, "%s", (const char *)paths->pdata[i]);
    check_fix(check, "%s", fix);
}

void diagnose_unread(report *findings, const folder *contents) {
    for (size_t i = 0; i < contents->damaged->len; i++) {
        struct check check = check_binary(findings, SEVERITY_ERROR, "damaged-file", "%s",
                                          (const char *)contents->damaged->pdata[i]);
        check_fix(check, "install or copy it again, and see that the disk is not full");
    }
    /* A gate must not pass a folder of which nothing was judged. */
    bool judged = folder_has_gpu_code(contents);
    report_unchecked(findings, judged ? SEVERITY_WARNING : SEVERITY_ERROR, contents->unreadable,
                     "that cannot be read", "run as a user who may read them");
    report_unchecked(findings, judged ? SEVERITY_NOTE : SEVERITY_ERROR, contents->opaque,
                     "that cure cannot see into",
                     "unpack a wheel first; of an ELF file, give a copy with its section table");
    bool only_windows = contents->binaries->len == 0;
    report_unchecked(findings, only_windows ? SEVERITY_ERROR : SEVERITY_NOTE, contents->windows,
                     "for Windows, which cure does not read",
                     "`cuobjdump --list-elf --list-ptx FILE` lists the GPU code of a DLL");
}

void diagnose_unreadable(report *findings, const char *path, const GError *trouble) {
    const char *id = !trouble                                ? "unchecked"
                     : trouble->code == BINARY_ERROR_NOT_ELF ? "not-elf"
                                                             : "damaged-file";
    const char *why = trouble ? trouble->message
                              : "has no section table, without which its GPU code cannot be found";
    struct check check = check_binary(findings, SEVERITY_ERROR, id, "%s %s", path, why);
    check.finding->input = report_copy(findings, path);
}
