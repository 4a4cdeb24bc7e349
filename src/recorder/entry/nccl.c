/* A process may be linked to one release of NCCL, as PyTorch is, and open another, as vLLM does. So
 * each function exists twice: exported, and for dlsym() to hand out. */
#include "recorder/entry/nccl.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "recorder/core/map.h"
#include "recorder/entry/hook.h"
#include "recorder/entry/start.h"
#include "recorder/stack/stack.h"
#include "recorder/track/collective.h"

#define LIBRARY "libnccl"

enum { NCCL_SUCCESS = 0, NCCL_SYSTEM_ERROR = 2, NCCL_IN_PROGRESS = 7 };

struct nccl_id {
    char bytes[128];
};

enum nccl_release { RELEASE_LINKED, RELEASE_OPENED, RELEASES };

enum nccl_function {
#define OPERATION(name, ...) ID_##name,
#define FUNCTION(name, ...) ID_##name,
#include "recorder/entry/nccl.def"
    NCCL_FUNCTIONS
};

#define OPERATION(name, parameters, ...) EXPORTED int name parameters;
#define FUNCTION OPERATION
#include "recorder/entry/nccl.def"

static void *_Atomic real[RELEASES][NCCL_FUNCTIONS];

/* One call, as it passes through. */
struct nccl_call {
    void *real;
    struct registers entry;
};

static _Thread_local int open_groups;
static _Thread_local bool in_nccl; /* whose functions call each other */

/* NCCL may be the first to call the driver. If this returns true, call leave() after the call. */
static bool enter(const struct nccl_call *call, struct layout_stack *stack) {
    if (in_nccl || self.inside)
        return false;
    self.inside = true;
    if (!self.slot)
        start_thread();
    if (recorder.file && stack)
        *stack = stack_capture(&call->entry);
    self.inside = false;
    return in_nccl = recorder.file != NULL;
}

static bool is_accepted(int status) {
    return status == NCCL_SUCCESS || status == NCCL_IN_PROGRESS;
}

static int leave(int status) {
    if (open_groups == 0 && is_accepted(status))
        collective_flush();
    in_nccl = false;
    return status;
}

#define REAL(name) ((__typeof__(&name))call->real)

static int start_group(const struct nccl_call *call) {
    open_groups += !in_nccl;
    return REAL(ncclGroupStart)();
}

static int end_group(const struct nccl_call *call) {
    open_groups -= !in_nccl && open_groups > 0;
    return enter(call, NULL) ? leave(REAL(ncclGroupEnd)()) : REAL(ncclGroupEnd)();
}

/* Returns what end_set_up() needs, which is negative if the call is not recorded. */
static int64_t begin_set_up(const struct nccl_call *call, const struct nccl_id *id, int rank,
                            int size) {
    struct layout_stack stack;
    if (!id || !enter(call, &stack))
        return -1;
    return collective_set_up(hash_bytes(0, id, sizeof *id), rank, size, stack);
}

static int end_set_up(int64_t communicator, void *const *made, int status) {
    if (communicator < 0)
        return status;
    if (is_accepted(status))
        collective_name((uint32_t)communicator, *made);
    return leave(status);
}

static int init_rank(const struct nccl_call *call, void **made, int size, struct nccl_id id,
                     int rank) {
    int64_t communicator = begin_set_up(call, &id, rank, size);
    return end_set_up(communicator, made, REAL(ncclCommInitRank)(made, size, id, rank));
}

static int init_rank_with_config(const struct nccl_call *call, void **made, int size,
                                 struct nccl_id id, int rank, void *config) {
    int64_t communicator = begin_set_up(call, &id, rank, size);
    return end_set_up(communicator, made,
                      REAL(ncclCommInitRankConfig)(made, size, id, rank, config));
}

static int init_rank_with_ids(const struct nccl_call *call, void **made, int size, int rank,
                              int id_count, struct nccl_id *ids, void *config) {
    int64_t communicator = begin_set_up(call, id_count > 0 ? ids : NULL, rank, size);
    return end_set_up(communicator, made,
                      REAL(ncclCommInitRankScalable)(made, size, rank, id_count, ids, config));
}

static int init_all(const struct nccl_call *call, void **made, int size, const int *devices) {
    struct layout_stack stack;
    bool watched = enter(call, &stack);
    int status = REAL(ncclCommInitAll)(made, size, devices);
    uint64_t id = hash_word((uint64_t)recorder_time(CLOCK_REALTIME), (uint64_t)getpid());
    for (int rank = 0; watched && is_accepted(status) && rank < size; rank++)
        collective_name(collective_set_up(id, rank, size, stack), made[rank]);
    return watched ? leave(status) : status;
}

/* Returns a number that NCCL tells of a communicator, or -1. */
static int ask(const struct nccl_call *call, const char *question, void *communicator) {
    int (*function)(void *, int *) = symbol_beside(call->real, question);
    int answer = -1;
    return function && function(communicator, &answer) == NCCL_SUCCESS ? answer : -1;
}

/* Within a group, or without blocking, the part has no handle yet, and is not followed. */
static int split(const struct nccl_call *call, void *parent, int colour, int key, void **made,
                 void *config) {
    struct layout_stack stack;
    bool watched = enter(call, &stack);
    uint64_t id = watched ? collective_split(parent, colour) : 0;
    int status = REAL(ncclCommSplit)(parent, colour, key, made, config);
    if (id && status == NCCL_SUCCESS && open_groups == 0 && *made)
        collective_name(collective_set_up(id, ask(call, "ncclCommUserRank", *made),
                                          ask(call, "ncclCommCount", *made), stack),
                        *made);
    return watched ? leave(status) : status;
}

static int destroy(const struct nccl_call *call, void *communicator) {
    if (recorder.file)
        collective_name(0, communicator);
    return REAL(ncclCommDestroy)(communicator);
}

static int abandon(const struct nccl_call *call, void *communicator) {
    if (recorder.file)
        collective_abort(communicator);
    return destroy(call, communicator);
}

static uint64_t begin_operation(const void *communicator, CUstream stream,
                                struct layout_collective collective) {
    self.inside = true;
    uint64_t number = collective_add(communicator, stream, collective);
    self.inside = false;
    return number;
}

static int end_operation(const void *communicator, uint64_t number, int status) {
    if (!is_accepted(status))
        collective_refused(communicator, number);
    return leave(status);
}

#define OPERATION(name, parameters, arguments, kind, its_reduction, its_peer)                      \
    static int watch_##name(const struct nccl_call *call, SPREAD parameters) {                     \
        struct layout_collective collective = {.operation = COLLECTIVE_##kind,                     \
                                               .count = count,                                     \
                                               .type = type,                                       \
                                               .reduction = its_reduction,                         \
                                               .peer = its_peer};                                  \
        if (!enter(call, &collective.stack))                                                       \
            return REAL(name) arguments;                                                           \
        uint64_t number = begin_operation(communicator, stream, collective);                       \
        return end_operation(communicator, number, REAL(name) arguments);                          \
    }
#define FUNCTION(...)
#define SPREAD(...) __VA_ARGS__
#include "recorder/entry/nccl.def"

static void *find_real(enum nccl_release release, enum nccl_function function, const char *name,
                       const void *caller) {
    if (!real[release][function])
        real[release][function] = symbol_anywhere(LIBRARY, name, caller);
    return real[release][function];
}

#define AFTER_COMMA(...) , ##__VA_ARGS__
#define ENTRY(symbol, release, name, parameters, arguments, wrapper)                               \
    int symbol parameters {                                                                        \
        const struct nccl_call call = {                                                            \
            find_real(release, ID_##name, #name, __builtin_return_address(0)), stack_here()};      \
        return call.real ? CALL(wrapper, &call AFTER_COMMA arguments) : NCCL_SYSTEM_ERROR;         \
    }
#define CALL(wrapper, ...) wrapper(__VA_ARGS__)
#define FUNCTION(name, parameters, arguments, wrapper)                                             \
    ENTRY(name, RELEASE_LINKED, name, parameters, arguments, wrapper)                              \
    static ENTRY(opened_##name, RELEASE_OPENED, name, parameters, arguments, wrapper)
#define OPERATION(name, parameters, arguments, ...)                                                \
    FUNCTION(name, parameters, arguments, watch_##name)
#include "recorder/entry/nccl.def"

static const struct {
    const char *name;
    void *ours[RELEASES];
} functions[NCCL_FUNCTIONS] = {
#define OPERATION(name, ...) {#name, {name, opened_##name}},
#define FUNCTION OPERATION
#include "recorder/entry/nccl.def"
};

static enum nccl_function find(const char *name) {
    enum nccl_function function = 0;
    while (function < NCCL_FUNCTIONS && strcmp(functions[function].name, name) != 0)
        function++;
    return function;
}

bool nccl_is_hooked(const char *name) {
    return find(name) < NCCL_FUNCTIONS;
}

void *nccl_replace(const char *name, void *address, const void *caller) {
    enum nccl_function function = find(name);
    if (address == functions[function].ours[RELEASE_LINKED])
        address = symbol_in_scope(LIBRARY, name, caller);
    void *known = NULL;
    bool is_first = address && (atomic_compare_exchange_strong(&real[RELEASE_OPENED][function],
                                                               &known, address) ||
                                known == address);
    return is_first ? functions[function].ours[RELEASE_OPENED] : address;
}
