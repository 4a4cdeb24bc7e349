/* NCCL's ncclResult_t. */
#include "status/advice.h"
#include "status/table.h"

#define LIBRARY CURE_NCCL

// clang-format off
static const cure_status statuses[] = {
    STATUS(ncclSuccess, 0, SUCCEEDED, "no error",
           "the call succeeded", NONE, NONE)

    STATUS(ncclUnhandledCudaError, 1, FAILED,
           "unhandled cuda error (run with NCCL_DEBUG=INFO for details)",
           "a CUDA call inside NCCL failed",
           CAUSES("GPU memory is too full for NCCL's buffers",
                  CAUSE_EARLIER_FAULT,
                  "the GPUs cannot map each other's memory, or the driver is too old for this NCCL",
                  CAUSE_FABRIC_RESTARTED),
           FIXES(FIX_NCCL_LOG,
                 "to narrow it down, try NCCL_P2P_DISABLE=1, then NCCL_NVLS_ENABLE=0",
                 FIX_FIND_EARLIER_FAULT),
           FORMERLY("unhandled cuda error"))

    STATUS(ncclSystemError, 2, FAILED,
           "unhandled system error (run with NCCL_DEBUG=INFO for details)",
           "a call to the system or the network inside NCCL failed",
           CAUSES("/dev/shm is too small: a container gets 64 MiB by default",
                  "NCCL chose a network interface on which the other nodes cannot be reached",
                  "InfiniBand could not pin memory, because `ulimit -l` is low"),
           FIXES(FIX_NCCL_LOG,
                 "start the container with --shm-size=1g --ulimit memlock=-1",
                 "name the right interface in NCCL_SOCKET_IFNAME"),
           FORMERLY("unhandled system error"))

    STATUS(ncclInternalError, 3, FAILED,
           "internal error - please report this issue to the NCCL developers",
           "one of NCCL's own checks failed",
           CAUSES("the ranks differ in their version of NCCL or in their NCCL_ variables",
                  "no usable network interface was found, or a virtual machine's topology misled "
                  "NCCL"),
           FIXES(FIX_NCCL_LOG,
                 "give every rank the same NCCL and the same settings"),
           FORMERLY("internal error"))

    STATUS(ncclInvalidArgument, 4, FAILED,
           "invalid argument (run with NCCL_DEBUG=WARN for details)",
           "an argument is not valid",
           CAUSES("a rank or a root is out of range, or the communicator is null or destroyed",
                  "a buffer is not on the communicator's GPU, or this NCCL lacks the data type"),
           FIXES(FIX_NCCL_LOG),
           FORMERLY("invalid argument"))

    STATUS(ncclInvalidUsage, 5, FAILED, "invalid usage (run with NCCL_DEBUG=WARN for details)",
           "the ranks use NCCL in a way that cannot work",
           CAUSES("two ranks are on the same GPU, which the log shows as Duplicate GPU detected",
                  "the ranks disagree on a size or on the order of calls, or a group is not closed",
                  "NCCL_NET or NCCL_ALGO asks for something that is not available"),
           FIXES("give each rank its own GPU before it joins",
                 "for PyTorch, that is torch.cuda.set_device(local_rank)",
                 FIX_NCCL_LOG),
           FORMERLY("invalid usage"))

    STATUS(ncclRemoteError, 6, FAILED, "remote process exited or there was a network error",
           "another rank went away, or the network to it failed",
           CAUSES("that rank crashed or was killed, often for lack of memory",
                  "a link or a switch dropped packets, or a firewall closed the connection"),
           FIXES("look in the log of the rank that failed first; this one is only a witness",
                 "if no rank failed first, check the links between the nodes with nccl-tests"))

    STATUS(ncclInProgress, 7, PENDING, "NCCL operation in progress",
           "a non-blocking communicator is still working on the call",
           NONE,
           FIXES("poll ncclCommGetAsyncError() until it gives another status"))

    STATUS(ncclTimeout, 8, FAILED, "timeout",
           "the operation did not finish in the time allowed",
           CAUSES("a rank is stuck or dead, or never made the matching call"),
           FIXES("find the rank that is behind; `cure run --hang SECONDS -- COMMAND` shows where "
                 "its kernels wait"))
};
// clang-format on

const struct status_table cure__nccl_statuses = TABLE(statuses);
