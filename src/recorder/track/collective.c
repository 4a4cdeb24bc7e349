#include "recorder/track/collective.h"

#include <stdlib.h>
#include <string.h>

#include "recorder/core/store.h"
#include "recorder/track/stream.h"

/* What a graph enqueues each time it is replayed. */
struct captured {
    size_t count;
    struct captured_collective {
        struct layout_communicator *communicator;
        struct layout_collective collective;
    } items[];
};

PER_PROCESS static struct {
    struct map communicators; /* their slots, plus 1, by handle */
    struct map transfers;     /* how many sends or receives, by channel_of() */
    struct map graphs;        /* of struct captured, by handle */
    _Atomic bool has_graphs;
} known;

/* NCCL launches nothing before the end of a group. */
static _Thread_local uint64_t first_unflushed;
static _Thread_local uint64_t unflushed_mark;

static struct layout_communicator *communicator_of(const void *handle) {
    uint64_t slot = map_get(&known.communicators, (uintptr_t)handle);
    return slot ? &recorder.file->communicators[slot - 1] : NULL;
}

static uint64_t channel_of(const struct layout_collective *collective) {
    return hash_word(hash_word(collective->communicator, (uint64_t)collective->rank),
                     (uint64_t)collective->peer << 32 | collective->operation);
}

/* Moves the count of its channel by `step`, and returns it. */
static uint64_t count(struct layout_communicator *communicator,
                      const struct layout_collective *collective, int step) {
    if (!collective_is_between_two(collective->operation))
        return communicator->collectives += (uint64_t)step;
    uint64_t channel = channel_of(collective);
    uint64_t sequence = map_get(&known.transfers, channel) + (uint64_t)step;
    map_set(&known.transfers, channel, sequence);
    return sequence;
}

/* Until it is flushed, `returned` is later than any synchronisation, and tells whose it is. */
static uint64_t append(struct layout_communicator *communicator,
                       struct layout_collective collective) {
    collective.communicator = communicator->id;
    collective.rank = communicator->rank;
    collective.time = recorder_time(CLOCK_REALTIME_COARSE);
    collective.returned = unflushed_mark = LAYOUT_UNBOUNDED + (uint64_t)self.slot->id;
    if (collective.operation != COLLECTIVE_SET_UP)
        collective.sequence = count(communicator, &collective, 1);

    struct layout_collective *entry = STORE_NEXT(collectives);
    entry->number = 0;
    atomic_signal_fence(memory_order_seq_cst);
    *entry = collective;
    atomic_signal_fence(memory_order_seq_cst);
    entry->number = recorder.file->header.collectives.count + 1;
    STORE_COMMIT(collectives);
    first_unflushed = first_unflushed ? first_unflushed : entry->number;
    return entry->number;
}

void collective_flush(void) {
    if (!first_unflushed)
        return;
    recorder_lock();
    for (uint64_t n = first_unflushed; n <= recorder.file->header.collectives.count; n++) {
        struct layout_collective *entry = layout_find_collective(recorder.file, n);
        if (!entry || entry->returned != unflushed_mark)
            continue;
        entry->returned = stream_epoch;
        if (entry->operation == COLLECTIVE_SET_UP)
            entry->outcome = OUTCOME_DONE;
    }
    first_unflushed = 0;
    recorder_unlock();
}

uint32_t collective_set_up(uint64_t id, int rank, int size, struct layout_stack stack) {
    recorder_lock();
    struct layout_communicator *communicator = STORE_NEXT_UNLESS_FULL(communicators);
    if (communicator) {
        *communicator = (struct layout_communicator){.id = id, .rank = rank, .size = size};
        STORE_COMMIT(communicators);
        append(communicator, (struct layout_collective){.operation = COLLECTIVE_SET_UP,
                                                        .reduction = COLLECTIVE_NONE,
                                                        .peer = COLLECTIVE_NONE,
                                                        .stack = stack});
    } else {
        recorder_omit(OMITTED_COMMUNICATORS);
    }
    recorder_unlock();
    return communicator ? (uint32_t)(communicator - recorder.file->communicators) + 1 : 0;
}

void collective_name(uint32_t communicator, const void *handle) {
    recorder_lock();
    map_set(&known.communicators, (uintptr_t)handle, communicator);
    recorder_unlock();
}

uint64_t collective_split(const void *parent, int colour) {
    recorder_lock();
    struct layout_communicator *communicator = communicator_of(parent);
    uint64_t id = communicator ? hash_word(hash_word(communicator->id, ++communicator->splits),
                                           (uint64_t)colour)
                               : 0;
    recorder_unlock();
    return id;
}

void collective_abort(const void *handle) {
    recorder_lock();
    const struct layout_communicator *communicator = communicator_of(handle);
    for (uint32_t i = 0; communicator && i < layout_used(&recorder.file->header.collectives); i++) {
        struct layout_collective *entry = &recorder.file->collectives[i];
        if (entry->communicator == communicator->id &&
            !layout_collective_ended(recorder.file, entry))
            entry->outcome = OUTCOME_ABANDONED;
    }
    recorder_unlock();
}

static struct captured *captured_in(const void *graph) {
    return (struct captured *)map_get(&known.graphs, (uintptr_t)graph);
}

static void capture(const void *graph, const struct captured_collective *items, size_t more) {
    struct captured *old = captured_in(graph);
    size_t had = old ? old->count : 0;
    struct captured *all = realloc(old, sizeof *all + (had + more) * sizeof *items);
    if (!all)
        return;
    memcpy(all->items + had, items, more * sizeof *items);
    all->count = had + more;
    map_set(&known.graphs, (uintptr_t)graph, (uintptr_t)all);
    known.has_graphs = true;
}

/* Returns with the lock. */
static struct layout_collective lock_stream(CUstream handle, struct layout_collective collective) {
    uint64_t key = stream_key(handle);
    recorder_lock();
    if (!stream_known(key)) {
        recorder_unlock();
        stream_learn(handle, key);
        recorder_lock();
    }
    const struct layout_stream *stream = stream_known(key);
    collective.context = stream ? stream->context : 0;
    collective.stream = stream ? stream->number : 0;
    return collective;
}

uint64_t collective_add(const void *handle, CUstream stream, struct layout_collective collective) {
    stream = stream ? stream : cudaStreamLegacy;
    CUgraph graph = stream_capture(stream);
    collective.in_graph = graph != NULL;
    if (graph)
        recorder_lock();
    else
        collective = lock_stream(stream, collective);
    struct layout_communicator *communicator = communicator_of(handle);
    if (communicator && graph)
        capture(graph, &(struct captured_collective){communicator, collective}, 1);
    uint64_t number = communicator && !graph ? append(communicator, collective) : 0;
    recorder_unlock();
    return number;
}

void collective_refused(const void *handle, uint64_t number) {
    recorder_lock();
    struct layout_collective *entry = layout_find_collective(recorder.file, number);
    struct layout_communicator *communicator = communicator_of(handle);
    if (entry && communicator) {
        count(communicator, entry, -1);
        entry->number = 0;
    }
    recorder_unlock();
}

void collective_copy_graph(const void *graph, const void *from) {
    if (!known.has_graphs)
        return;
    recorder_lock();
    free(captured_in(graph));
    map_set(&known.graphs, (uintptr_t)graph, 0);
    const struct captured *source = captured_in(from);
    if (source)
        capture(graph, source->items, source->count);
    recorder_unlock();
}

void collective_replay(struct call *call) {
    if (!known.has_graphs || call->capture)
        return;
    struct layout_collective place = lock_stream(call_stream(call), (struct layout_collective){0});
    const struct captured *captured = captured_in(call->arguments[0].pointer);
    for (size_t i = 0; captured && i < captured->count; i++) {
        struct layout_collective collective = captured->items[i].collective;
        collective.context = place.context;
        collective.stream = place.stream;
        append(captured->items[i].communicator, collective);
    }
    recorder_unlock();
    collective_flush();
}
