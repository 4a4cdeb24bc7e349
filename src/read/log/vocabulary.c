#include "read/log/vocabulary.h"

#include <glib.h>

#define WORDS(roles, phrases)                                                                      \
    { phrases, roles, CURE_LIBRARY_UNKNOWN }
#define LIBRARY(library, roles, phrases)                                                           \
    { phrases, ROLE_SUBJECT | (roles), library }

const struct term vocabulary[] = {
    WORDS(ROLE_FAILURE | ROLE_CUE, "error err errcode errorcode errornum err-num err-str err-msg "
                                   "error-string failed fail fails failure exception"),
    WORDS(ROLE_FAILURE,
          "errors non-ok fatal panic panicked abort aborted unable cannot could-not couldnt "
          "cant assert assertion what"),
    WORDS(ROLE_CUE, "code status returned returns return-code return-value returning result "
                    "results-in ret retval retcode rc res stat reason"),
    WORDS(ROLE_FILLER, "with to is was of no number num id value due-to because message msg string "
                       "description detected occurred occured encountered reported got an a the"),
    WORDS(ROLE_LINK, "runtime driver api call calling function kernel launch init initialization "
                     "initialisation initialize library lib device devices memory allocation alloc "
                     "malloc memcpy context stream sync synchronize synchronization get count "
                     "create handle plan check internal last has gave unexpected execution set "
                     "module load critical"),
    WORDS(ROLE_PLACE, "at in on when while during from for file line after before"),
    WORDS(ROLE_OTHER_CODE,
          "exit exited exitcode errno os signal http https request server response curl wget "
          "download make gmake ninja nvcc cmake msbuild command subprocess process job pod test "
          "tests build install installer installation compile compiler compilation winerror "
          "win32 max maximum min mean avg average abs absolute rel relative total validation val "
          "train training l1 l2 rms epoch step iteration rank layer"),
    WORDS(ROLE_UNIT, "b kb mb gb kib mib gib byte bytes ms us s sec seconds times out-of passed "
                     "skipped elements"),
    WORDS(ROLE_SOURCE, "case return if elif except define raise throw print printf fprintf"),
    WORDS(ROLE_ADVICE,
          "avoid avoids avoiding prevent prevents preventing if-you in-case-of risk-of "
          "may-cause can-cause might-cause may-lead-to can-lead-to may-result-in"),
    WORDS(ROLE_UNDECLARED, "undeclared undefined was-not-declared not-handled has-no-member "
                           "has-no-attribute did-you-mean is-deprecated redefinition redeclaration "
                           "not-declared cannot-find-value cannot-import-name enumerator"),
    WORDS(ROLE_FOREIGN, "hip rocm hsa rocblas hipblas miopen rccl opencl vulkan vk metal sycl musa "
                        "gl opengl xpu npu cann hccl dxgi"),
    WORDS(ROLE_GPU, "gpu gpus nvrm nvidia dcgm"),
    WORDS(ROLE_XID, "xid"),
    WORDS(ROLE_DEVICE_CODE | ROLE_PLACE, "launching-kernel"),

    LIBRARY(CURE_RUNTIME, ROLE_VAGUE,
            "cuda thcuda kernel-launch thrust device-memory allocate-device gpu-launch-kernel "
            "gpu-get-last-error gpu-malloc gpu-memcpy gpu-stream gpu-array"),
    LIBRARY(CURE_RUNTIME, ROLE_VAGUE | ROLE_FAILURE | ROLE_CUE,
            "gpuassert gpu-error gpu-api-call gpuerrchk cudasafecall cuda-check"),
    LIBRARY(CURE_RUNTIME, 0, "cudart cuda-runtime"),
    LIBRARY(CURE_DRIVER, 0,
            "cuda-driver cudadrv pycuda curesult cuda-api-error nvcuda cu-error "
            "driver-api triton-error"),
    LIBRARY(CURE_DRIVER, ROLE_FAILURE | ROLE_CUE, "failed-to-initialize-the-tma-descriptor"),
    LIBRARY(CURE_DRIVER, ROLE_FAILURE | ROLE_CUE, "error-invoking-kernel-invalid-error-code"),
    LIBRARY(CURE_DRIVER, ROLE_CALL,
            "cuinit cuctx cumem cumemcpy cumemset cumodule cudevice custream cuevent culaunch "
            "cufunc culink culibrary cukernel cugraphics cugraph-launch cugraph-instantiate "
            "cuarray cutex cupointer cuipc cudriver cuget cuoccupancy cutensormap cumulticast cugl "
            "cuvid cuimport cuexternal"),
    LIBRARY(CURE_CUBLAS, 0, "cublas cublaslt jcublas gpublas"),
    LIBRARY(CURE_CUFFT, 0, "cufft"),
    LIBRARY(CURE_CUSPARSE, 0, "cusparse gpusparse"),
    LIBRARY(CURE_CUSOLVER, 0, "cusolver gpusolver"),
    LIBRARY(CURE_CURAND, 0, "curand"),
    LIBRARY(CURE_NVJPEG, 0, "nvjpeg"),
    LIBRARY(CURE_NPP, 0, "npp nppi npps"),
    LIBRARY(CURE_NVRTC, 0, "nvrtc"),
    LIBRARY(CURE_NVJITLINK, 0, "nvjitlink"),
    LIBRARY(CURE_NVML, 0, "nvml pynvml"),
    LIBRARY(CURE_NVML, ROLE_FAILURE | ROLE_CUE, "unable-to-determine-the-device-handle"),
    LIBRARY(CURE_CUDNN, 0, "cudnn"),
    LIBRARY(CURE_NCCL, 0, "nccl"),
    {0},
};

// clang-format off
/* Words of bad news. "cc:" and "cu:" are for NCCL's traces. */
static const char *const alarms[] = {
    "already ", "assert",   "blocked",  "but runn", "cannot",   "capabili", "capturin", "cc:",
    "corrupt",  "cu:",      "cufft_",   "duplicat", "err",      "exceptio", "fail",     "fallen",
    "fatal",    "hazard d", "illegal",  "incompat", "insuffic", "invalid",  "is lost",  "leaked ",
    "misalign", "mismatch", "n't comm", "n't find", "n't have", "n't load", "n't open", "nccl war",
    "nccltime", "no avail", "no capab", "no cuda",  "no devic", "no kerne", "no longe", "no modul",
    "no nvidi", "non supp", "not ",     "notinit",  "notsupp",  "npp_",     "on entry", "only sup",
    "oom when", "out of",   "out-of-r", "outofres", "overflow", "race rep", "requires", "return",
    "shutting", "status",   "stub lib", "timed ou", "too many", "too much", "too old",  "toolset",
    "tracebac", "unable",   "unavaila", "uncorrec", "undefine", "unhandle", "uninitia", "unknown",
    "unspecif", "unsuppor", "use-afte", "userwarn", "watchdog", "will ign", "without ", "xid",
};

/* Words of the GPU's world. They count only at the start of a word, or of a piece of one. */
static const char *const topics[] = {
    "aborting", "accelera", "ampere",   "assertio", "at line",  "attachab", "attentio",
    "backend ", "barrier",  "batch si", "bfcarena", "bitsandb", "blas ",    "block: [",
    "builtin",  "captur",   "cc_cmd",   "collecti", "compilat", "compute ", "context",
    "cu",       "device",   "dnn ",     "double f", "driver",   "ecc ",     "encodese",
    "engine",   "extensio", "fabric",   "faiss",    "fatbin",   "flash",    "float128",
    "float16",  "float32",  "for sm",   "forward ", "fp16",     "fp8e",     "ggml",
    "glibc",    "global/s", "global__", "gpu",      "hardware", "hazard d", "host_",
    "ibv_",     "illegal",  "implemen", "include/", "inforom",  "instrume", "internal",
    "invalid",  "is_sm",    "jax ",     "jit ",     "kernel",   "kv cache", "last err",
    "launch",   "lcu",      "leaked ",  "libcu",    "libdevic", "libn",     "libtorch",
    "loss sca", "mapp",     "mathcall", "mem-frac", "misalign", "mps ",     "myelin",
    "nccl",     "net/ofi",  "ninja",    "no modul", "nouveau",  "npp",      "numpy",
    "nv",       "on entry", "onnx",     "oom when", "opkernel", "opnamesp", "os call",
    "out of m", "out of r", "out-of-r", "outofmem", "paddle",   "passmana", "peer",
    "pinned",   "plugin",   "power of", "present ", "probabil", "profile",  "ptx",
    "pynvml",   "python.h", "quantiza", "query an", "race rep", "remote p", "ret_chec",
    "serializ", "shapes s", "shared ",  "size_per", "sm_",      "socket",   "stack ov",
    "std_func", "sxid",     "symbol",   "system",   "tensor p", "tensorrt", "thc",
    "the bus",  "thrust",   "tma ",     "torch",    "tracebac", "triton",   "trt",
    "type_tra", "uncaptur", "unknown ", "usage er", "use-afte", "xformers", "xid",
};
// clang-format on

const struct stems alarm_stems = {alarms, G_N_ELEMENTS(alarms)};
const struct stems topic_stems = {topics, G_N_ELEMENTS(topics)};
