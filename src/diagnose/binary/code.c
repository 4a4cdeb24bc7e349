/* Holds the GPU code and the runtime of a process against a GPU and a driver. */
#include "diagnose/binary/binary.h"

#include <string.h>

#include <cure/cuda/types.h>

#include "diagnose/binary/words.h"
#include "diagnose/releases.h"
#include "read/binary/soname.h"

/* A library beside one with this many times its GPU code is an optional part of that. */
enum { MINOR_PART = 4 };

struct code_check {
    report *findings;
    const struct subject *subject;
    const struct target_machine *machine;
    bool runtime_refuses; /* so the driver never sees the code */
};

static const struct binary *file_at(const struct code_check *self, size_t index) {
    return ((const struct loaded *)self->subject->map->files->pdata[index])->binary;
}

static size_t file_count(const struct code_check *self) {
    return self->subject->map->files->len;
}

static bool is_nvidias(const struct binary *file) {
    return soname_is_toolkit(binary_name(file));
}

/* Frameworks link these of NVIDIA's libraries, but call them only on request. */
static bool is_linked_in_case(const struct code_check *self, const struct loaded *loaded) {
    const char *name = binary_name(loaded->binary);
    bool asked_for = loaded->needed_by ? loaded->needed_by->binary->type == BINARY_PROGRAM
                                       : !self->subject->loose;
    return !asked_for && (soname_is(name, "libcufile") || soname_is(name, "libcusparseLt") ||
                          soname_is(name, "libnvshmem_host"));
}

static bool check_runtime(const struct code_check *self) {
    int driver = self->machine->driver;
    report *findings = self->findings;
    for (size_t i = 0; driver && i < file_count(self); i++) {
        const struct binary *file = file_at(self, i);
        int needed = release_for_runtime(file->runtime_version);
        if (needed <= driver)
            continue;

        struct check check = check_file(
            self->findings, file, SEVERITY_ERROR, "runtime-too-new",
            report_string(findings, "will fail: its CUDA runtime is too new for the driver (%s)",
                          check_status(findings, CURE_RUNTIME, cudaErrorInsufficientDriver)));
        check_saw(check, "it uses the runtime of CUDA %d, and the driver supports CUDA %s",
                  file->runtime_version / 1000, check_version(findings, driver));
        fix_by_newer_driver(check, needed);
        check_fix(check, "or use a build for CUDA %d", driver / 1000);
        return false;
    }
    return true;
}

static bool is_set(const struct code_check *self, const char *variable) {
    return g_strcmp0(g_environ_getenv(self->machine->environment, variable), "1") == 0;
}

/* Each of these two settings has two names. Each returns the one that is set, or NULL. */
static const char *forcing_ptx(const struct code_check *self) {
    return is_set(self, "CUDA_FORCE_PTX_JIT") ? "CUDA_FORCE_PTX_JIT"
           : is_set(self, "CUDA_FORCE_JIT")   ? "CUDA_FORCE_JIT"
                                              : NULL;
}

static const char *forbidding_ptx(const struct code_check *self) {
    return is_set(self, "CUDA_DISABLE_PTX_JIT") ? "CUDA_DISABLE_PTX_JIT"
           : is_set(self, "CUDA_DISABLE_JIT")   ? "CUDA_DISABLE_JIT"
                                                : NULL;
}

static struct code_fit judge(const struct code_check *self, const struct binary *file, int gpu) {
    struct target target = {.architecture = gpu,
                            .driver = self->runtime_refuses ? 0 : self->machine->driver,
                            .ptx_only = forcing_ptx(self),
                            .no_compiling = forbidding_ptx(self),
                            .no_compiler = self->machine->no_compiler};
    return fit_judge(&file->code, target, file->type != BINARY_PROGRAM);
}

static bool has_only_suffixed_targets(const struct module *module) {
    for (size_t i = 0; i < module->image_count; i++)
        if (!module->images[i].suffix)
            return false;
    return true;
}

/* Packages hold libraries that they open only on certain GPUs, or for certain operations. */
static bool is_optional(const struct code_check *self, const struct loaded *loaded,
                        const struct code_fit *result, int gpu) {
    if (!self->subject->loose || loaded->needed_by)
        return false;
    g_autofree char *place = g_path_get_dirname(loaded->binary->path);
    for (size_t i = 0; i < file_count(self); i++) {
        const struct binary *other = file_at(self, i);
        g_autofree char *other_place = g_path_get_dirname(other->path);
        if (strcmp(place, other_place) == 0 &&
            (has_only_suffixed_targets(result->module) ||
             other->code.size / MINOR_PART > loaded->binary->code.size) &&
            judge(self, other, gpu).fit == FIT_MACHINE_CODE)
            return true;
    }
    return false;
}

static void fix_by_other_code(struct check check, const struct binary *file,
                              const struct code_fit *result, int gpu) {
    const cure_architecture *entry = architecture_find(gpu);
    if (entry && entry->last_toolkit && file->runtime_version / 1000 > entry->last_toolkit / 1000)
        check_fix(check, "%s", older_build_words(check.findings, entry));
    else if (entry && (is_nvidias(file) || binary_is_packaged(file)))
        check_fix(check, "%s", newer_build_words(check.findings, entry));
    if (!is_nvidias(file))
        fix_by_building(check, result, gpu);
}

static void tell_rule(struct check check, const struct module *module, int gpu) {
    for (size_t i = 0; i < module->image_count; i++) {
        struct image plain = module->images[i];
        plain.suffix = 0;
        if (module->images[i].suffix && image_suits(&plain, gpu)) {
            check_saw(check, "%s is for %s only", image_words(check.findings, &module->images[i]),
                      module->images[i].suffix == 'a' ? "that one GPU" : "that family of GPUs");
            return;
        }
    }
}

static void tell_code(struct check check, const struct binary *file,
                      const struct code_fit *result) {
    if (result->affected < result->total)
        check_saw(check,
                  "this concerns %zu of the %zu source files with kernels, such as one with %s",
                  result->affected, result->total, module_words(check.findings, result->module));
    else
        check_saw(check, "it has %s", code_words(check.findings, &file->code));
}

static bool has_relocatable_code(const struct gpu_code *code) {
    for (size_t i = 0; i < code->modules->len; i++)
        if (((const struct module *)code->modules->pdata[i])->images[0].relocatable)
            return true;
    return false;
}

static void tell_fix(struct check check, const struct code_check *self, const struct binary *file,
                     const struct code_fit *result, int gpu) {
    report *findings = self->findings;
    const char *driver = check_version(findings, self->machine->driver);
    const struct image *image = result->image;
    switch (result->fit) {
    case FIT_COMPRESSION_TOO_NEW:
        check_saw(check, "it is packed with zstd, and the driver supports CUDA %s", driver);
        fix_by_newer_driver(check, FIRST_DRIVER_WITH_ZSTD);
        check_fix(check, "or rebuild without --compress-mode");
        return;
    case FIT_MACHINE_CODE_TOO_NEW:
        check_saw(check, "it is of CUDA %d, and the driver supports CUDA %s", image->cuda_major,
                  driver);
        if (file->type == BINARY_OBJECT)
            check_saw(check, "a program that links it with that CUDA's runtime fails sooner (%s)",
                      check_status(findings, CURE_RUNTIME, cudaErrorInsufficientDriver));
        fix_by_newer_driver(check, image_release(image));
        check_fix(check, "or rebuild with CUDA %d", self->machine->driver / 1000);
        return;
    case FIT_PTX_TOO_NEW:
        check_saw(check, "the PTX is version %d.%d, from CUDA %s, and the driver supports CUDA %s",
                  image->ptx_version / 10, image->ptx_version % 10,
                  check_version(findings, image_release(image)), driver);
        fix_by_newer_driver(check, image_release(image));
        break;
    case FIT_COMPILING_FORBIDDEN:
        check_saw(check, "it runs only while an earlier compilation stays in the driver's cache");
        check_fix(check, "unset %s", forbidding_ptx(self));
        break;
    case FIT_NO_COMPILER:
        check_fix(check, "install the driver's libnvidia-ptxjitcompiler.so.1");
        break;
    default:
        tell_rule(check, result->module, gpu);
        if (has_relocatable_code(&file->code))
            check_saw(check, "code built with -rdc may report this as %s",
                      check_status(findings, CURE_RUNTIME, cudaErrorSymbolNotFound));
    }
    fix_by_other_code(check, file, result, gpu);
}

static struct check report_failure(const struct code_check *self, const struct binary *file,
                                   const struct code_fit *result, int gpu, enum severity severity) {
    static const struct {
        const char *id;
        const char *reason;
        cudaError_t status;
    } failures[] = {
        [FIT_COMPILING_FORBIDDEN] = {"compiling-forbidden",
                                     "it has only PTX, which the driver is told not to compile",
                                     cudaErrorJitCompilationDisabled},
        [FIT_NO_COMPILER] = {"no-ptx-compiler", "it has only PTX, and the driver has no compiler",
                             cudaErrorJitCompilerNotFound},
        [FIT_MACHINE_CODE_TOO_NEW] = {"machine-code-too-new",
                                      "its machine code is too new for the driver",
                                      cudaErrorInvalidKernelImage},
        [FIT_COMPRESSION_TOO_NEW] = {"compression-too-new", "the driver cannot unpack its code",
                                     cudaErrorInvalidKernelImage},
        [FIT_PTX_TOO_NEW] = {"ptx-too-new", "its PTX is too new for the driver",
                             cudaErrorUnsupportedPtxVersion},
        [FIT_NO_CODE] = {"no-code-for-gpu", "it has no code for that GPU",
                         cudaErrorNoKernelImageForDevice},
    };

    report *findings = self->findings;
    struct check check = check_file(
        self->findings, file, severity, failures[result->fit].id,
        report_string(findings, "%s fail on sm_%d: %s (%s)",
                      severity == SEVERITY_ERROR ? "will" : "may", gpu,
                      failures[result->fit].reason,
                      check_status(findings, CURE_RUNTIME, failures[result->fit].status)));
    tell_code(check, file, result);
    if (severity != SEVERITY_ERROR)
        check_saw(check, "that does no harm unless those kernels are launched on that GPU");

    tell_fix(check, self, file, result, gpu);
    return check;
}

static struct check report_compiling(const struct code_check *self, const struct binary *file,
                                     const struct code_fit *result, int gpu) {
    struct check check = check_file(
        self->findings, file, SEVERITY_WARNING, "slow-first-start",
        report_string(
            self->findings,
            "has only PTX for sm_%d, which the driver must compile first: that can be slow", gpu));
    tell_code(check, file, result);
    if (is_set(self, "CUDA_CACHE_DISABLE"))
        check_saw(check, "CUDA_CACHE_DISABLE=1 makes every start as slow as the first");
    fix_by_other_code(check, file, result, gpu);
    return check;
}

struct code_summary {
    bool any_code;
    bool fails;
    bool compiles;
    int least_driver;
    struct check nvidias[FIT_NO_CODE + 1]; /* NVIDIA's libraries share a finding for each fit */
};

static void judge_file(const struct code_check *self, const struct loaded *loaded, int gpu,
                       struct code_summary *outcome) {
    const struct binary *file = loaded->binary;
    struct code_fit result = judge(self, file, gpu);
    outcome->any_code |= result.fit != FIT_NO_KERNELS;
    outcome->compiles |= result.fit == FIT_COMPILED_PTX;
    outcome->least_driver = MAX(outcome->least_driver, result.least_driver);
    outcome->least_driver = MAX(outcome->least_driver, release_for_runtime(file->runtime_version));
    if (result.fit <= FIT_MACHINE_CODE || (result.partial && is_nvidias(file)))
        return;

    bool fatal = result.fit != FIT_COMPILED_PTX && !result.partial &&
                 !is_optional(self, loaded, &result, gpu);
    outcome->fails |= fatal;
    struct check *shared = &outcome->nvidias[result.fit];
    if (is_nvidias(file) && shared->finding &&
        (!fatal || shared->finding->severity == SEVERITY_ERROR)) {
        check_saw(*shared, "the same holds for %s", binary_name(file));
        return;
    }
    struct check check =
        result.fit == FIT_COMPILED_PTX
            ? report_compiling(self, file, &result, gpu)
            : report_failure(self, file, &result, gpu, fatal ? SEVERITY_ERROR : SEVERITY_WARNING);
    if (forcing_ptx(self)) {
        check_saw(check, "%s=1 makes the driver pass over machine code", forcing_ptx(self));
        check.finding->fixes.count = 0;
        check_fix(check, "unset %s", forcing_ptx(self));
    }
    if (is_nvidias(file))
        *shared = check;
}

static void judge_gpu(const struct code_check *self, int gpu, bool hindered) {
    struct code_summary outcome = {0};
    for (size_t i = 0; i < file_count(self); i++) {
        const struct loaded *loaded = self->subject->map->files->pdata[i];
        if (!is_linked_in_case(self, loaded))
            judge_file(self, loaded, gpu, &outcome);
    }
    if (!outcome.any_code || outcome.fails || hindered)
        return;

    report *findings = self->findings;
    const cure_architecture *entry = architecture_find(gpu);
    int driver = self->machine->driver;
    int least = MAX(outcome.least_driver, entry ? entry->first_toolkit : 0);
    struct check check = check_binary(
        findings, SEVERITY_NOTE, "will-run", "%s will run on sm_%d with %s%s", self->subject->name,
        gpu,
        driver ? report_string(findings, "a driver for CUDA %s", check_version(findings, driver))
               : driver_words(findings, least),
        outcome.compiles ? ", once its PTX is compiled" : "");
    check.finding->input = report_copy(findings, self->subject->name);
}

void diagnose_code(report *findings, const struct subject *subject,
                   const struct target_machine *machine, bool hindered) {
    struct code_check self = {findings, subject, machine, false};
    self.runtime_refuses = !check_runtime(&self);
    for (size_t i = 0; !self.runtime_refuses && i < file_count(&self); i++)
        if (file_at(&self, i)->compiler_version)
            diagnose_compiler(findings, file_at(&self, i), machine);
    for (size_t i = 0; i < machine->architectures->len; i++)
        judge_gpu(&self, g_array_index(machine->architectures, int, i),
                  hindered || self.runtime_refuses || machine->broken);
}
