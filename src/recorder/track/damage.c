/* The launches are looked for at once, since the program goes on and pushes them out of the ring.
 */
#include "recorder/track/damage.h"

#include <string.h>

#include "recorder/core/store.h"
#include "recorder/track/memory.h"

static bool was_given(const struct layout_launch *launch, bool in_graph,
                      const struct layout_allocation *allocation) {
    const uint8_t *bytes =
        launch->work == WORK_KERNEL ? layout_arguments(recorder.file, launch, in_graph) : NULL;
    uint64_t word;
    for (size_t at = 0; bytes && at + sizeof word <= launch->argument_bytes; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        if (word - allocation->address <= allocation->size)
            return true;
    }
    return false;
}

static void add_launch(struct layout_damage *damage, const struct layout_launch *launch,
                       uint64_t number) {
    for (struct layout_given *given = damage->given; given < damage->given + LAYOUT_MAX_GIVEN;
         given++) {
        if (given->count == 0)
            *given =
                (struct layout_given){0, launch->kernel, launch->stack, launch->forward, number};
        if (given->kernel == launch->kernel &&
            memcmp(&given->stack, &launch->stack, sizeof launch->stack) == 0) {
            given->count++;
            return;
        }
    }
    damage->partial = true;
}

static void find_launches(struct layout_damage *damage) {
    struct layout *file = recorder.file;
    const struct layout_allocation *allocation = &damage->allocation;
    uint64_t last = allocation->live ? file->header.launches.count : allocation->freed.after_launch;
    for (uint64_t number = last; number > allocation->allocated.after_launch; number--) {
        const struct layout_launch *launch = layout_find_launch(file, number);
        damage->partial |= !launch;
        if (!launch)
            break;
        if (was_given(launch, false, allocation))
            add_launch(damage, launch, launch->number);
    }
    /* Within a capture, an address can serve one allocation after another. */
    for (uint32_t age = 0; age < layout_used(&file->header.nodes); age++) {
        const struct layout_node *node = layout_find_node(file, file->header.nodes.count - age);
        if (node && was_given(&node->launch, true, allocation) &&
            (allocation->of_graph ||
             node->launch.tensor_clock >= allocation->allocated.tensor_clock))
            add_launch(damage, &node->launch, 0);
    }
}

static bool is_before(const struct layout_damage *damage) {
    return damage->first < damage->allocation.address;
}

/* Counts it with an earlier one of the same line and side, or returns false. */
static bool fold(const struct layout_damage *damage) {
    for (uint32_t i = 0; i < layout_used(&recorder.file->header.damages); i++) {
        struct layout_damage *earlier = &recorder.file->damages[i];
        if (is_before(earlier) == is_before(damage) &&
            memcmp(&earlier->allocation.allocated.stack, &damage->allocation.allocated.stack,
                   sizeof(struct layout_stack)) == 0) {
            earlier->count++;
            return true;
        }
    }
    return false;
}

static void add(struct layout_damage *damage, const struct layout_launch *launch) {
    struct layout_damage *slot = STORE_NEXT_UNLESS_FULL(damages);
    if (!slot) {
        recorder_omit(OMITTED_DAMAGES);
        return;
    }
    damage->exact = launch && launch->work == WORK_KERNEL;
    if (damage->exact)
        add_launch(damage, launch, launch->number);
    else if (damage->allocation.number)
        find_launches(damage);
    *slot = *damage;
    STORE_COMMIT(damages);
}

void damage_note(uint64_t allocation, uint64_t first, uint64_t last, uint64_t launch) {
    struct layout_damage damage = {
        .count = 1, .time = recorder_time(CLOCK_REALTIME), .first = first, .last = last};
    recorder_lock();
    const struct layout_allocation *known = memory_numbered(allocation);
    if (known)
        damage.allocation = *known;
    if (!fold(&damage))
        add(&damage, layout_find_launch(recorder.file, launch));
    recorder_unlock();
}
