/* The machine that code is judged for. */
#include "diagnose/binary/binary.h"

#include <cure/cuda/types.h>

#include "diagnose/binary/words.h"
#include "diagnose/releases.h"

static void add_architecture(GArray *architectures, int architecture) {
    for (size_t i = 0; i < architectures->len; i++)
        if (g_array_index(architectures, int, i) == architecture)
            return;
    if (architecture)
        g_array_append_val(architectures, architecture);
}

/* Where CUDA does not start, NVML may still know the GPUs, so that a program is judged anyway. */
struct target_machine target_here(report *findings, const struct machine *machine,
                                  GArray *architectures) {
    const struct cuda_probe *cuda = &machine->cuda;
    bool no_compiler = false;
    for (int i = 0; i < cuda->count; i++) {
        add_architecture(architectures, cuda->gpus[i].architecture);
        no_compiler |= cuda->gpus[i].status == CUDA_ERROR_JIT_COMPILER_NOT_FOUND;
    }
    for (unsigned i = 0; !cuda->started && i < machine->nvml.count; i++)
        add_architecture(architectures, machine->nvml.gpus[i].architecture);
    return (struct target_machine){.architectures = architectures,
                                   .driver = cuda->started ? cuda->version : 0,
                                   .environment = machine->environment,
                                   .no_compiler = no_compiler,
                                   .broken = report_has(findings, SEVERITY_ERROR)};
}

static bool check_pair(report *findings, int gpu, int driver) {
    const cure_architecture *entry = architecture_find(gpu);
    if (!entry) {
        check_machine(findings, SEVERITY_WARNING, "unknown-gpu",
                      "sm_%d is no GPU that cure knows, so the general rules are applied", gpu);
        return true;
    }
    bool too_old = driver && driver < entry->first_toolkit;
    bool too_new = entry->last_driver && driver > release_of_driver_branch(entry->last_driver);
    if (!too_old && !too_new)
        return true;

    struct check check = check_machine(findings, SEVERITY_ERROR, "driver-lacks-gpu",
                                       "a driver for CUDA %s does not support sm_%d (%s)",
                                       check_version(findings, driver), gpu, entry->name);
    if (too_old)
        check_fix(check, "that GPU needs %s", driver_words(findings, entry->first_toolkit));
    else
        check_fix(check, "the last driver for that GPU is branch %d", entry->last_driver);
    return false;
}

struct target_machine target_elsewhere(report *findings, const GArray *given, int driver,
                                       GArray *architectures) {
    struct target_machine target = {architectures, driver, .elsewhere = true};
    for (size_t i = 0; i < given->len; i++)
        add_architecture(architectures, g_array_index(given, int, i));
    for (size_t i = 0; i < architectures->len; i++)
        if (!check_pair(findings, g_array_index(architectures, int, i), target.driver))
            target.broken = true;
    if (architectures->len == 0)
        check_machine(findings, SEVERITY_NOTE, "unchecked",
                      "unchecked: whether the GPU code suits the GPU, since there is no --gpu");
    return target;
}
