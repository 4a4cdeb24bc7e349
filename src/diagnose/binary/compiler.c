/* Compilers that are too new for the driver, or too old for the GPU. */
#include "diagnose/binary/binary.h"

#include "diagnose/binary/words.h"
#include "diagnose/releases.h"

/* Within a major release, only what is left as PTX is refused. */
static void report_too_new(report *findings, const struct binary *compiler, int driver) {
    bool major = compiler->compiler_version / 1000 > driver / 1000;
    struct check check = check_file(
        findings, compiler, major ? SEVERITY_WARNING : SEVERITY_NOTE, "compiler-too-new",
        major ? "makes code that the driver cannot load"
              : "is newer than the driver, which loads its machine code but not its PTX");
    check_saw(check, "it is of CUDA %s, and the driver supports CUDA %s",
              check_version(findings, compiler->compiler_version), check_version(findings, driver));
    fix_by_newer_driver(check, compiler->compiler_version);
    check_fix(check, "or use a compiler of CUDA %s or earlier%s", check_version(findings, driver),
              binary_is_tritons(compiler) ? ", and name it in TRITON_PTXAS_PATH" : "");
}

/* What a toolkit builds has PTX, and runs all the same. NVRTC is asked for the very GPU. */
static void report_too_old(report *findings, const struct binary *compiler, int gpu, int needed) {
    struct check check = check_file(
        findings, compiler, compiler->type == BINARY_LIBRARY ? SEVERITY_WARNING : SEVERITY_NOTE,
        "compiler-too-old", report_string(findings, "cannot compile for sm_%d", gpu));
    check_saw(check, "it is of CUDA %s", check_version(findings, compiler->compiler_version));
    check_fix(check, "use one of CUDA %s or later; a newer driver does not help",
              check_version(findings, needed));
}

static void report_dropped(report *findings, const struct binary *compiler, int gpu, int last) {
    struct check check = check_file(findings, compiler, SEVERITY_WARNING, "compiler-too-new",
                                    report_string(findings, "no longer compiles for sm_%d", gpu));
    check_saw(check, "it is of CUDA %s", check_version(findings, compiler->compiler_version));
    check_fix(check, "use one of CUDA %s or earlier", check_version(findings, last));
}

void diagnose_compiler(report *findings, const struct binary *compiler,
                       const struct target_machine *machine) {
    int version = compiler->compiler_version;
    if (machine->driver && version > machine->driver)
        report_too_new(findings, compiler, machine->driver);

    /* Triton carries a second ptxas for the GPUs that the first does not know. */
    for (size_t i = 0; !binary_is_tritons(compiler) && i < machine->architectures->len; i++) {
        int gpu = g_array_index(machine->architectures, int, i);
        const cure_architecture *entry = architecture_find(gpu);
        if (entry && version < entry->first_toolkit)
            report_too_old(findings, compiler, gpu, entry->first_toolkit);
        else if (entry && entry->last_toolkit && version > entry->last_toolkit)
            report_dropped(findings, compiler, gpu, entry->last_toolkit);
    }
}
