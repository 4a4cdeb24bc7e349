/* What the recorder saw in one process, as plain facts.
 *
 * A record is either the file that the recorder maps, which may still be in use, or the copy that
 * record_keep() makes of it. The record owns everything that these functions return. A null
 * pointer and a zero line mean "not known", times are microseconds since 1970, and statuses are
 * the driver's. Strings may hold any bytes. */
#ifndef CURE_READ_RECORD_RECORD_H
#define CURE_READ_RECORD_RECORD_H

#include "base/arena.h"
#include "format/collectives.h"
#include "format/fields.h"

#define RECORD_SUFFIX ".record"

#define RECORD_MEMBER(type, name) type name;

/* Names a stack for record_stack(). Equal numbers are the same stack, and 0 is none. */
typedef uint32_t record_stack_id;

struct record_frame {
    const char *function; /* demangled, without its parameters */
    const char *file;
    int line;
    const char *text;   /* the line itself */
    const char *module; /* path of the program or library; NULL for Python */
    uint64_t offset;    /* of the return address in the module */
    bool python;
    bool inlined; /* into the next frame */
    bool waiting; /* of the thread that waited in backward() while PyTorch's own thread called */
};

struct record_process {
    PROCESS_FIELDS(RECORD_MEMBER)
    const char *host;
    const char *command;
    uint64_t launches; /* ever made, which is the number of the last one */
    bool stuck;        /* it was ended or interrupted while it waited for work that did not end */
    bool running;      /* when it was observed */
    bool interrupted;  /* a signal had asked the command to end */
    int64_t observed;  /* when the record was read, or the process was seen to have ended */

    /* Only in a brief record: see record_open_brief(). */
    bool is_brief;
    record_stack_id stack; /* where its main thread is, unless it is launching kernels */
    int64_t still_since;   /* when it was first seen there */
};

/* What the recorder knows of the process's core dump. */
struct record_dump {
    DUMP_FIELDS(RECORD_MEMBER)
    const char *obstacle; /* why there could be none */
};

/* The first failed assertion that the driver printed. */
struct record_assertion {
    const char *file;
    int line;
    const char *function; /* as the compiler spells it, perhaps with its parameters */
    uint32_t block[3], thread[3];
    const char *text;   /* its condition */
    const char *source; /* its whole line */
};

struct record_argument {
    uint32_t offset, size; /* in the kernel's parameters */
    const uint8_t *bytes;  /* NULL where they were not kept */
};

/* A launch of a kernel, the replay of a graph, or a kernel inside a graph. The number of the last
 * is that of the last launch before it was captured. */
struct record_launch {
    LAUNCH_FIELDS(RECORD_MEMBER)
    uint64_t ordinal_slack; /* by how much its grid id can exceed `ordinal` */
    uint64_t context;
    int device; /* as the process numbers them, or -1 */
    uint64_t stream;
    record_stack_id stack;   /* inside a graph: where it was captured or added */
    record_stack_id forward; /* in a backward pass: where its operation ran forward */
    bool complete;           /* a later synchronisation that succeeded covered it */
    bool drained;            /* its stream later seemed idle, which a fault can also feign */
    const char *test;        /* of pytest, that was running */
    bool returned;           /* false while the call itself has not come back */

    const char *kernel; /* mangled; NULL for a replay, or where the driver does not tell */
    uint32_t grid[3], block[3];
    uint32_t shared_bytes;
    const struct record_argument *arguments;
    size_t argument_count;

    bool replay;    /* of a graph: see record_graph() */
    uint32_t graph; /* equal for replays of the same kernels */
};

/* The kernels that a replay ran, child graphs included, in the order of their capture. */
struct record_graph {
    GArray *kernels; /* of struct record_launch */
    bool whole;      /* none is missing */
};

/* When and where memory was allocated or freed. */
struct record_moment {
    MOMENT_FIELDS(RECORD_MEMBER)
    record_stack_id stack;
};

struct record_allocation {
    ALLOCATION_FIELDS(RECORD_MEMBER)
    enum memory_kind kind;
    struct record_moment allocated, freed;
};

/* Launches of one kernel from one stack. */
struct record_given {
    const char *kernel; /* mangled */
    uint32_t count;
    record_stack_id stack, forward;
    const char *test; /* that made the last */
};

struct record_damage {
    DAMAGE_FIELDS(RECORD_MEMBER)
    const struct record_allocation *allocation; /* or NULL */
    struct list given; /* of struct record_given: those given a pointer into it, newest first */
};

struct record_guard {
    GUARD_FIELDS(RECORD_MEMBER)
};

/* A block of PyTorch's cache, while one tensor had it. */
struct record_tensor {
    TENSOR_FIELDS(RECORD_MEMBER)
    record_stack_id made_at, freed_at;
};

struct record_shortage {
    SHORTAGE_FIELDS(RECORD_MEMBER)
    record_stack_id stack, forward;
};

/* A line that a library printed about a parameter that it was given, and how often. */
struct record_complaint {
    const char *text;
    uint64_t count;
    int64_t time;
    record_stack_id stack;
};

/* A program that was given to NVRTC. */
struct record_source {
    const char *name, *text;
};

/* A parameter of a kernel that has `count` of them, or a number or a pointer inside one. */
struct record_parameter {
    const char *kernel; /* mangled */
    uint32_t count, index;
    const char *name; /* of a member, such as "rows[1].data" */
    const char *type;
    bool is_member;
    uint32_t offset, size; /* in the parameter */
};

/* One of the operations that torch.compile has fused into the kernel launched from `stack`. */
struct record_operation {
    record_stack_id stack;
    const char *name;  /* such as "embedding" */
    const char *shape; /* of its first operand, such as "2, 64" or "s0, 64" */
    const char *file, *function;
    int line;
    const char *text;
};

/* The calls of one function, from one stack, that failed with one status. "Not ready" is no
 * failure, nor is "deinitialized" at exit. What is not a count or named "last" describes the first
 * of them. */
struct record_failure {
    const char *function; /* without a suffix: "cuMemAlloc" */
    FAILURE_FIELDS(RECORD_MEMBER)
    record_stack_id stack;
    const char *arguments; /* as --trace prints them, without the parentheses */
    const char *reason; /* ours, with the values in it: "2048 threads a block, the limit is 1024" */
    const char *log;    /* the driver's own words, from CUDA 12.9 */
    const char *kernel; /* mangled, for a launch */
};

/* A thread that was inside the driver when the record was read or the process ended. */
struct record_wait {
    int thread;
    const char *function;
    record_stack_id stack; /* kept for launches, copies, synchronisations and frees */
    int64_t since;
};

struct record_communicator {
    COMMUNICATOR_FIELDS(RECORD_MEMBER)
};

struct record_collective {
    COLLECTIVE_FIELDS(RECORD_MEMBER)
    enum collective_operation operation;
    bool ended;     /* as far as is known */
    bool abandoned; /* it had not ended when its communicator was aborted */
    record_stack_id stack;
};

/* A range of the process's own readable memory, when it met a fault or else when it started. */
struct record_mapping {
    uint64_t start, end;
    const char *name; /* "[stack]", "[heap]", a file's path, or "" */
};

typedef struct record {
    struct record_process process;
    GArray *launches;      /* of struct record_launch: unfinished or recent, oldest first */
    GArray *allocations;   /* of struct record_allocation, live or recently freed, oldest first */
    GArray *tensors;       /* of struct record_tensor, likewise */
    GArray *damages;       /* of struct record_damage, oldest first */
    GArray *complaints;    /* of struct record_complaint, oldest first */
    GArray *sources;       /* of struct record_source: those that may hold one of `launches` */
    GArray *parameters;    /* of struct record_parameter; see read/program/program.h */
    GArray *operations;    /* of struct record_operation, likewise */
    GArray *failures;      /* of struct record_failure, oldest first; none that repeats a fault */
    GArray *waits;         /* of struct record_wait */
    GArray *communicators; /* of struct record_communicator, in a brief record */
    GArray *collectives;   /* of struct record_collective, likewise: unfinished or recent */
    GArray *mappings;      /* of struct record_mapping */
    struct list omissions; /* of strings: what was left out, without a capital or a full stop */

    /* The first call that returned a sticky status, or NULL. It is not among the failures. */
    const struct record_failure *fault;
    struct record_dump dump;
    struct record_guard guard;
    struct record_assertion *assertion;     /* or NULL */
    const struct record_shortage *shortage; /* the last, or NULL */

    bool launches_lost;    /* some that are not known to be complete are no longer kept */
    bool allocations_lost; /* some live ones were not kept */
    bool tensors_lost;     /* likewise */
    bool collectives_lost; /* the last transfer with some peer may not be kept */

    GPtrArray *stacks; /* of arrays of struct record_frame, from id 1 on */
    GArray *graphs;    /* of struct record_graph, from id 1 on */
    arena *memory;
    struct mapped *mapped; /* the recorder's file, if it was read from that */
} record;

#define RECORD_ERROR record_error_quark()
GQuark record_error_quark(void);
enum record_error { RECORD_ERROR_FORMAT, RECORD_ERROR_RULE, RECORD_ERROR_SETUP };

/* Tells whether a file that starts with these bytes is a record. 32 are enough. */
bool record_recognize(const void *start, size_t size);

/* Reads a record, or returns NULL. That of a running process is read as it is now. Its stacks and
 * graphs are empty until record_resolve(). */
record *record_read(int file, GError **error);
record *record_open(const char *path, GError **error);
void record_free(record *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(record, record_free)

/* Reads only what a process is doing: its waits, its last launch, its collectives and where it is.
 * The result is resolved, which is quick since Python's stacks go without their native frames. A
 * kept record is read as it was kept. */
record *record_open_brief(const char *path, GError **error);

/* Fills in the stacks, their source lines and the graphs. Call it once. It reads the symbols of the
 * process's libraries, which can take seconds. */
void record_resolve(record *self);

/* Tells whether the record shows that a kernel faulted, whether or not the program saw it. */
bool record_has_fault(const record *self);

static inline bool record_has_succeeded(const record *self) {
    return self->process.exited && self->process.exit_status == 0;
}

/* Returns how long before the process was observed something happened. */
static inline uint64_t record_age(const record *self, int64_t time) {
    return self->process.observed > time ? (uint64_t)self->process.observed - (uint64_t)time : 0;
}

/* Returns the wait that began first, or NULL. */
const struct record_wait *record_longest_wait(const record *self);

/* Tells whether a function of the driver, given by its name or NULL, waits for the GPU's work. */
bool record_function_waits_for_work(const char *function);

/* Tells whether a thread had been in such a call for this long. */
#define RECORD_BLOCKED_US ((int64_t)G_USEC_PER_SEC)
bool record_is_blocked(const record *self);

/* Returns an array of struct record_frame, innermost first, which is empty for stack 0. It starts
 * at the caller of the driver. Python's frames take the place of the interpreter's and of all that
 * lies outside them. */
const GArray *record_stack(const record *self, record_stack_id id);

struct record_graph record_graph(const record *self, const struct record_launch *replay);

/* Returns the allocation that held an address when that launch was made, or else the one that last
 * held it before, or NULL. */
const struct record_allocation *record_allocation_at(const record *self, uint64_t address,
                                                     uint64_t launch_number);

/* Returns the tensor that held an address at that time of the tensor clock, or else the one that is
 * known to have held it last before, or NULL. */
const struct record_tensor *record_tensor_at(const record *self, uint64_t address, uint64_t clock);

static inline bool record_tensor_lives(const struct record_tensor *tensor, uint64_t clock) {
    return tensor->made <= clock && (tensor->freed == 0 || tensor->freed > clock);
}

/* Returns the mapping that holds an address, or NULL. Pinned and managed memory are mapped too, so
 * ask record_allocation_at() first. */
const struct record_mapping *record_mapping_at(const record *self, uint64_t address);

/* Writes a resolved record as JSON, which reads the same on any machine. Only its owner can read
 * it. `path` may be the record's own. */
bool record_keep(const record *self, const char *path, GError **error);

/* Returns the name of a function of the driver by its enum function, or NULL. */
const char *record_function_name(uint32_t function);

/* The state of a running process. Compare two to see what happened between them. */
struct record_progress {
    int pid;
    bool faulted;         /* a kernel has faulted, or is being dumped */
    bool outstanding;     /* some launch is not known to be complete; it may well be */
    bool exact;           /* `outstanding` and `completions` follow the GPU, 0.2 s late at most */
    uint64_t launches;    /* grows with each launch and replay */
    uint64_t completions; /* grows when more work is known to be complete */
    uint32_t dumps_ended; /* grows when the driver has finished a dump, or given it up */
    uint64_t not_ready;   /* grows with each query that is answered "not ready" */

    /* The earliest start among the calls that can wait for the GPU and have not come back, or 0. */
    int64_t blocked_since;
    int64_t awaits_work_since; /* the same, among those that surely do */

    uint64_t errors;    /* grows when the program meets a fault, or --guard finds damage */
    int64_t error_time; /* of the fault, or 0 */
    bool awaits_report; /* it is a notebook's kernel, until record_answer() */

    bool is_rank;         /* it has a launcher's rank, or has used NCCL */
    bool in_collective;   /* its last one has not ended */
    uint64_t collectives; /* grows with each */
};

/* Reads it in some microseconds. Fails on a record that is still being created. */
bool record_read_progress(const char *path, struct record_progress *progress, GError **error);

/* Lets a notebook's kernel go on, once its fault has been reported. */
void record_answer(const char *path);

#endif
