#include "diagnose/machine/relevant.h"

#include <string.h>

#include <cure/cuda/types.h>

#define LIBRARY_IDS "missing-library", "mixed-libraries", "shadowed-library", "stub-library"
#define CODE_IDS                                                                                   \
    "no-code-for-gpu", "ptx-too-new", "machine-code-too-new", "compression-too-new",               \
        "compiling-forbidden", "compiler-too-new", "compiler-too-old"

static struct relevant_checks relevant_to_cuda(int value) {
    static const char *const none[] = {NULL};
    static const char *const start[] = {"no-gpu", "runtime-too-new", "stub-library", NULL};
    static const char *const choice[] = {"visible-devices", "more-ranks-than-gpus", NULL};
    static const char *const memory[] = {"memory-full", NULL};
    static const char *const gpu[] = {"ecc-errors", "xid", "vgpu-unlicensed", "no-ptx-compiler",
                                      NULL};
    static const char *const code[] = {CODE_IDS, NULL};

    switch (value) {
    case cudaErrorInitializationError:
    case cudaErrorStubLibrary:
    case cudaErrorInsufficientDriver:
    case cudaErrorCallRequiresNewerDriver:
    case cudaErrorNoDevice:
    case cudaErrorOperatingSystem:
    case cudaErrorSystemNotReady:
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
    case cudaErrorUnknown:
        return (struct relevant_checks){.machine = true, .ids = start};
    case cudaErrorInvalidDevice:
        return (struct relevant_checks){.machine = true, .ids = choice, .note = "visible-devices"};
    case cudaErrorMemoryAllocation:
        return (struct relevant_checks){.ids = memory};
    case cudaErrorPeerAccessUnsupported:
        return (struct relevant_checks){.ids = none, .note = "no-peer-access"};
    case cudaErrorDevicesUnavailable:
    case cudaErrorDeviceNotLicensed:
    case cudaErrorECCUncorrectable:
    case cudaErrorJitCompilerNotFound:
    case cudaErrorMpsConnectionFailed:
    case cudaErrorMpsRpcFailure:
    case cudaErrorMpsServerNotReady:
        return (struct relevant_checks){.machine = true, .trial = true, .ids = gpu};
    case cudaErrorUnsupportedPtxVersion:
        return (struct relevant_checks){.machine = true, .ids = code, .note = "compiler-too-new"};
    case cudaErrorInvalidSymbol:
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorInvalidKernelImage:
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidPtx:
    case cudaErrorJitCompilationDisabled:
    case cudaErrorSymbolNotFound:
        return (struct relevant_checks){.machine = true, .ids = code};
    default:
        return (struct relevant_checks){0};
    }
}

struct relevant_checks relevant_checks(const cure_status *status) {
    static const char *const loading[] = {LIBRARY_IDS, "runtime-too-new", NULL};
    static const char *const any[] = {LIBRARY_IDS, CODE_IDS, "memory-full", "small-shm", NULL};
    if (!status)
        return (struct relevant_checks){.machine = true, .ids = loading};
    const cure_status *twin = cure_status_twin(status, CURE_RUNTIME);
    if (twin || status->library == CURE_DRIVER)
        return relevant_to_cuda(twin ? twin->value : cudaSuccess);
    /* The other libraries report all such trouble in their own few words. */
    return (struct relevant_checks){.machine = true, .ids = any};
}

static bool explains(const struct finding *finding, struct relevant_checks checks) {
    if (finding->severity == SEVERITY_NOTE)
        return g_strcmp0(finding->id, checks.note) == 0;
    return g_strv_contains(checks.ids, finding->id) ||
           (checks.machine && finding->kind == FINDING_MACHINE &&
            finding->severity == SEVERITY_ERROR && strcmp(finding->id, "no-gpu") != 0);
}

void relevant_keep(report *findings, size_t first, const cure_status *status) {
    struct list *list = &findings->findings;
    /* Without a status, a process may have failed for any reason, so a doubt is left out. */
    size_t kept = first;
    for (size_t i = first; i < list->count; i++) {
        const struct finding *finding = list->items[i];
        if (explains(finding, relevant_checks(status)) &&
            (status || finding->severity == SEVERITY_ERROR))
            list->items[kept++] = finding;
    }
    list->count = kept;
}
