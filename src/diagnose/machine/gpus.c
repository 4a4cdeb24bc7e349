/* Each GPU that CUDA lists: whether it ran the kernel, and if not, why. */
#include "diagnose/machine/machine.h"

#include <cure/cuda/types.h>

#include "diagnose/words.h"

/* A context and the usual libraries' workspaces take about this much. */
enum { LITTLE_MEMORY = 512 << 20 };

struct gpu_check {
    report *findings;
    const struct machine *machine;
    int number;
    const struct cuda_gpu *cuda;
    const struct nvml_gpu *nvml; /* all zeros if NVML does not know it */
};

static struct check add(const struct gpu_check *gpu, enum severity severity, const char *id,
                        const char *what) {
    struct check check = check_machine(gpu->findings, severity, id, "GPU %d (%s) %s", gpu->number,
                                       gpu->cuda->name, what);
    if (gpu->cuda->status != CUDA_SUCCESS)
        check_saw(check, "%s returns %s", gpu->cuda->failed_call,
                  check_status(gpu->findings, CURE_DRIVER, gpu->cuda->status));
    return check;
}

static void tell_processes(struct check check, const struct nvml_gpu *nvml) {
    for (unsigned i = 0; i < MIN(nvml->process_count, PROCESSES_KEPT); i++)
        check_saw(check, "process %u holds %s", nvml->processes[i].pid,
                  nvml->processes[i].memory ? words_size(check.findings, nvml->processes[i].memory)
                                            : "a context");
    if (nvml->process_count > PROCESSES_KEPT)
        check_saw(check, "and there are %u more", nvml->process_count - PROCESSES_KEPT);
}

static void report_memory(const struct gpu_check *gpu, enum severity severity) {
    struct check check = add(gpu, severity, "memory-full", "has almost no free memory");
    if (gpu->nvml->memory)
        check_saw(check, "%s of %s is free", words_size(gpu->findings, gpu->nvml->free_memory),
                  words_size(gpu->findings, gpu->nvml->memory));
    tell_processes(check, gpu->nvml);
    if (gpu->nvml->process_count == 0 && gpu->machine->system.container)
        check_saw(check, "processes outside this container are not visible");
    check_fix(check, "stop the process that holds it, or choose another GPU with "
                     "CUDA_VISIBLE_DEVICES");
    check_fix(check, "JAX and TensorFlow take most of it as they start, unless run with "
                     "XLA_PYTHON_CLIENT_PREALLOCATE=false or TF_FORCE_GPU_ALLOW_GROWTH=true");
}

/* nvidia-smi acts on whole GPUs, not on MIG instances. */
static const char *whole_uuid(const struct gpu_check *gpu) {
    return gpu->nvml->mig ? gpu->nvml->uuid : gpu->cuda->uuid;
}

static void fix_by_reset(struct check check, const struct gpu_check *gpu) {
    check_fix(check, "stop its programs and run `sudo nvidia-smi -r -i %s`, or reboot",
              whole_uuid(gpu));
}

static void report_mode(const struct gpu_check *gpu) {
    bool prohibited = gpu->cuda->compute_mode == cudaComputeModeProhibited;
    struct check check = add(gpu, SEVERITY_ERROR, "compute-mode",
                             prohibited ? "is in the prohibited compute mode"
                                        : "is in exclusive mode, and another process has it");
    tell_processes(check, gpu->nvml);
    if (!prohibited)
        check_fix(check, "wait for that process, or choose another GPU with CUDA_VISIBLE_DEVICES");
    check_fix(check, "to share it: `sudo nvidia-smi -i %s -c DEFAULT`", whole_uuid(gpu));
}

static void report_licence(const struct gpu_check *gpu, enum severity severity) {
    struct check check = add(gpu, severity, "vgpu-unlicensed", "is a virtual GPU with no licence");
    check_saw(check, "without one it slows down, and in the end refuses CUDA");
    check_fix(check, "read `journalctl -u nvidia-gridd`, and check the token in "
                     "/etc/nvidia/ClientConfigToken");
}

static void report_ecc(const struct gpu_check *gpu, enum severity severity) {
    const struct nvml_gpu *nvml = gpu->nvml;
    struct check check = add(gpu, severity, "ecc-errors", "has had uncorrectable memory errors");
    if (nvml->ecc_errors)
        check_saw(check, "%llu since the driver was loaded", nvml->ecc_errors);
    if (nvml->repair_pending)
        check_saw(check, "the bad memory stays in use until the GPU is reset");
    if (nvml->repair_failed)
        check_saw(check, "the GPU could not take the bad memory out of use");
    fix_by_reset(check, gpu);
    check_fix(check, "have it replaced%s", nvml->repair_failed ? "" : " if the errors return");
}

static void report_no_compiler(const struct gpu_check *gpu) {
    struct check check = add(gpu, SEVERITY_WARNING, "no-ptx-compiler",
                             "runs only programs that have machine code for it");
    check_saw(check, "the driver cannot find its PTX compiler, libnvidia-ptxjitcompiler.so.1");
    check_fix(check, "install that part of the driver, or bring it into the container");
}

static void report_unknown(const struct gpu_check *gpu) {
    CUresult status = gpu->cuda->status;
    struct check check = add(gpu, SEVERITY_ERROR, "gpu-fails",
                             status ? "cannot run a kernel" : "gave a wrong answer");
    machine_tell_log(check, &gpu->machine->log);
    fix_by_reset(check, gpu);
    check_fix_status(check, CURE_DRIVER, status);
}

static void report_failure(const struct gpu_check *gpu) {
    CUresult status = gpu->cuda->status;
    if (status == CUDA_ERROR_OUT_OF_MEMORY)
        report_memory(gpu, SEVERITY_ERROR);
    else if (status == CUDA_ERROR_ECC_UNCORRECTABLE)
        report_ecc(gpu, SEVERITY_ERROR);
    else if (status == CUDA_ERROR_JIT_COMPILER_NOT_FOUND)
        report_no_compiler(gpu);
    else if (machine_blame_mps(gpu->findings, gpu->machine, status))
        return;
    else if (gpu->nvml->unlicensed || status == CUDA_ERROR_DEVICE_NOT_LICENSED)
        report_licence(gpu, SEVERITY_ERROR);
    else if (gpu->cuda->compute_mode != cudaComputeModeDefault &&
             (status == CUDA_ERROR_DEVICE_UNAVAILABLE || status == CUDA_ERROR_INVALID_DEVICE))
        report_mode(gpu);
    else
        report_unknown(gpu);
}

static void check_load(const struct gpu_check *gpu) {
    const struct nvml_gpu *nvml = gpu->nvml;
    if (nvml->too_hot || nvml->power_brake) {
        struct check check = add(gpu, SEVERITY_WARNING, "slowed-down",
                                 nvml->too_hot ? "is slowed down because it is too hot"
                                               : "is slowed down by its power supply's brake");
        check_fix(check, "check its %s",
                  nvml->too_hot ? "fans and airflow" : "power supply and cables");
    }
    if (nvml->clock_offset > 0) {
        struct check check = add(gpu, SEVERITY_WARNING, "overclocked", "is overclocked");
        check_saw(check, "its clock is offset by %d MHz", nvml->clock_offset);
        check_fix(check, "if kernels fail at random, go back to stock clocks");
    }
}

static void describe(const struct gpu_check *gpu) {
    const struct cuda_gpu *cuda = gpu->cuda;
    report *findings = gpu->findings;
    const char *memory = words_size(findings, cuda->memory);
    if (gpu->nvml->memory)
        memory =
            report_string(findings, "%s free of %s", words_size(findings, gpu->nvml->free_memory),
                          words_size(findings, gpu->nvml->memory));
    const char *what =
        report_string(findings, "%s: sm_%d, %s%s%s%s", cuda->tried ? "runs kernels" : "is there",
                      cuda->architecture, memory, gpu->nvml->mig ? " in a MIG instance" : "",
                      cuda->compute_mode != cudaComputeModeDefault ? ", one process at a time" : "",
                      cuda->has_watchdog ? ", a display's time limit on kernels" : "");
    add(gpu, SEVERITY_NOTE, "gpu", what);
}

static void check_working(const struct gpu_check *gpu) {
    const struct nvml_gpu *nvml = gpu->nvml;
    describe(gpu);
    if (nvml->memory && nvml->free_memory < LITTLE_MEMORY)
        report_memory(gpu, SEVERITY_WARNING);
    if (nvml->ecc_errors || nvml->repair_pending || nvml->repair_failed)
        report_ecc(gpu, SEVERITY_WARNING);
    if (nvml->unlicensed)
        report_licence(gpu, SEVERITY_WARNING);
    check_load(gpu);
}

static void check_peers(report *findings, const struct cuda_probe *cuda) {
    int apart = 0;
    for (int i = 0; i < cuda->count; i++)
        apart += cuda->gpus[i].lacks_peer;
    if (apart == 0)
        return;
    struct check check = check_machine(findings, SEVERITY_NOTE, "no-peer-access",
                                       "%d of the %d GPUs cannot reach another's memory directly",
                                       apart, cuda->count);
    check.finding->brief = true;
    check_fix(check,
              "if a program fails with %s, set NCCL_P2P_DISABLE=1 or turn off its custom "
              "all-reduce",
              check_status(findings, CURE_RUNTIME, cudaErrorPeerAccessUnsupported));
}

void machine_gpus(report *findings, const struct machine *machine) {
    static const struct nvml_gpu unknown;
    const struct cuda_probe *cuda = &machine->cuda;
    for (int i = 0; i < cuda->count; i++) {
        const struct nvml_gpu *nvml = nvml_probe_find(&machine->nvml, cuda->gpus[i].uuid);
        struct gpu_check gpu = {findings, machine, i, &cuda->gpus[i], nvml ? nvml : &unknown};
        if (gpu.cuda->failed_call)
            report_failure(&gpu);
        else if (gpu.cuda->tried || !cuda->trial)
            check_working(&gpu);
        else
            check_machine(findings, SEVERITY_NOTE, "unchecked",
                          "unchecked: GPU %d (%s), since the driver did not get through its trial",
                          i, gpu.cuda->name);
    }
    machine_blame_child(findings, machine);
    check_peers(findings, cuda);
}
