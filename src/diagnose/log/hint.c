#include "diagnose/log/hint.h"

enum { MOST_LINES = 3 };

struct hint {
    const char *id;
    const char *summary;
    const char *causes[MOST_LINES];
    const char *fixes[MOST_LINES];
    enum severity severity;
};

static const struct hint hints[SYMPTOM_COUNT] = {
    [SYMPTOM_FORK] =
        {"cuda-after-fork",
         "a forked process tried to use CUDA after its parent had",
         {"a child of fork() inherits the parent's CUDA state but cannot use it; DataLoader "
          "workers and multiprocessing pools fork by default"},
         {"start workers with the spawn method: multiprocessing.set_start_method(\"spawn\"), or "
          "multiprocessing_context=\"spawn\" for a DataLoader",
          "or leave CUDA alone until after the fork; even torch.cuda.is_available() starts it"}},
    [SYMPTOM_MISSING_LIBRARY] = {"missing-library",
                                 "a CUDA library could not be loaded",
                                 {"it is not installed, or only in another major version",
                                  "it is installed in a folder that the loader does not search, "
                                  "such as site-packages/nvidia/*/lib"},
                                 {"install the major version that the file's name asks for",
                                  "add its folder to LD_LIBRARY_PATH (PATH on Windows); `cure "
                                  "doctor PROGRAM` shows what is found where"}},
    [SYMPTOM_MISSING_DRIVER] =
        {"missing-driver",
         "the program found no NVIDIA driver",
         {"it runs in a container that was started without the GPU",
          "no driver is installed; the toolkit and the wheels do not bring one"},
         {"start the container with --gpus all, or with a CDI device",
          "on a host, install the driver; `cure doctor` tells which case this is"}},
    [SYMPTOM_OLD_DRIVER] =
        {"old-driver",
         "the driver's library lacks a function that the program calls",
         {"the driver is older than the CUDA release that the program was built with",
          "an old copy of libcuda.so.1 is found before the driver's own"},
         {"upgrade the driver, or use a build for an older CUDA",
          "`cure doctor PROGRAM` shows which libcuda loads, and which CUDA it supports"}},
    [SYMPTOM_MIXED_LIBRARIES] =
        {"mixed-libraries",
         "a CUDA library of another release was loaded than the program was built with",
         {"LD_LIBRARY_PATH puts a system toolkit before the libraries that came with the framework",
          "packages for different CUDA releases share one environment"},
         {"run with LD_LIBRARY_PATH unset",
          "reinstall the framework and its nvidia-* packages together; `cure doctor PROGRAM` shows "
          "which copies load"}},
    [SYMPTOM_UNSUPPORTED_GPU] =
        {"unsupported-architecture",
         "this build of the framework has no code for the GPU",
         {"the GPU is newer than the CUDA release that the framework was built with",
          "the GPU is so old that the build has dropped it"},
         {"install a build that lists the GPU; for PyTorch, torch.cuda.get_arch_list() shows the "
          "list",
          "or build from source for it (TORCH_CUDA_ARCH_LIST); a newer driver alone does not help"},
         SEVERITY_WARNING},
    [SYMPTOM_UNKNOWN_TARGET] =
        {"unknown-target",
         "the CUDA compiler does not know the architecture that it was asked for",
         {"the toolkit is older than the GPU, or so new that it has dropped it"},
         {"use a toolkit whose `nvcc --list-gpu-arch` has it, and check which nvcc is first on "
          "PATH",
          "or take it out of -gencode, CMAKE_CUDA_ARCHITECTURES or TORCH_CUDA_ARCH_LIST"}},
    [SYMPTOM_CPU_BUILD] = {"cpu-only-build",
                           "the framework was built without CUDA",
                           {"the package manager chose the CPU build, which is the default on some "
                            "platforms and channels"},
                           {"uninstall it, then install the CUDA build with the command that the "
                            "framework's site gives"}},
    [SYMPTOM_MISSING_TOOLKIT] =
        {"missing-toolkit",
         "the build found no CUDA toolkit",
         {"none is installed; a framework's wheels and a runtime image bring no nvcc",
          "nvcc is not on PATH", "pip's isolated build installed a PyTorch without CUDA"},
         {"install the toolkit, or use a devel image",
          "set CUDA_HOME (CUDACXX for CMake), and put its bin folder on PATH",
          "build with `pip install --no-build-isolation`"}},
    [SYMPTOM_TOOLKIT_MISMATCH] =
        {"toolkit-mismatch",
         "an extension is being built with another CUDA release than PyTorch was",
         {"CUDA_HOME, or the first nvcc on PATH, is of another major version than "
          "torch.version.cuda"},
         {"point CUDA_HOME at a toolkit of PyTorch's version, or install the PyTorch that suits "
          "the toolkit"}},
    [SYMPTOM_HOST_COMPILER] = {"unsupported-host-compiler",
                               "nvcc refuses this version of the host compiler",
                               {"the system's GCC is newer than the toolkit"},
                               {"give nvcc an older one with -ccbin g++-N (CUDAHOSTCXX for CMake), "
                                "or use a newer toolkit"}},
    [SYMPTOM_DEVICE_ASSERT] =
        {"device-assert",
         "an assertion failed in a kernel",
         {"in a framework's kernel, usually an index out of range: a token beyond the embedding "
          "table, or a label beyond the classes"},
         {"check the condition against the inputs; on the CPU the same step names the bad value",
          "`cure run -- COMMAND` shows the line that launched the kernel"}},
    [SYMPTOM_BAD_ACCESS] = {"invalid-access",
                            "compute-sanitizer caught a bad memory access",
                            {"an index past the end of an array, or a pointer that is freed, "
                             "misaligned or the host's"},
                            {"read the kernel, thread and address on the next lines of the log; "
                             "build with -lineinfo to get the source line too"}},
    [SYMPTOM_POOL_EXHAUSTED] = {"gpu-memory-pool",
                                "the framework's pool of GPU memory is used up",
                                {"the batch or the model is too large for the GPU",
                                 "another process held memory when the pool was made"},
                                {"use a smaller batch", "see in nvidia-smi who else holds memory"}},
    [SYMPTOM_CUDNN_INIT] =
        {"cudnn-init-failed",
         "XLA or TensorFlow could not start cuDNN",
         {"the cuDNN that was loaded is older than the one the framework was built with",
          "too little GPU memory was left once the framework had taken its pool"},
         {"run with LD_LIBRARY_PATH unset, and upgrade the nvidia-cudnn package",
          "set XLA_PYTHON_CLIENT_PREALLOCATE=false, or TF_FORCE_GPU_ALLOW_GROWTH=true"}},
    [SYMPTOM_CONVOLUTION] =
        {"no-convolution-algorithm",
         "cuDNN could run no algorithm for a convolution",
         {"too little GPU memory was left for cuDNN's handle or workspace",
          "the cuDNN that was loaded does not suit the framework"},
         {"use a smaller batch; for TensorFlow set TF_FORCE_GPU_ALLOW_GROWTH=true",
          "`cure doctor PROGRAM` shows which cuDNN loads"}},
    [SYMPTOM_COLLECTIVE_TIMEOUT] =
        {"collective-timeout",
         "a rank waited in a collective that another rank never joined",
         {"another rank crashed, hangs, or is busy alone with a checkpoint or with data",
          "the ranks took different branches, so their collectives do not pair up",
          "the network between the nodes is down"},
         {"read the log of the rank that reports no timeout: it is the one that was missing",
          "run with TORCH_DISTRIBUTED_DEBUG=DETAIL to catch unpaired collectives, and "
          "NCCL_DEBUG=INFO for the network"}},
    [SYMPTOM_DUPLICATE_GPU] = {"duplicate-gpu",
                               "two ranks of one NCCL communicator use the same GPU",
                               {"the ranks never choose a device, so all use device 0",
                                "more ranks were started than there are visible GPUs"},
                               {"select the device by the local rank before the first collective: "
                                "torch.cuda.set_device(local_rank)",
                                "start one rank for each GPU in CUDA_VISIBLE_DEVICES"}},
    [SYMPTOM_SHARED_MEMORY] = {"nccl-shared-memory",
                               "NCCL could not set up its shared memory in /dev/shm",
                               {"/dev/shm is too small: Docker gives a container 64 MiB"},
                               {"start the container with --shm-size=1g or --ipc=host; in "
                                "Kubernetes mount a Memory emptyDir there"}},
    [SYMPTOM_CONTAINER_RUNTIME] =
        {"container-toolkit",
         "the container engine cannot hand out GPUs",
         {"the NVIDIA Container Toolkit is not installed, or the engine was not told of it"},
         {"install it, run `nvidia-ctk runtime configure --runtime=docker`, and restart the "
          "engine"}},
    [SYMPTOM_CONTAINER_REQUIREMENT] =
        {"container-needs-newer-driver",
         "the image needs a driver for a newer CUDA",
         {"the image's NVIDIA_REQUIRE_CUDA asks for more than the host's driver supports"},
         {"upgrade the host's driver, or use an image for an older CUDA"}},
    [SYMPTOM_MODULE_MISMATCH] =
        {"driver-version-mismatch",
         "the kernel module and the driver's libraries differ in version",
         {"the driver was upgraded while the old module stayed loaded",
          "two installations are mixed, or an image brings its own driver libraries"},
         {"reboot",
          "if it stays, remove the second installation; `cure doctor` names both versions"}},
    [SYMPTOM_ADAPTER_INIT] =
        {"gpu-init-failed",
         "the kernel module could not start a GPU",
         {"the GPU needs the other kind of module (open or proprietary), or a newer one",
          "the GPU is hung, short of power, or badly passed through to a virtual machine"},
         {"read the NVRM lines just before this one",
          "switch the machine off and on; check the power cables, and Above 4G Decoding in the "
          "firmware"}},
    [SYMPTOM_UNLISTED_XID] = {"unlisted-xid",
                              "the driver logged an Xid that is not in the catalog",
                              {NULL},
                              {"look the number up in NVIDIA's Xid catalog, and run "
                               "nvidia-bug-report.sh before the next reboot"}},
};

enum severity diagnose_hint_severity(enum symptom symptom) {
    return hints[symptom].severity;
}

struct finding *diagnose_hint(report *findings, enum symptom symptom, const char *detail) {
    const struct hint *hint = &hints[symptom];
    struct finding *finding = report_add(findings, FINDING_HINT, hint->severity, "%s%s%s",
                                         hint->summary, detail ? ": " : "", detail ? detail : "");
    finding->id = hint->id;
    for (size_t i = 0; i < MOST_LINES; i++) {
        if (hint->causes[i])
            report_append(findings, &finding->causes, hint->causes[i]);
        if (hint->fixes[i])
            report_append(findings, &finding->fixes, hint->fixes[i]);
    }
    return finding;
}
