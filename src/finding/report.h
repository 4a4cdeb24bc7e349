/* Findings, and the report that holds them.
 *
 * A report owns everything that its findings point to: use report_string() and report_alloc() for
 * whatever is not static. A null pointer, a zero line and a cleared `known` mean "not known".
 * Strings may hold any bytes; the printers make them safe. */
#ifndef CURE_FINDING_REPORT_H
#define CURE_FINDING_REPORT_H

#include "base/arena.h"

enum finding_kind {
    FINDING_STATUS,  /* a code, asked for or met in a log */
    FINDING_FAULT,   /* a kernel that went wrong */
    FINDING_HANG,    /* a kernel that does not end */
    FINDING_CALL,    /* a call that failed */
    FINDING_MACHINE, /* something about this machine */
    FINDING_BINARY,  /* something about a program or a library */
    FINDING_HINT,    /* a known failure that has no code */
    FINDING_OTHER,   /* read from the report of a later cure */
};

enum severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE };

/* Indexed by enum severity; ends with NULL. */
extern const char *const severity_names[];

/* A line of device, host or Python code. */
struct place {
    const char *file;
    int line;
    const char *function;
    const char *text;   /* the line itself, when the file was at hand */
    const char *module; /* the program or library that holds host code */
    bool library;       /* not the user's own code, so folded in text */
    bool called;        /* in a chain of device code: makes a real call, not an inlined one */
};

/* Where a kernel was launched or a function called. */
struct launch {
    struct place place;          /* the innermost frame of the user's own code */
    struct list stack;           /* of struct place, innermost first */
    const struct place *through; /* the frame of a library that says what it was asked to do */
    const struct place *model;   /* the innermost line of a model, if that is not `place` */
    const char *kernel;
    struct number count;         /* of a candidate: how many launches from here could be the one */
    const struct launch *replay; /* for a kernel in a graph, where the graph was launched */
};

/* An argument of a kernel. */
struct argument {
    struct number index;
    const char *name;
    const char *type;
    const char *value;
    const char *state;       /* of a pointer: "live", "freed", "null", "host"... */
    const char *description; /* completes "argument N is ..." */
    bool at_fault;           /* it would explain the fault */
    bool brief;              /* it does not bear on the fault, so text leaves it out */
    struct list members;     /* of struct argument, for a structure; `index` is their offset */
};

/* The load, store or atomic operation that faulted. */
struct access {
    const char *kind, *space;
    struct number size;
    const char *address;
    struct number argument; /* that the address was computed from */
};

struct process {
    const char *host;
    struct number rank;
    struct number pid;
    struct number failed_at; /* microseconds since 1970 */
};

/* How a process ended, if it did so of its own accord. */
struct process_exit {
    struct number status;
    struct number time; /* microseconds since 1970 */
};

struct finding {
    enum finding_kind kind;
    const char *kind_name;
    enum severity severity;
    const char *summary;  /* one line, without a capital or a full stop */
    const char *cause;    /* from finding/cause.h */
    struct list evidence; /* what was seen, a line each */
    struct list causes;   /* likeliest first */
    struct list fixes;    /* likeliest first */
    const char *input;    /* the file that was read */
    const struct process *process;
    const struct process_exit *exit;
    bool follows; /* merely follows from an earlier failure */
    bool brief;   /* printed as one line of text; JSON has it whole */

    /* machine, binary, hint: names the check, and never changes */
    const char *id;

    /* status, fault, call */
    const char *library;
    const char *name;
    struct number value;
    const char *message;
    const char *meaning;
    const char *twin;
    bool sticky;

    /* status and hint from a log, call */
    struct number line;
    struct number count;

    /* fault, and status and hint from a log */
    const char *assertion;

    /* fault, hang */
    const struct access *access;
    const char *test; /* of pytest, that made the launch */
    const char *exception;
    const char *kernel; /* demangled, without its parameters */
    const char *symbol;
    struct number offset; /* of the instruction, in the function that holds it */
    const struct place *source;
    struct list inlined_from; /* of struct place: the callers of `source`, innermost first */
    struct number device;
    struct triple grid_size, block_size;
    struct triple block;
    struct number warp;
    struct triple thread;
    const struct launch *surfaced; /* the call that returned the error; `count` launches later */
    struct list arguments;         /* of struct argument */
    struct list candidates; /* of struct launch, where the evidence does not single one out */

    /* fault, hang, call */
    const struct launch *launch;
    const struct launch *forward; /* in a backward pass, where the operation ran forward */

    /* call */
    const char *function;
};

typedef struct report {
    struct list findings; /* of struct finding, in the order of printing */
    const char *here;     /* the working folder, below which paths are shortened */
    arena *memory;
} report;

report *report_new(void);
void report_free(report *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(report, report_free)

/* Returns the kind that has that name in JSON. */
enum finding_kind finding_kind_named(const char *name);

/* Adds a finding with nothing but its kind, severity and summary. */
G_GNUC_PRINTF(4, 5)
struct finding *report_add(report *self, enum finding_kind kind, enum severity severity,
                           const char *summary, ...);

/* Returns zeroed memory that lives as long as the report. */
#define report_alloc(self, size) arena_alloc((self)->memory, size)

/* Returns a formatted string that lives as long as the report. */
#define report_string(self, ...)                                                                   \
    ((const char *)arena_adopt((self)->memory, g_strdup_printf(__VA_ARGS__)))

/* Returns a copy that lives as long as the report, or NULL for NULL. */
const char *report_copy(report *self, const char *string);

/* Appends an item, which must live as long as the report, to one of its lists. */
#define report_append(self, list, item) arena_append((self)->memory, list, item)

/* Appends a formatted line to a finding's evidence, causes or fixes. */
#define report_say(self, lines, ...) report_append(self, lines, report_string(self, __VA_ARGS__))

/* Moves the findings of another report to the end of this one, and frees the other. */
void report_take(report *self, report *other);

/* Tells whether any finding has that severity. */
bool report_has(const report *self, enum severity severity);

static inline struct finding *report_finding(const report *self, size_t index) {
    return (struct finding *)self->findings.items[index];
}

static inline bool places_are_equal(const struct place *a, const struct place *b) {
    return a->line == b->line && g_strcmp0(a->file, b->file) == 0 &&
           g_strcmp0(a->function, b->function) == 0;
}

static inline struct triple triple_of(const uint32_t axes[3]) {
    return (struct triple){true, {axes[0], axes[1], axes[2]}};
}

static inline struct number known(int64_t value) {
    return (struct number){true, value};
}

#endif
