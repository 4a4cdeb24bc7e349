/* Libraries that are missing, that come from the wrong place, or that do not belong together. */
#include "diagnose/binary/binary.h"

#include <string.h>

#include <cure/cuda/types.h>

#include "diagnose/binary/words.h"
#include "read/binary/soname.h"

struct library_check {
    report *findings;
    const struct subject *subject;
    const struct target_machine *machine;
    bool fatal;
};

static struct check add(struct library_check *self, const struct binary *file,
                        enum severity severity, const char *id, const char *summary) {
    struct check check = check_binary(self->findings, severity, id, "%s", summary);
    check.finding->input = report_copy(self->findings, file->shown_path);
    self->fatal |= severity == SEVERITY_ERROR;
    return check;
}

static const char *found_words(enum found_by found_by) {
    static const char *const words[] = {
        [FOUND_GIVEN] = "given by name",
        [FOUND_RPATH] = "found by RPATH",
        [FOUND_LIBRARY_PATH] = "found by LD_LIBRARY_PATH",
        [FOUND_RUNPATH] = "found by RUNPATH",
        [FOUND_NEARBY] = "found in the same environment",
        [FOUND_SYSTEM] = "found by ld.so.conf",
    };
    return words[found_by];
}

static void tell_place(struct check check, const struct loaded *file) {
    check_saw(check, "%s is %s, %s", binary_name(file->binary), file->binary->shown_path,
              found_words(file->found_by));
}

static bool starts_a_program(const struct loaded *file) {
    while (file->needed_by)
        file = file->needed_by;
    return file->binary->type == BINARY_PROGRAM;
}

static enum severity weigh_missing(const struct library_check *self,
                                   const struct missing *missing) {
    const struct binary *user = missing->needed_by->binary;
    bool cuda = soname_is_toolkit(missing->name);
    bool here = !self->machine->elsewhere;
    if (missing->damage)
        return SEVERITY_ERROR;
    if (!here && !binary_is_native(user))
        return SEVERITY_NOTE;
    if (missing->on_demand)
        return SEVERITY_WARNING;
    /* In a folder, bindings to optional libraries abound. What has kernels is meant to work. */
    if (self->subject->loose && !(cuda && user->code.modules->len > 0))
        return SEVERITY_NOTE;
    if (starts_a_program(missing->needed_by))
        return SEVERITY_ERROR;
    /* A library gets others from the process that loads it, and CUDA's when it is installed. */
    return cuda && (here || binary_is_packaged(user)) ? SEVERITY_ERROR : SEVERITY_WARNING;
}

static void report_missing(struct library_check *self, const struct missing *missing) {
    report *findings = self->findings;
    const struct binary *user = missing->needed_by->binary;
    enum severity severity = weigh_missing(self, missing);
    if (severity == SEVERITY_NOTE && !soname_is_toolkit(missing->name))
        return;

    struct check check = add(self, user, severity, "missing-library",
                             report_string(findings, "%s %s %s, which %s", user->shown_path,
                                           missing->on_demand ? "opens" : "needs", missing->name,
                                           missing->damage ? "is damaged" : "is not found"));
    check.finding->brief = severity == SEVERITY_NOTE;
    if (missing->damage) {
        check_saw(check, "%s", missing->damage->message);
        check_fix(check, "reinstall that file, or remove it");
        return;
    }

    const GPtrArray *others = missing->others;
    for (size_t i = 0; i < others->len; i++)
        check_saw(check, "%s is another version, which cannot stand in for it",
                  (const char *)others->pdata[i]);
    if (self->machine->elsewhere)
        check_saw(check, "any GPU code in it is unchecked");
    check_fix(check, "install %s, or add the folder that has it to LD_LIBRARY_PATH", missing->name);
    if (others->len > 0)
        check_fix(check, "or use a build for the version that is installed");
}

/* Parts of one library, which share private interfaces. */
static bool are_parts(const struct binary *a, const struct binary *b) {
    static const char *const libraries[] = {"libcublas", "libcudnn"};
    for (size_t i = 0; i < G_N_ELEMENTS(libraries); i++)
        if (g_str_has_prefix(binary_name(a), libraries[i]) &&
            g_str_has_prefix(binary_name(b), libraries[i]))
            return soname_version(binary_name(a)) == soname_version(binary_name(b));
    return false;
}

static void fix_by_one_installation(struct check check, const struct loaded *a,
                                    const struct loaded *b) {
    const struct loaded *intruder = b->found_by == FOUND_LIBRARY_PATH ? b : a;
    g_autofree char *place = g_path_get_dirname(intruder->binary->path);
    if (intruder->found_by == FOUND_LIBRARY_PATH)
        check_fix(check, "take %s out of LD_LIBRARY_PATH", place);
    check_fix(check, "keep one complete installation of CUDA's libraries on the search path");
}

static void report_mixed(struct library_check *self, const struct loaded *a, const struct loaded *b,
                         const char *lacking) {
    struct check check =
        add(self, a->binary, lacking ? SEVERITY_ERROR : SEVERITY_WARNING, "mixed-libraries",
            report_string(self->findings, "%s and %s come from different installations%s",
                          binary_name(a->binary), binary_name(b->binary),
                          lacking ? ", and do not fit" : ""));
    tell_place(check, a);
    tell_place(check, b);
    if (lacking)
        check_saw(check, "the first needs the symbol %s, which the second lacks", lacking);
    fix_by_one_installation(check, a, b);
}

/* Compares a library with the first part of its kind that was loaded. */
static void check_parts(struct library_check *self, const struct loaded *file,
                        GHashTable *reported) {
    const GPtrArray *files = self->subject->map->files;
    for (size_t i = 0; files->pdata[i] != file; i++) {
        const struct loaded *first = files->pdata[i];
        if (!are_parts(first->binary, file->binary))
            continue;
        if (strcmp(first->binary->real_folder, file->binary->real_folder) != 0 &&
            g_hash_table_add(reported, (void *)first))
            report_mixed(self, first, file, NULL);
        return;
    }
}

/* One finding for each folder that shadows. */
static void check_shadowing(struct library_check *self, const struct loaded *file,
                            GHashTable *by_folder) {
    if (!file->shadowed || !soname_is_toolkit(binary_name(file->binary)))
        return;
    char *place = g_path_get_dirname(file->binary->path);
    struct check check = {self->findings, g_hash_table_lookup(by_folder, place)};
    if (!check.finding) {
        check = add(self, file->binary, SEVERITY_WARNING, "shadowed-library",
                    report_string(self->findings,
                                  "LD_LIBRARY_PATH puts other CUDA libraries before those of %s",
                                  self->subject->name));
        check_fix(check, "take %s out of LD_LIBRARY_PATH", place);
    }
    check_saw(check, "%s is loaded in place of %s", file->binary->shown_path,
              file->shadowed->shown_path);
    g_hash_table_insert(by_folder, place, check.finding);
}

static void check_stub(struct library_check *self, const struct loaded *file) {
    const char *name = binary_name(file->binary);
    if (!g_str_has_suffix(file->binary->real_folder, "/stubs") || !file->needed_by)
        return;
    /* A stub of the driver that every program gets is a fault of the machine. */
    if (soname_is_driver(name) ? file->found_by != FOUND_RPATH && file->found_by != FOUND_RUNPATH
                               : !soname_is_toolkit(name))
        return;

    struct check check =
        add(self, file->needed_by->binary, SEVERITY_ERROR, "stub-library",
            report_string(self->findings, "%s loads a stub of %s, which is only for linking",
                          file->needed_by->binary->shown_path, name));
    tell_place(check, file);
    if (soname_is(name, "libcuda"))
        check_saw(check, "its calls return %s",
                  check_status(self->findings, CURE_RUNTIME, cudaErrorStubLibrary));
    check_fix(check, "give the stubs to the linker with -L alone, and keep them out of -rpath and "
                     "LD_LIBRARY_PATH");
}

bool diagnose_libraries(report *findings, const struct subject *subject,
                        const struct target_machine *machine) {
    struct library_check self = {findings, subject, machine, false};
    for (size_t i = 0; i < subject->map->missing->len; i++) {
        const struct missing *missing = subject->map->missing->pdata[i];
        if (!soname_is_driver(missing->name))
            report_missing(&self, missing);
    }

    g_autoptr(GHashTable) mixed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) shadowing = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < subject->map->files->len; i++) {
        const struct loaded *file = subject->map->files->pdata[i];
        check_stub(&self, file);
        if (file->opened_driver)
            check_stub(&self, file->opened_driver);
        check_shadowing(&self, file, shadowing);
        check_parts(&self, file, mixed);
        if (file->lacking) {
            report_mixed(&self, file, file->incomplete, file->lacking);
            g_hash_table_add(mixed, (void *)file);
        }
    }
    return !self.fatal;
}
