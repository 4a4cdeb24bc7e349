#include "diagnose/kernel/advice.h"

#include <cure/cuda/types.h>

#include "diagnose/stack.h"

/* The kernels of PyTorch, CuPy and NVIDIA's libraries. */
#define LIBRARY_KERNEL "^(void )?(at::|at_cuda_detail::|cupy_|nccl|nvjet_|sm\\d+_)|cublas|cudnn"

/* These libraries launch kernels that the user gives them as text or as a file. */
#define RUNS_USERS_KERNELS "/(cupy|pycuda|numba|cuda|warp|triton)[^/]*/|ffi|ctypes|triton_launcher"

static bool matches(const char *pattern, const char *text) {
    return text && g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

struct kernel_owner advice_find_owner(report *findings, const struct finding *finding,
                                      const struct launch_choice *choice) {
    struct kernel_owner owner = {!matches(LIBRARY_KERNEL, finding->kernel)};
    if (!choice->is_among || choice->candidates->len == 0 || !finding->kernel)
        return owner;
    const struct record_launch *launch =
        (choice->only ? choice->only : (struct candidate *)choice->candidates->data)->kernel;
    struct call_site site = stack_describe(findings, choice->facts, launch->stack, launch->kernel);
    if (site.caller != CALLER_USER && site.module)
        owner.is_users &= site.caller == CALLER_LIBRARY && matches(RUNS_USERS_KERNELS, site.module);
    if (choice->only && site.is_direct)
        owner.function = site.nvidia_function;
    return owner;
}

static const char *advice_for(const struct finding *finding) {
    if (finding->kind == FINDING_HANG && matches("^nccl", finding->kernel))
        return "it waits for other ranks: `cure explain DIR` on the job's --report folder says "
               "which";
    if (finding->kind == FINDING_HANG)
        return "check what ends its loops, and that every thread reaches each barrier";
    switch (finding->value.value) {
    case cudaErrorIllegalAddress:
    case cudaErrorInvalidAddressSpace:
        return "check the indices and pointers that the kernel uses; compute-sanitizer, "
               "which is slow, shows the address";
    case cudaErrorMisalignedAddress:
        return "check casts to wider types: a float needs an address that is a multiple of 4, a "
               "float4 of 16";
    case cudaErrorAssert:
        return finding->assertion
                   ? "the kernel rejected its input: find out which value makes that condition "
                     "false"
                   : "the kernel rejected its input: check the indices or labels that it was "
                     "given, "
                     "against the `Assertion ... failed` line that the driver printed";
    case cudaErrorIllegalInstruction:
    case cudaErrorInvalidPc:
        return "check function pointers and virtual calls: those made on the host are of no use on "
               "the GPU";
    default:
        return NULL;
    }
}

void advice_add(report *findings, struct finding *finding, const struct kernel_owner *owner) {
    if (owner->function && finding->kind == FINDING_FAULT)
        report_say(findings, &finding->fixes,
                   "check the pointers, sizes and strides given to %s, such as its leading "
                   "dimensions, against what was allocated",
                   owner->function);
    const char *advice = finding->fixes.count == 0 ? advice_for(finding) : NULL;
    if (advice)
        report_append(findings, &finding->fixes, advice);
    if (finding->offset.known && !finding->source && owner->is_users)
        report_append(findings, &finding->fixes,
                      "to see the source line, compile the kernel with -lineinfo, which does not "
                      "slow it down");
    if (finding->launch && !finding->launch->place.file)
        report_append(findings, &finding->fixes,
                      "to see the line that launched it, compile the host code with -g");
}
