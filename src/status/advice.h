/* Causes and fixes that several statuses share. Advice for one framework starts as "for JAX, "
 * does, so that it is left out for the logs of others. */
#ifndef CURE_STATUS_ADVICE_H
#define CURE_STATUS_ADVICE_H

#define CAUSE_EARLIER_FAULT "a kernel faulted earlier, and this call was only the first to notice"
#define CAUSE_MEMORY_FULL                                                                          \
    "GPU memory is nearly full: a framework's cache or another process holds it"
#define CAUSE_MIXED_LIBRARIES                                                                      \
    ("libraries of different CUDA installations were loaded together, as when LD_LIBRARY_PATH "    \
     "puts a system toolkit ahead of a wheel's")
#define CAUSE_NO_CUDA "CUDA itself could not start, for want of a usable driver or GPU"
#define CAUSE_BAD_HANDLE "the handle was never created, or was already destroyed"
#define CAUSE_HOST_POINTER "a host pointer, or memory of another GPU, was passed as device memory"
#define CAUSE_OLD_LIBRARY "the library comes from a CUDA release older than the GPU"
#define CAUSE_OLD_GPU "the GPU is older than this release of the library supports"
#define CAUSE_UNSTABLE_GPU                                                                         \
    "the GPU is overclocked, overheating or failing, if unrelated programs fail at random"
#define CAUSE_BAD_MEMORY "a cell of the GPU's memory is failing, or was upset once"
#define CAUSE_BAD_NVLINK                                                                           \
    "a link, bridge or switch is failing, or the GPU at the other end went down"
#define CAUSE_FABRIC_RESTARTED                                                                     \
    "the NVSwitch fabric manager failed, or was restarted without a reset of the GPUs"
#define CAUSE_LOST_DEVICES "a running container lost its GPUs when systemd reloaded on the host"
#define CAUSE_DRIVER_UPGRADED "the driver was upgraded, and the old kernel module is still loaded"
#define CAUSE_GSP "the GPU's firmware hit a bug, often after waking from a low-power state"
#define CAUSE_BAD_PCIE                                                                             \
    "the PCIe link is poor, often through a riser, or the host's memory is unstable"
#define CAUSE_CUDNN_LACKS_GPU "this build of cuDNN does not cover the GPU"

#define FIX_FIND_FAULT "`cure run -- COMMAND` names the kernel and the line that faulted"
#define FIX_FIND_EARLIER_FAULT                                                                     \
    "`cure run -- COMMAND` shows whether a kernel faulted first, and which"
#define FIX_FIND_CALL "`cure run -- COMMAND` shows the call that the driver refused, and why"
#define FIX_CHECK_MACHINE "`cure doctor` checks the driver, the GPUs and the environment"
#define FIX_CHECK_PROGRAM                                                                          \
    "`cure doctor PROGRAM` checks its code and libraries against the GPU and the driver"
#define FIX_FREE_MEMORY                                                                            \
    "free GPU memory: shrink the batch, stop other processes, or make the framework cache less"
#define FIX_JAX_POOL "for JAX, set XLA_PYTHON_CLIENT_PREALLOCATE=false"
#define FIX_TENSORFLOW_POOL "for TensorFlow, set TF_FORCE_GPU_ALLOW_GROWTH=true"
#define FIX_UNMIX "keep one set of CUDA libraries: take other toolkits out of LD_LIBRARY_PATH"
#define FIX_NEWER_BUILD "use a build for a newer CUDA; a newer driver alone does not help"
#define FIX_UPGRADE_DRIVER                                                                         \
    "upgrade the driver, or use a build for the CUDA version that nvidia-smi shows"
#define FIX_READ_KERNEL_LOG "`sudo dmesg | cure explain` explains any Xid in the kernel log"
#define FIX_RESET_GPU "stop what uses the GPU and reset it with `nvidia-smi -r`, or reboot"
#define FIX_REPLACE_GPU "if it comes back on the same GPU, have the GPU replaced"
#define FIX_CHECK_NVLINK "`nvidia-smi nvlink -e` shows which link counts errors"
#define FIX_CHECK_POWER                                                                            \
    "turn the machine off and on, then check the power cables, the slot and the cooling"
#define FIX_OTHER_DRIVER                                                                           \
    "try another release of the driver, and keep the output of nvidia-bug-report.sh"
#define FIX_CUDNN_LOG                                                                              \
    "set CUDNN_LOGLEVEL_DBG=2 and CUDNN_LOGDEST_DBG=stderr, and cuDNN 9 prints its reason"
#define FIX_NCCL_LOG                                                                               \
    "set NCCL_DEBUG=INFO, and read the first NCCL WARN line of the rank that failed first"
#define FIX_LINKER_LOG "print nvJitLinkGetErrorLog(), which has the details"
#define FIX_MPS_LOG                                                                                \
    "read control.log and server.log in CUDA_MPS_LOG_DIRECTORY (by default /var/log/nvidia-mps)"
#define FIX_REBUILD                                                                                \
    ("rebuild with -arch=native, or add the GPU to CMAKE_CUDA_ARCHITECTURES or "                   \
     "TORCH_CUDA_ARCH_LIST")
#define FIX_PRECOMPILE "compile for this GPU, so that the driver need not"
#define FIX_GENERAL_MATRIX "store the whole matrix, and use CUSPARSE_MATRIX_TYPE_GENERAL"
#define FIX_NEWER_LINKER "use a libnvJitLink at least as new as the compiler"
#define FIX_CUBLAS_LOG "set CUBLASLT_LOG_LEVEL=1 to have cuBLAS print its reason"
#define FIX_FIND_HANG "`cure run --hang SECONDS -- COMMAND` shows where a kernel is stuck"
#define FIX_TEST_GPU                                                                               \
    "if it follows one GPU and not one program, test that GPU with `dcgmi diag -r 3`"
#define FIX_CHECK_PCIE "reseat the card, try a lower PCIe generation, and test the host's memory"
#define FIX_NVLINK_SEVERITY                                                                        \
    "if the line says Fatal, reset the GPU and have the link checked; if Nonfatal, watch for more"

#endif
