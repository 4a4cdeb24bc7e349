#include "read/dump/warp.h"

#include <string.h>

enum { MOST_THREADS = 1024 };

/* The last of each file is RZ or PT, which no instruction of ours names. */
static void read_file(const struct table *file, unsigned first, unsigned most,
                      struct stopped_thread *thread) {
    for (unsigned i = 0; i < most - 1 && (i + 1) * sizeof(uint32_t) <= file->size; i++) {
        memcpy(&thread->registers[first + i], file->bytes + i * sizeof(uint32_t), sizeof(uint32_t));
        thread->has[first + i] = true;
    }
}

void warp_read_registers(const struct warp_place *warp, size_t lane_row,
                         struct stopped_thread *thread) {
    struct table lanes = tables_find(warp->tables, TABLE_LANES, &warp->warps, warp->row);
    const struct {
        enum table_type type;
        bool uniform;
        unsigned first, most;
    } files[] = {
        {TABLE_REGISTERS, false, FIRST_REGISTER, 256},
        {TABLE_UNIFORM_REGISTERS, true, FIRST_UNIFORM, 256},
        {TABLE_PREDICATES, false, FIRST_PREDICATE, 8},
        {TABLE_UNIFORM_PREDICATES, true, FIRST_UNIFORM_PREDICATE, 8},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        struct table file = files[i].uniform
                                ? tables_find(warp->tables, files[i].type, &warp->warps, warp->row)
                                : tables_find(warp->tables, files[i].type, &lanes, lane_row);
        read_file(&file, files[i].first, files[i].most, thread);
    }
}

/* A block's threads are dealt to its warps in order of x, then y, then z. Each starts out as one
 * that has ended. */
static GArray *list_threads(const struct warp_place *warp, const struct dump_grid *grid,
                            const struct code_place *code) {
    const uint32_t *size = grid->block_size;
    const uint32_t *member = warp->position.thread;
    if (MAX(size[0], MAX(size[1], size[2])) > MOST_THREADS)
        return NULL;
    uint32_t total = size[0] * size[1] * size[2];
    uint32_t number = member[0] + size[0] * (member[1] + size[1] * member[2]);

    GArray *threads = g_array_new(false, false, sizeof(struct stopped_thread));
    number -= number % DUMP_WARP_SIZE;
    for (uint32_t lane = 0; lane < DUMP_WARP_SIZE && number < total; lane++, number++) {
        struct stopped_thread thread = {
            .inputs = {lane,
                       {number % size[0], number / size[0] % size[1], number / size[0] / size[1]},
                       .parameters = grid->parameters},
            .index = code->site.code->count,
        };
        memcpy(thread.inputs.block, warp->position.block, sizeof thread.inputs.block);
        memcpy(thread.inputs.block_size, size, sizeof thread.inputs.block_size);
        memcpy(thread.inputs.grid_size, grid->grid_size, sizeof thread.inputs.grid_size);
        g_array_append_val(threads, thread);
    }
    return threads;
}

static uint32_t index_of(const struct code_place *code, uint64_t pc) {
    uint64_t offset = pc - code->start;
    return offset % INSTRUCTION_SIZE == 0 && offset / INSTRUCTION_SIZE < code->site.code->count
               ? offset / INSTRUCTION_SIZE
               : NOWHERE;
}

/* Once lanes have parted, the uniform registers are those of whichever ran last. */
static void forget_uniforms(GArray *threads) {
    for (unsigned i = 0; i < threads->len; i++)
        for (unsigned j = 0; j < REGISTER_COUNT; j++)
            g_array_index(threads, struct stopped_thread, i).has[j] &= !register_is_uniform(j);
}

GArray *warp_read_threads(const struct warp_place *warp, const struct dump_grid *grid,
                          const struct code_place *code) {
    g_autoptr(GArray) threads = list_threads(warp, grid, code);
    struct table lanes = tables_find(warp->tables, TABLE_LANES, &warp->warps, warp->row);
    struct lane_row first = {0};
    struct lane_row lane;
    table_read(&lanes, 0, &first, sizeof first);
    bool parted = false;
    for (size_t i = 0; threads && i < DUMP_WARP_SIZE && table_read(&lanes, i, &lane, sizeof lane);
         i++) {
        if (lane.lane >= threads->len)
            return NULL;
        struct stopped_thread *thread = &g_array_index(threads, struct stopped_thread, lane.lane);
        if (memcmp(lane.thread, thread->inputs.thread, sizeof lane.thread) != 0)
            return NULL;
        thread->index = index_of(code, lane.pc);
        warp_read_registers(warp, i, thread);
        parted |= lane.pc != first.pc;
    }
    if (parted)
        forget_uniforms(threads);
    return g_steal_pointer(&threads);
}
