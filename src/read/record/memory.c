/* The allocations and tensors in the file that the recorder maps. */
#include "read/record/store.h"

static struct record_moment moment(record *self, const struct layout_moment *raw) {
    return (struct record_moment){.stack = mapped_stack(self, raw->stack), MOMENT_FIELDS(COPY)};
}

static int by_number(const void *a, const void *b) {
    uint64_t first = ((const struct layout_allocation *)a)->number;
    uint64_t second = ((const struct layout_allocation *)b)->number;
    return (first > second) - (first < second);
}

static struct record_allocation allocation_of(record *self, const struct layout_allocation *raw) {
    return (struct record_allocation){.kind = raw->kind,
                                      .allocated = moment(self, &raw->allocated),
                                      .freed = moment(self, &raw->freed),
                                      ALLOCATION_FIELDS(COPY)};
}

static void read_allocations(record *self, struct layout *file) {
    uint32_t count = layout_used(&file->header.allocations);
    qsort(file->allocations, count, sizeof *file->allocations, by_number);
    for (const struct layout_allocation *raw = file->allocations; raw < file->allocations + count;
         raw++) {
        if (raw->number == 0 || raw->kind >= MEMORY_KIND_COUNT)
            continue;
        struct record_allocation allocation = allocation_of(self, raw);
        g_array_append_val(self->allocations, allocation);
    }
    self->allocations_lost = file->header.omissions >> OMITTED_ALLOCATIONS & 1;
}

static int by_time_made(const void *a, const void *b) {
    uint64_t first = ((const struct record_tensor *)a)->made;
    uint64_t second = ((const struct record_tensor *)b)->made;
    return (first > second) - (first < second);
}

static void read_tensors(record *self, const struct layout *file) {
    uint32_t count = layout_used(&file->header.tensors);
    for (const struct layout_tensor *raw = file->tensors; raw < file->tensors + count; raw++) {
        struct record_tensor tensor = {.made_at = mapped_stack(self, raw->made_at),
                                       .freed_at = mapped_stack(self, raw->freed_at),
                                       TENSOR_FIELDS(COPY)};
        if (tensor.made != 0)
            g_array_append_val(self->tensors, tensor);
    }
    g_array_sort(self->tensors, by_time_made);
    self->tensors_lost = file->header.omissions >> OMITTED_TENSORS & 1;
}

static void read_shortage(record *self, const struct layout_shortage *raw) {
    if (raw->requested == 0)
        return;
    struct record_shortage *shortage = arena_alloc(self->memory, sizeof *shortage);
    *shortage = (struct record_shortage){
        .stack = mapped_stack(self, raw->stack),
        .forward = mapped_stack(self, (struct layout_stack){.python = raw->forward}),
        SHORTAGE_FIELDS(COPY)};
    self->shortage = shortage;
}

static void read_damage(record *self, const struct layout_damage *raw) {
    struct record_damage damage = {DAMAGE_FIELDS(COPY)};
    if (raw->allocation.number != 0 && raw->allocation.kind < MEMORY_KIND_COUNT) {
        struct record_allocation *allocation = arena_alloc(self->memory, sizeof *allocation);
        *allocation = allocation_of(self, &raw->allocation);
        damage.allocation = allocation;
    }
    for (int i = 0; i < LAYOUT_MAX_GIVEN && raw->given[i].count != 0; i++) {
        const struct layout_given *launch = &raw->given[i];
        struct record_given *given = arena_alloc(self->memory, sizeof *given);
        *given = (struct record_given){
            mapped_kernel_name(self->mapped->file, launch->kernel), launch->count,
            mapped_stack(self, launch->stack),
            mapped_stack(self, (struct layout_stack){.python = launch->forward}),
            mapped_test_of(self, launch->number)};
        arena_append(self->memory, &damage.given, given);
    }
    g_array_append_val(self->damages, damage);
}

static struct record_guard guard_of(const struct layout_guard *raw) {
    return (struct record_guard){GUARD_FIELDS(COPY)};
}

void mapped_read_memory(record *self) {
    struct layout *file = self->mapped->file;
    read_allocations(self, file);
    read_tensors(self, file);
    read_shortage(self, &file->header.shortage);
    for (uint32_t i = 0; i < layout_used(&file->header.damages); i++)
        read_damage(self, &file->damages[i]);
    self->guard = guard_of(&file->header.guard);
}
