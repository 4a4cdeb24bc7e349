#include "read/log/wording.h"

#include <string.h>

#define ALONE(name, text)                                                                          \
    { #name, MEANING_DISTINCTIVE, text }
#define IN_CONTEXT(name, text)                                                                     \
    { #name, MEANING_MESSAGE, text }

const struct status_wording wordings[] = {
    /* Variants of NVIDIA's messages */

    ALONE(cudaErrorNoDevice, "no CUDA-capable device is available"),
    ALONE(cudaErrorNoDevice, "No CUDA-capable device found"),
    ALONE(cudaErrorSetOnActiveProcess,
          "setting the device when a process is active is not allowed"),
    ALONE(cudaErrorCudartUnloading, "unload of CUDA runtime failed"),

    IN_CONTEXT(cudaErrorOperatingSystem, "OS call failed"),
    IN_CONTEXT(cudaErrorNotSupported, "operation is not supported"),
    IN_CONTEXT(NVML_ERROR_LIB_RM_VERSION_MISMATCH, "RM has detected an NVML/RM version mismatch"),

    /* Frameworks and bindings */
    IN_CONTEXT(CUBLAS_STATUS_EXECUTION_FAILED, "the GPU program failed to execute"),
    IN_CONTEXT(CUBLAS_STATUS_ALLOC_FAILED, "resource allocation failed"),
    IN_CONTEXT(CUBLAS_STATUS_INVALID_VALUE, "an invalid numeric value was used as an argument"),
    IN_CONTEXT(CUBLAS_STATUS_ARCH_MISMATCH, "an absent device architectural feature is required"),
    ALONE(cudaErrorMemoryAllocation, "CUDA out of memory"),
    ALONE(cudaErrorMemoryAllocation, "cuda OutOfMemoryError"),
    ALONE(cudaErrorMemoryAllocation, "cupy.cuda.memory.OutOfMemoryError"),
    ALONE(cudaErrorMemoryAllocation, "torch.OutOfMemoryError"),
    ALONE(cudaErrorMemoryAllocation, "Out of GPU memory trying to allocate"),
    ALONE(cudaErrorMemoryAllocation, "Out of memory error on GPU"),
    ALONE(ncclSystemError, "unhandled system error"),
    ALONE(cudaErrorNoDevice, "No CUDA GPUs are available"),
    ALONE(cudaErrorInitializationError, "CUDA driver initialization failed"),
    ALONE(cudaErrorInsufficientDriver, "The NVIDIA driver on your system is too old"),
    ALONE(cudaErrorInsufficientDriver, "CUDA driver version is insufficient"),
    ALONE(cudaErrorNoKernelImageForDevice, "no kernel image is available"),
    ALONE(cudaErrorIllegalAddress, "illegal memory access was encountered"),
    IN_CONTEXT(cudaErrorIllegalAddress, "illegal memory access"),
    IN_CONTEXT(cudaErrorAssert, "device-side assert"),
    ALONE(CUDA_ERROR_ILLEGAL_ADDRESS, "Illegal address during kernel execution"),
    IN_CONTEXT(CUDA_ERROR_INVALID_IMAGE, "invalid kernel image"),
    IN_CONTEXT(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, "Launch exceeded resources"),
    IN_CONTEXT(CUDA_ERROR_LAUNCH_TIMEOUT, "Launch exceeded timeout"),
    IN_CONTEXT(CUDA_ERROR_NO_DEVICE, "No CUDA-capable device available"),
    IN_CONTEXT(CUDA_ERROR_DEINITIALIZED, "Driver deinitialized"),
    IN_CONTEXT(CUDA_ERROR_NOT_INITIALIZED, "Driver not initialized"),

    /* NVIDIA's tools */
    ALONE(NVML_ERROR_DRIVER_NOT_LOADED, "couldn't communicate with the NVIDIA driver"),
    ALONE(NVML_ERROR_LIB_RM_VERSION_MISMATCH, "Driver/library version mismatch"),
    ALONE(NVML_ERROR_INSUFFICIENT_POWER, "GPU because it is insufficiently powered"),
    ALONE(NVML_ERROR_GPU_IS_LOST, "GPU is lost"),
    ALONE(NVML_ERROR_LIBRARY_NOT_FOUND, "NVML Shared Library Not Found"),
    ALONE(NVML_ERROR_LIBRARY_NOT_FOUND, "could not load NVML library"),
    ALONE(NVML_ERROR_LIBRARY_NOT_FOUND, "NVIDIA-SMI couldn't find libnvidia-ml"),
    ALONE(NVML_ERROR_OPERATING_SYSTEM, "GPU access blocked by the operating system"),
    ALONE(NVML_ERROR_CORRUPTED_INFOROM, "infoROM is corrupted"),
    IN_CONTEXT(NVRTC_ERROR_INVALID_OPTION, "invalid value for --gpu-architecture"),
    ALONE(XID_79, "GPU has fallen off the bus"),
    ALONE(XID_79, "fallen off the bus and is not responding"),
    {0},
};

const struct paraphrase paraphrases[] = {
    {"NOT_INITIALIZED", "has not been initialized"},
    {"NOT_INITIALIZED", "library not initialized"},
    {"ALLOC_FAILED", "allocation failed"},
    {"ALLOC_FAILED", "allocation failure"},
    {"INVALID_VALUE", "invalid value error"},
    {"ARCH_MISMATCH", "architecture mismatch"},
    {"ARCH_MISMATCH", "architecture mismatch error"},
    {"EXEC_FAILED", "execution failed"},
    {"BAD_PARAM", "bad parameter"},
    {0},
};

const char *wording_stem(const char *name) {
    const char *stem = name + strcspn(name, "_");
    if (g_str_has_prefix(name, "nccl") || g_str_has_prefix(name, "cuda"))
        stem = name + strlen("cuda");
    else if (*stem++ != '_')
        return NULL;

    static const char *const infixes[] = {"Error", "ERROR_", "STATUS_"};
    for (size_t i = 0; i < G_N_ELEMENTS(infixes); i++) {
        if (g_str_has_prefix(stem, infixes[i]))
            stem += strlen(infixes[i]);
    }
    bool says_nothing = g_str_equal(stem, "ERROR") || g_str_equal(stem, "WARNING");
    return g_ascii_isalpha(*stem) && !says_nothing ? stem : NULL;
}

static size_t count_words(const char *text) {
    size_t count = 1;
    for (; *text; text++)
        count += *text == ' ';
    return count;
}

static bool holds_any(const char *text, const char *const *parts) {
    for (; *parts; parts++) {
        if (strstr(text, *parts))
            return true;
    }
    return false;
}

bool wording_is_distinctive(const cure_status *status, const char *message) {
    static const char *const jargon[] = {
        "CUDA",
        "cuda",
        "PTX",
        "NVLink",
        "NCCL",
        "invalid device",
        "launch",
        "device-side",
        "named symbol",
        "driver shutting",
        "driver context",
        "uncorrectable",
        "system not yet",
        "configuration argument",
        "pitch argument",
        "resource handle",
        "kernel image",
        "texture reference",
        "channel descriptor",
        "object initialization",
        NULL,
    };
    bool of_cuda = status->library <= CURE_RUNTIME_BEFORE_10_1;
    size_t words = count_words(message);
    return (of_cuda && words >= 5) ||
           ((of_cuda || status->library == CURE_NCCL) && words >= 3 && holds_any(message, jargon));
}
