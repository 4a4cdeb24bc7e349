/* The file that the recorder maps, and the variables that arm it.
 *
 * The file is `struct layout` as it lies in memory, and sparse: disk space is taken as the tables
 * fill. It is under flock() until its process ends or calls exec(). Only the cure that ships with a
 * recorder reads it; what is kept for later is JSON. */
#ifndef CURE_FORMAT_RECORD_H
#define CURE_FORMAT_RECORD_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "format/collectives.h"
#include "format/fields.h"

#define WATCH_FOLDER "CURE_WATCH_FOLDER"
#define WATCH_TRACE "CURE_WATCH_TRACE"
#define WATCH_PROGRESS "CURE_WATCH_PROGRESS"
#define WATCH_GUARD                                                                                \
    "CURE_WATCH_GUARD" /* "ALIGNMENT BUDGET AT_START"; a budget of -1 is the default */
#define WATCH_FAIL "CURE_WATCH_FAIL"   /* "NAME FIRST LAST STATUS " for each rule */
#define WATCH_DUMPS "CURE_WATCH_DUMPS" /* asks for dumps, with one of these two values */
#define WATCH_DUMPS_CONTINUE "continue"
#define WATCH_DUMPS_ABORT "abort"

#define LAYOUT_MAGIC "\177cure record 4\n"
#define LAYOUT_SUFFIX ".record"
#define LAYOUT_DUMP_SUFFIX ".core"
#define LAYOUT_PIPE_SUFFIX ".pipe"
#define LAYOUT_ASSERTION_MARK "] Assertion `" /* in the line that the driver prints */
#define LAYOUT_UNBOUNDED ((uint64_t)INT64_MAX / 2)

enum {
    LAYOUT_MAX_RULES = 32,
    LAYOUT_MAX_PARAMETERS = 1024,
    LAYOUT_MAX_ARGUMENT_BYTES = 4096,
    LAYOUT_MAX_DEPTH = 256,
    LAYOUT_MAX_COMPLAINTS = 8,
    LAYOUT_MAX_GIVEN = 8,
    LAYOUT_MAX_SAMPLED = 96,
    LAYOUT_PAGE = 1 << 16, /* the largest of any system */
};

/* The plus makes a flag an int, since a damaged file may hold any value there. */
#define LAYOUT_MEMBER(type, name) __typeof__(+(type)0) name;
#define LAYOUT_ATOMIC(type, name) _Atomic LAYOUT_MEMBER(type, name)

/* Where a string or a kernel starts in the table `text`. 0 is none. */
typedef uint32_t layout_text;

/* What the recorder could not keep. */
#define LAYOUT_OMISSIONS(X)                                                                        \
    X(SPACE, "the disk was full, so the record holds less than it would")                          \
    X(FRAMES, "the table of stacks is full, so new stacks are cut short")                          \
    X(TEXT, "the table of names is full, so new kernels and frames have none")                     \
    X(ALLOCATIONS, "there were more live allocations than the record holds")                       \
    X(FAILURES, "calls failed in more places than the record holds, so the oldest are gone")       \
    X(FOREIGN_STACK, "some calls came from a coroutine's stack, which is not unwound")             \
    X(PYTHON, "Python stacks are read only from CPython 3.10 to 3.15")                             \
    X(KERNEL_NAMES, "a driver older than CUDA 12.4 describes no kernel, and some had no cubin")    \
    X(GRAPH_EDITS, "changes to the nodes of cloned or child graphs are not followed")              \
    X(PROGRESS, "the driver refused to mark how far the GPU had come")                             \
    X(THREADS, "more threads called the driver at once than the record holds")                     \
    X(TENSORS, "there were more live tensors than the record holds")                               \
    X(COMMUNICATORS, "NCCL made more communicators than the record holds")                         \
    X(DAMAGES, "allocations from more lines were overrun than the record holds")

enum layout_omission {
#define X(name, words) OMITTED_##name,
    LAYOUT_OMISSIONS(X)
#undef X
};

/* Why a process that was to be dumped is not. */
#define LAYOUT_OBSTACLES(X)                                                                        \
    X(NONE, NULL)                                                                                  \
    X(TOOL, "a profiler or a debugger was attached, and a dump beside one can hang the program")   \
    X(FOLDER, "the process could not use cure's folder")                                           \
    X(DRIVER, "the driver refused to arm dumps")

enum layout_obstacle {
#define X(name, words) OBSTACLE_##name,
    LAYOUT_OBSTACLES(X)
#undef X
};

/* Stacks share their inner frames in a tree, so a stack is named by its outermost frame. Frame 0
 * is none. */
struct layout_frame {
    uint64_t key;   /* the return address, or a hash of Python's code and instruction */
    uint32_t inner; /* the frame that this one called, which has a lower index */
    uint32_t flags;
    union {
        struct {
            uint32_t module;
            struct layout_rule {
                int32_t frame;          /* the canonical frame address, from `base` */
                int16_t return_address; /* where it is saved, from that address */
                int16_t frame_pointer;  /* likewise, or 0 when it is unchanged */
                enum { BASE_NONE, BASE_SP, BASE_FP, BASE_AT_FP } base;
            } rule;
        } native;
        struct {
            layout_text file, function;
            int32_t line;
        } python;
    };
};

enum {
    FRAME_HIDDEN = 1 << 0, /* a root of the tree, or the recorder's own */
    FRAME_PYTHON = 1 << 1,
    FRAME_INTERPRETER = 1 << 2, /* native code of CPython */
    FRAME_AUTOGRAD = 1 << 3,    /* Python code of torch.autograd */
    FRAME_CALLER = 1 << 4,      /* native code that is neither ours nor a shared CUDA runtime's */
    FRAME_NVIDIA = 1 << 5,      /* of one of NVIDIA's libraries, such as cuBLAS */
    FRAME_XLA = 1 << 6,
    FRAME_TENSORS = 1 << 7, /* of PyTorch's allocator */
};

struct layout_stack {
    uint32_t native, python;
    uint32_t waiting; /* the Python stack of the thread that waits for this one */
};

/* Module 0 is none. */
struct layout_module {
    uint64_t bias; /* what the loader added to the file's addresses */
    layout_text path;
    layout_text build_id; /* in hexadecimal */
};

struct layout_kernel {
    layout_text name;
    uint32_t parameter_count;
    struct layout_parameter {
        uint16_t offset, size;
    } parameters[];
};

/* Time, for telling which launches a synchronisation covers. Each synchronisation starts an epoch,
 * and covers the launches that returned in earlier ones. Epoch 0 is never. */
typedef uint64_t layout_epoch;

/* In the rings of contexts, streams, launches and nodes, `number` counts the entries from 1, and so
 * shows whether a slot has been used again. */
struct layout_context {
    uint64_t number;
    uint64_t handle; /* 0 once it is destroyed */
    layout_epoch launched, completed;
    uint64_t marks, device_marks; /* see recorder/intervene/progress.h */
    int32_t device;
};

struct layout_stream {
    uint64_t number, context, key;
    layout_epoch launched, completed;
    layout_epoch marked, reached; /* see recorder/intervene/progress.h */
    layout_epoch drained;         /* when it last seemed idle, which only a hang may go by */
    uint64_t last_launch;         /* its number */
    layout_epoch lost;            /* of its last launch that has left the ring */
};

enum layout_work {
    WORK_KERNEL,
    WORK_GRAPH,   /* a replay, or among the nodes another graph's contents */
    WORK_REFUSED, /* or among the nodes, one that runs no kernel */
    WORK_UNKNOWN, /* a node whose kernels cannot be followed */
};

struct layout_launch {
    LAUNCH_FIELDS(LAYOUT_MEMBER)
    struct layout_stack stack;
    uint32_t forward; /* in a backward pass, the stack that ran the operation forward */
    uint64_t slack;   /* by how much its grid id can exceed `ordinal` */
    layout_epoch returned;
    uint64_t context, stream; /* their numbers */
    uint64_t stream_handle;
    uint32_t work; /* enum layout_work */
    layout_text kernel;
    union {
        struct {
            uint64_t arguments; /* how many bytes its ring had taken before these */
            uint32_t argument_bytes, shared_bytes;
            uint32_t grid[3], block[3];
        };
        /* The nodes of `graph` whose numbers are at most `last_node`. */
        struct {
            uint64_t graph, last_node;
        };
    };
};

/* A graph is named by the number of a node that marks its creation, and belongs to no graph. */
struct layout_node {
    struct layout_launch launch;
    uint64_t owner;
    uint64_t handle; /* a later node with the same handle replaces this one */
    uint64_t after_launch;
};

struct layout_moment {
    MOMENT_FIELDS(LAYOUT_MEMBER)
    struct layout_stack stack;
};

struct layout_allocation {
    uint64_t number; /* 0 while the slot is being written */
    ALLOCATION_FIELDS(LAYOUT_MEMBER)
    uint64_t owner; /* it ends with this: a context's number, a module's handle, or 0 */
    struct layout_moment allocated, freed;
    uint32_t next_freed; /* the slot, plus 1 */
    uint32_t kind;       /* enum memory_kind */
};

struct layout_damage {
    DAMAGE_FIELDS(LAYOUT_MEMBER)
    struct layout_allocation allocation; /* all zero if it is no longer known */
    /* The launches that were given a pointer into it, newest first, and those alike as one. */
    struct layout_given {
        uint32_t count; /* 0 after the last */
        layout_text kernel;
        struct layout_stack stack;
        uint32_t forward;
        uint64_t number; /* of the last, or 0 in a graph */
    } given[LAYOUT_MAX_GIVEN];
};

struct layout_tensor {
    TENSOR_FIELDS(LAYOUT_MEMBER) /* `made` is 0 while the slot is being written */
    struct layout_stack made_at, freed_at;
    uint32_t next_freed; /* the slot, plus 1 */
};

struct layout_shortage {
    SHORTAGE_FIELDS(LAYOUT_MEMBER) /* `requested` is 0 while it is being written */
    struct layout_stack stack;
    uint32_t forward;
};

/* A line that a library printed about a parameter that it was given. */
struct layout_complaint {
    uint64_t count; /* 0 while the slot is being written */
    int64_t time;
    struct layout_stack stack;
    char text[228];
};

struct layout_failure {
    FAILURE_FIELDS(LAYOUT_MEMBER) /* `count` is 0 while the slot is being written */
    struct layout_stack stack;
    layout_text kernel;
    uint32_t function; /* enum function */
    char arguments[320], reason[200], log[360];
};

struct layout_thread {
    _Alignas(64) _Atomic int64_t since; /* when it entered a call that can wait, or 0 */
    int32_t id;                         /* 0 for a free slot */
    uint32_t function;                  /* enum function */
    _Atomic uint32_t
        leaves_soon; /* it is in the driver, and does not wait there for the GPU's work */
    struct layout_stack stack;
    _Atomic uint32_t backward; /* its Python stack, from the start of backward() to its next call */
};

/* Where the main thread was last seen, while the process launched nothing. */
struct layout_sample {
    _Atomic int64_t since; /* when it was first seen there; 0 if nowhere, or while it is written */
    uint32_t count;
    struct layout_frame frames[LAYOUT_MAX_SAMPLED]; /* innermost first */
};

/* A test of pytest, and the launches from which on it ran. */
struct layout_test {
    uint64_t after_launch;
    char name[504]; /* empty between tests */
};

struct layout_communicator {
    COMMUNICATOR_FIELDS(LAYOUT_MEMBER)
    uint64_t splits; /* how many communicators have been made from it */
};

struct layout_collective {
    uint64_t number;
    COLLECTIVE_FIELDS(LAYOUT_MEMBER)
    uint32_t operation;                                             /* enum collective_operation */
    enum { OUTCOME_OPEN, OUTCOME_DONE, OUTCOME_ABANDONED } outcome; /* open: its stream tells */
    struct layout_stack stack;
    layout_epoch returned;
    uint64_t context, stream;
};

struct layout_mapping {
    uint64_t start, end;
    layout_text name;
};

#define LAYOUT_TABLES(X)                                                                           \
    X(threads, struct layout_thread, 1 << 10)                                                      \
    X(contexts, struct layout_context, 1 << 10)                                                    \
    X(streams, struct layout_stream, 1 << 12)                                                      \
    X(modules, struct layout_module, 1 << 12)                                                      \
    X(communicators, struct layout_communicator, 1 << 12)                                          \
    X(collectives, struct layout_collective, 1 << 12)                                              \
    X(tests, struct layout_test, 1 << 8)                                                           \
    X(mappings, struct layout_mapping, 1 << 14)                                                    \
    X(failures, struct layout_failure, 1 << 9)                                                     \
    X(launches, struct layout_launch, 1 << 14)                                                     \
    X(arguments, uint8_t, 1 << 22)                                                                 \
    X(overdue, struct layout_launch, 1 << 10) /* unfinished as they left `launches` */             \
    X(overdue_arguments, uint8_t, 1 << 18)                                                         \
    X(nodes, struct layout_node, 1 << 16)                                                          \
    X(node_arguments, uint8_t, 1 << 22)                                                            \
    X(allocations, struct layout_allocation, 1 << 16)                                              \
    X(damages, struct layout_damage, 1 << 6)                                                       \
    X(tensors, struct layout_tensor, 1 << 17)                                                      \
    X(sources, char, 1 << 23) /* of NVRTC and notebooks: name, 0, text, 0 */                       \
    X(frames, struct layout_frame, 22 << 14)                                                       \
    X(text, char, 1 << 22)

struct layout_table {
    _Atomic uint64_t count; /* ever added */
    uint32_t capacity;      /* lowered when the disk is full */
    uint32_t backed;        /* how many items have disk space */
};

struct layout_dump {
    DUMP_FIELDS(LAYOUT_ATOMIC)
    _Atomic uint32_t obstacle; /* enum layout_obstacle */
    _Atomic uint32_t ended;    /* how many the driver has finished, or given up */
};

struct layout_guard {
    GUARD_FIELDS(LAYOUT_ATOMIC)
};

struct layout_header {
    char magic[sizeof LAYOUT_MAGIC]; /* written last */
    PROCESS_FIELDS(LAYOUT_ATOMIC)
    _Atomic uint32_t omissions; /* a bit for each enum layout_omission */
    char host[72], command[1024];
    struct layout_failure fault;
    struct layout_dump dump;
    struct layout_guard guard;
    struct layout_shortage shortage; /* the last */
    struct layout_complaint complaints[LAYOUT_MAX_COMPLAINTS];
    char assertion[8192]; /* the driver's line */
    struct layout_sample sample;
    _Atomic uint32_t awaits_report; /* it is a notebook's kernel; cure clears it once it has told */
    _Atomic uint64_t completions, not_ready;
    _Atomic uint32_t exact;  /* as in struct record_progress */
    uint32_t launches_block; /* CUDA_LAUNCH_BLOCKING is set */
#define X(name, type, capacity) struct layout_table name;
    LAYOUT_TABLES(X)
#undef X
};

/* No page holds parts of two tables, whatever the size of a page. */
#define LAYOUT_IN_PAGES(type, name, dimension)                                                     \
    union {                                                                                        \
        type name dimension;                                                                       \
        char name##_pages[(sizeof(type dimension) + LAYOUT_PAGE - 1) / LAYOUT_PAGE * LAYOUT_PAGE]; \
    };

struct layout {
    LAYOUT_IN_PAGES(struct layout_header, header, )
#define X(name, type, capacity) LAYOUT_IN_PAGES(type, name, [capacity])
    LAYOUT_TABLES(X)
#undef X
};

#define LAYOUT_CAPACITY(name)                                                                      \
    (sizeof((struct layout *)0)->name / sizeof *((struct layout *)0)->name)

/* Returns how many slots of a table are in use. */
static inline uint32_t layout_used(const struct layout_table *table) {
    uint64_t count = atomic_load_explicit(&table->count, memory_order_acquire);
    return count < table->capacity ? (uint32_t)count : table->capacity;
}

/* Returns where in a ring an item lies. Unless the disk is full, that takes no division. */
static inline size_t layout_slot(const struct layout_table *table, uint64_t item) {
    uint32_t mask = table->capacity - 1;
    return table->capacity & mask ? item % table->capacity : item & mask;
}

/* Return the entry with that number, or NULL if there is none or it has been overwritten. */
#define LAYOUT_FINDER(finder, type, table, member)                                                 \
    static inline type *finder(struct layout *file, uint64_t number) {                             \
        if (number == 0 || number > file->header.table.count)                                      \
            return NULL;                                                                           \
        type *entry = &file->table[layout_slot(&file->header.table, number - 1)];                  \
        return entry->member == number ? entry : NULL;                                             \
    }
LAYOUT_FINDER(layout_find_context, struct layout_context, contexts, number)
LAYOUT_FINDER(layout_find_stream, struct layout_stream, streams, number)
LAYOUT_FINDER(layout_find_launch, struct layout_launch, launches, number)
LAYOUT_FINDER(layout_find_collective, struct layout_collective, collectives, number)
LAYOUT_FINDER(layout_find_node, struct layout_node, nodes, launch.number)

/* Returns the bytes of a launch's arguments, or NULL if the ring has since taken their place. */
static inline const uint8_t *layout_arguments(const struct layout *file,
                                              const struct layout_launch *entry, bool in_graph) {
    bool is_overdue = (uintptr_t)entry - (uintptr_t)file->overdue < sizeof file->overdue;
    const struct layout_table *table = in_graph     ? &file->header.node_arguments
                                       : is_overdue ? &file->header.overdue_arguments
                                                    : &file->header.arguments;
    size_t offset = layout_slot(table, entry->arguments);
    if (table->count - entry->arguments > table->capacity ||
        offset + entry->argument_bytes > table->capacity)
        return NULL;
    return (in_graph     ? file->node_arguments
            : is_overdue ? file->overdue_arguments
                         : file->arguments) +
           offset;
}

/* Tells whether work that was given to a stream in that epoch is known to be complete. */
static inline bool layout_complete(struct layout *file, uint64_t context_number,
                                   uint64_t stream_number, layout_epoch epoch) {
    const struct layout_context *context = layout_find_context(file, context_number);
    const struct layout_stream *stream = layout_find_stream(file, stream_number);
    return epoch != 0 &&
           ((context && epoch < context->completed) || (stream && epoch < stream->completed));
}

static inline bool layout_collective_ended(struct layout *file,
                                           const struct layout_collective *collective) {
    return collective->outcome == OUTCOME_OPEN
               ? layout_complete(file, collective->context, collective->stream,
                                 collective->returned)
               : collective->outcome == OUTCOME_DONE;
}

#endif
