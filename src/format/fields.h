/* The numbers and flags that pass unchanged from the recorder to a saved record.
 *
 * A line here makes a member of the recorder's structure and of the reader's, copies one to the
 * other, and gives the key in JSON. Keys are released, so a member is never renamed. Times are
 * microseconds since 1970, and statuses are the driver's. The tensor clock counts each time that
 * PyTorch makes or frees a tensor, and so orders these among launches, also within a capture. */
#ifndef CURE_FORMAT_FIELDS_H
#define CURE_FORMAT_FIELDS_H

/* clang-format off */
#define PROCESS_FIELDS(X)                                                                          \
    X(int, pid)                                                                                    \
    X(int, rank) /* from the variables of torchrun, MPI or Slurm, or -1 */                         \
    X(int64_t, started) /* at the first driver call */                                             \
    X(int, driver_version) /* 13000 for CUDA 13.0, or 0 */                                         \
    X(int64_t, exited) /* 0 if it runs, was killed or called exec() */                             \
    X(int, exit_status)                                                                            \
    X(bool, reaches_host) /* its GPU can use any host memory, as with HMM or on a GH200 */         \
    X(bool, reaches_peers) /* one of its GPUs was given access to another's memory */              \
    X(uint64_t, tensors_forgotten) /* of those freed up to this tensor clock, some are not kept */

#define DUMP_FIELDS(X)                                                                             \
    X(int64_t, began) /* 0 unless the driver began one that may be of a fault */                   \
    X(int, status) /* of a fault that the recorder found, seen by the program or not */            \
    X(bool, armed) /* by the recorder, not by the user */

#define LAUNCH_FIELDS(X)                                                                           \
    X(uint64_t, number) /* counts the launches and replays of the process from 1 */                \
    X(uint64_t, ordinal) /* the least that its grid id in a dump can be, or 0 if not known */      \
    X(uint64_t, tensor_clock)                                                                      \
    X(int64_t, time) /* to a few milliseconds */                                                   \
    X(int, thread)

#define MOMENT_FIELDS(X)                                                                           \
    X(int64_t, time)                                                                               \
    X(uint64_t, tensor_clock)                                                                      \
    X(uint64_t, after_launch) /* the number of the last launch before it */

#define ALLOCATION_FIELDS(X)                                                                       \
    X(uint64_t, address)                                                                           \
    X(uint64_t, size)                                                                              \
    X(int, device) /* or -1 */                                                                     \
    X(bool, live)                                                                                  \
    X(bool, guarded) /* by --guard, which also puts it on the tensor clock */                      \
    X(bool, is_tensor) /* of PyTorch, all of it */                                                 \
    X(bool, of_graph) /* made in a capture, so it serves each replay even after it is freed */

/* How many allocations --guard has guarded, and why it has not guarded the others. */
#define GUARD_FIELDS(X)                                                                            \
    X(uint64_t, guarded)                                                                           \
    X(uint64_t, over_budget)                                                                       \
    X(uint64_t, unsupported) /* managed, mapped by the program, or refused by the driver */        \
    X(uint64_t, of_nvidia) /* made by its libraries for themselves */                              \
    X(uint64_t, on_host) /* guarded, but partly in the host's memory, since the GPU was full */

/* Bytes beside a guarded allocation that were overwritten. Repeats from one line are counted. */
#define DAMAGE_FIELDS(X)                                                                           \
    X(uint64_t, count)                                                                             \
    X(int64_t, time) /* when it was found */                                                       \
    X(uint64_t, first) X(uint64_t, last) /* their addresses */                                     \
    X(bool, exact) /* it was checked before and after the one launch that is listed */             \
    X(bool, partial) /* other launches may have been given the allocation too */

#define TENSOR_FIELDS(X)                                                                           \
    X(uint64_t, address)                                                                           \
    X(uint64_t, size) /* of its block in PyTorch's cache, which may be a little more */            \
    X(uint64_t, made) X(uint64_t, freed) /* on the tensor clock; `freed` is 0 while it lives */    \
    X(int, device)

/* A request that a framework's own allocator could not meet. Sizes are bytes, or 0 if not known. */
#define SHORTAGE_FIELDS(X)                                                                         \
    X(uint64_t, requested)                                                                         \
    X(int64_t, time) X(uint64_t, after_launch) X(uint64_t, tensor_clock)                           \
    X(int, device) /* or -1 */                                                                     \
    X(uint64_t, free) X(uint64_t, total) /* of the GPU */                                          \
    X(uint64_t, allocated) X(uint64_t, reserved) /* by PyTorch */                                  \
    X(bool, is_xla)                                                                                \
    X(int, percent_used) /* of XLA's pool, at most */

#define FAILURE_FIELDS(X)                                                                          \
    X(uint64_t, count)                                                                             \
    X(int, status)                                                                                 \
    X(bool, injected) /* by --fail */                                                              \
    X(int64_t, time) X(int64_t, last_time)                                                         \
    X(uint64_t, after_launch) X(uint64_t, last_after_launch)                                       \
    X(int, thread)                                                                                 \
    X(int, device) /* or -1 */                                                                     \
    X(uint64_t, requested) X(uint64_t, free) X(uint64_t, total) /* bytes, when out of memory */

/* One rank's part in a communicator of NCCL. Its `id` is the same for all its ranks. */
#define COMMUNICATOR_FIELDS(X)                                                                     \
    X(uint64_t, id)                                                                                \
    X(int, rank) X(int, size)                                                                      \
    X(uint64_t, collectives) /* how many it has enqueued, without sends and receives */

#define COLLECTIVE_FIELDS(X)                                                                       \
    X(uint64_t, communicator) X(int, rank) /* its id, and the rank in it */                        \
    X(uint64_t, sequence) /* from 1; 0 for the set-up */                                           \
    X(uint64_t, count) X(int, type) X(int, reduction)                                              \
    X(int, peer) /* or the root */                                                                 \
    X(int64_t, time)                                                                               \
    X(bool, in_graph)

/* The name of each kind, its key, and what a report calls it. */
#define MEMORY_KINDS(X)                                                                            \
    X(DEVICE, "device", "allocation")                                                              \
    X(MANAGED, "managed", "managed allocation")                                                    \
    X(PINNED, "pinned", "pinned host allocation") /* allocated by the driver, or registered */     \
    X(POOL, "pool", "allocation from a pool") /* launches before its free may still use it */      \
    X(MAPPED, "mapped", "mapping") /* by cuMemMap */                                               \
    X(VARIABLE, "variable", "variable") /* __device__, __constant__ or __managed__ */              \
    X(IMPORTED, "imported", "imported allocation") /* from another process or another API */

enum memory_kind {
#define X(name, key, words) MEMORY_##name,
    MEMORY_KINDS(X) MEMORY_KIND_COUNT
#undef X
};
/* clang-format on */

#endif
