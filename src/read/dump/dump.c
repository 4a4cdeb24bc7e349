#include "read/dump/dump.h"

#include <string.h>

#include "base/input.h"
#include "read/dump/barrier.h"
#include "read/dump/fault.h"
#include "read/dump/grids.h"
#include "read/source.h"

/* How much work all the code of a dump is worth, which is a second or two, and in how many warps
 * of a group to look for addresses. */
enum { CODE_BUDGET = 60 * 1000 * 1000, MOST_WARPS_TRIED = 8 };

/* The walk over one device. */
struct walk {
    const tables *tables;
    GPtrArray *groups;
    bool faults_only;

    uint32_t ordinal;
    const char *name;
    uint32_t instruction_size;
    struct table sms;
    modules *modules;
    barriers *barriers;
    GHashTable *grids;    /* by id */
    GHashTable *earliest; /* for each new group, the struct warp_place of its first few warps */
};

/* A warp as the tables have it, with the first lane that matters. */
struct warp_state {
    const struct dump_grid *grid;
    struct warp_place place;
    struct lane_row lane;
    size_t lane_row;
    struct table calls;
    uint64_t pc;
    bool pc_is_exact, at_barrier;
    int barrier;
};

static void clear_frame(void *item) {
    struct dump_frame *frame = item;
    g_free(frame->function);
    g_free(frame->file);
    g_free(frame->text);
    g_free(frame->found_at);
}

static void free_group(void *item) {
    struct warp_group *group = item;
    g_array_unref(group->frames);
    g_clear_pointer(&group->access.lanes, g_array_unref);
    g_strfreev(group->parameter_names);
    g_free(group->device_name);
    g_free(group->kernel);
    g_free(group);
}

static struct cubin_function add_frames(const struct walk *walk, uint64_t address, GArray *frames) {
    struct cubin_function function;
    cubin *holder = modules_find_function(walk->modules, address, &function);
    if (holder)
        cubin_add_frames(holder, &function, address, frames);
    return function;
}

/* Returns the address of the call at that level, or 0. */
static uint64_t call_site(const struct walk *walk, const struct table *calls, uint32_t level) {
    struct call_row call;
    for (size_t i = 0; i < DUMP_MOST_FRAMES && table_read(calls, i, &call, sizeof call); i++)
        if (call.level == level)
            return call.return_pc - walk->instruction_size;
    return 0;
}

/* Where the driver could not unwind a stack, it wrote addresses that lie in no function. */
static void add_callers(const struct walk *walk, const struct table *calls, uint32_t level,
                        GArray *frames) {
    while (frames->len < DUMP_MOST_FRAMES &&
           add_frames(walk, call_site(walk, calls, level), frames).symbol)
        level++;
}

/* Names the kernel, the lines and the callers of a new group. */
static void locate(const struct walk *walk, const struct warp_state *seen,
                   struct warp_group *group) {
    struct cubin_function function = add_frames(walk, group->pc, group->frames);
    group->offset = group->pc - function.start;

    /* A warp runs on a little after a bad access, and the stack is that of where it got to. */
    struct cubin_function reached;
    modules_find_function(walk->modules, seen->lane.pc, &reached);
    uint32_t skipped = seen->lane.driver_call_depth;
    if (function.symbol && (skipped > 0 || reached.start == function.start))
        add_callers(walk, &seen->calls, skipped, group->frames);

    cubin *holder =
        modules_find_function(walk->modules, seen->grid ? seen->grid->entry : group->pc, &function);
    group->kernel = g_strdup(function.kernel);
    if (function.kernel && function.kernel == function.symbol)
        group->parameter_names = cubin_parameter_names(holder, &function);
}

static int compare_positions(const uint32_t a[3], const uint32_t b[3]) {
    for (int axis = 2; axis >= 0; axis--)
        if (a[axis] != b[axis])
            return a[axis] < b[axis] ? -1 : 1;
    return 0;
}

static bool comes_before(const struct dump_warp *a, const struct dump_warp *b) {
    int order = compare_positions(a->block, b->block);
    return (order ? order : compare_positions(a->thread, b->thread)) < 0;
}

/* Returns the group to which the warp belongs, or NULL when there are too many. */
static struct warp_group *group_for(const struct walk *walk, const struct warp_state *seen) {
    for (unsigned i = 0; i < walk->groups->len; i++) {
        struct warp_group *group = walk->groups->pdata[i];
        bool same_grid = group->grid == seen->grid || seen->place.position.threads == 0;
        if (group->device == walk->ordinal && group->exception == seen->lane.exception &&
            group->pc == seen->pc && same_grid && group->at_barrier == seen->at_barrier &&
            group->barrier == seen->barrier)
            return group;
    }
    if (walk->groups->len == DUMP_MOST_GROUPS)
        return NULL;

    struct warp_group *group = g_new(struct warp_group, 1);
    *group = (struct warp_group){
        .device = walk->ordinal,
        .device_name = g_strdup(walk->name),
        .exception = seen->lane.exception,
        .pc = seen->pc,
        .pc_is_exact = seen->pc_is_exact,
        .frames = g_array_new(false, false, sizeof(struct dump_frame)),
        .grid = seen->grid,
        .at_barrier = seen->at_barrier,
        .barrier = seen->barrier,
    };
    g_array_set_clear_func(group->frames, clear_frame);
    locate(walk, seen, group);
    g_ptr_array_add(walk->groups, group);
    g_hash_table_insert(walk->earliest, group, g_array_new(false, false, sizeof seen->place));
    return group;
}

static void add_warp(const struct walk *walk, const struct warp_state *seen) {
    struct warp_group *group = group_for(walk, seen);
    GArray *earliest = g_hash_table_lookup(walk->earliest, group);
    if (!earliest)
        return;
    unsigned rank = earliest->len;
    while (rank > 0 && comes_before(&seen->place.position,
                                    &g_array_index(earliest, struct warp_place, rank - 1).position))
        rank--;
    g_array_insert_vals(earliest, rank, &seen->place, 1);
    g_array_set_size(earliest, MIN(earliest->len, MOST_WARPS_TRIED));
    group->first = g_array_index(earliest, struct warp_place, 0).position;
    group->warps++;
}

/* Finds the instruction to blame. */
static void choose_pc(const struct walk *walk, const struct warp_row *warp,
                      struct warp_state *seen) {
    const struct lane_row *lane = &seen->lane;
    if (lane->driver_call_depth > 0)
        seen->pc = call_site(walk, &seen->calls, lane->driver_call_depth - 1);
    else if (warp->error_pc_valid)
        seen->pc = warp->error_pc;
    else if (dump_stops_at_once(lane->exception))
        seen->pc = lane->pc - walk->instruction_size; /* it is past the instruction */
    else
        seen->pc = lane->pc;
    seen->pc_is_exact = warp->error_pc_valid || dump_stops_at_once(lane->exception);

    seen->at_barrier = !walk->faults_only && seen->pc == lane->pc &&
                       barriers_hold(walk->barriers, walk->modules, &seen->place, seen->lane_row,
                                     lane->pc, &seen->barrier);
    if (seen->at_barrier)
        seen->pc -= INSTRUCTION_SIZE;
}

/* Counts the lanes that matter, and keeps the first of them. */
static void read_lanes(const struct walk *walk, const struct table *lanes,
                       const struct warp_row *warp, struct warp_state *seen) {
    struct lane_row lane;
    for (size_t i = 0; i < DUMP_WARP_SIZE && table_read(lanes, i, &lane, sizeof lane); i++) {
        bool active = warp->active_lanes >> lane.lane % DUMP_WARP_SIZE & 1;
        if (active && warp->at_breakpoint && lane.exception == 0)
            lane.exception = DUMP_TRAP;
        if ((walk->faults_only ? lane.exception != 0 : active) &&
            seen->place.position.threads++ == 0) {
            seen->lane = lane;
            seen->lane_row = i;
            seen->calls = tables_find(walk->tables, TABLE_CALLS, lanes, i);
            memcpy(seen->place.position.thread, lane.thread, sizeof lane.thread);
        }
    }
}

/* Returns how many of the block's warps mattered. */
static unsigned read_block(const struct walk *walk, const struct block_row *block,
                           const struct table *warps) {
    unsigned found = 0;
    struct dump_grid *grid = g_hash_table_lookup(walk->grids, &block->grid_id);
    struct warp_row warp;
    for (size_t i = 0; table_read(warps, i, &warp, sizeof warp); i++) {
        struct warp_state seen = {
            grid, {.tables = walk->tables, .warps = *warps, .row = i}, .barrier = -1};
        if (grid)
            grid->shared_size = warp.shared_size;
        struct table lanes = tables_find(walk->tables, TABLE_LANES, warps, i);
        read_lanes(walk, &lanes, &warp, &seen);
        if (seen.place.position.threads == 0)
            continue;
        found++;
        memcpy(seen.place.position.block, block->index, sizeof block->index);
        choose_pc(walk, &warp, &seen);
        add_warp(walk, &seen);
    }
    return found;
}

/* Returns the one running grid that can hold the instruction, if there is just one. */
static const struct dump_grid *likeliest_grid(const struct walk *walk, uint64_t pc) {
    struct cubin_function faulting;
    modules_find_function(walk->modules, pc, &faulting);

    const struct dump_grid *only = NULL;
    GHashTableIter each;
    g_hash_table_iter_init(&each, walk->grids);
    for (void *item; g_hash_table_iter_next(&each, NULL, &item);) {
        const struct dump_grid *grid = item;
        struct cubin_function running;
        modules_find_function(walk->modules, grid->entry, &running);
        if (faulting.kernel && faulting.kernel == running.kernel) {
            if (only)
                return NULL;
            only = grid;
        }
    }
    return only;
}

static void read_sms(const struct walk *walk) {
    g_autoptr(GArray) orphans = g_array_new(false, false, sizeof(struct sm_row));
    struct sm_row sm;
    for (size_t i = 0; table_read(&walk->sms, i, &sm, sizeof sm); i++) {
        struct table blocks = tables_find(walk->tables, TABLE_BLOCKS, &walk->sms, i);
        unsigned found = 0;
        struct block_row block;
        for (size_t j = 0; table_read(&blocks, j, &block, sizeof block); j++) {
            struct table warps = tables_find(walk->tables, TABLE_WARPS, &blocks, j);
            found += read_block(walk, &block, &warps);
        }
        if (sm.exception != 0 && found == 0 && orphans->len < DUMP_MOST_GROUPS)
            g_array_append_val(orphans, sm);
    }

    /* Exceptions whose warps had ended come last, to join any group that still has its warps. */
    for (unsigned i = 0; i < orphans->len; i++) {
        sm = g_array_index(orphans, struct sm_row, i);
        struct warp_state seen = {.lane.exception = sm.exception, .barrier = -1};
        if (sm.error_pc_valid) {
            seen.pc = sm.error_pc;
            seen.pc_is_exact = true;
            seen.grid = likeliest_grid(walk, sm.error_pc);
        }
        group_for(walk, &seen);
    }
}

/* What is cheap comes first, in case the budget runs out. */
static void explain_faults(const struct walk *walk) {
    for (unsigned i = 0; i < walk->groups->len; i++)
        if (g_hash_table_contains(walk->earliest, walk->groups->pdata[i]))
            fault_find_access(walk->groups->pdata[i], walk->modules);
    for (unsigned i = 0; i < walk->groups->len; i++) {
        const GArray *earliest = g_hash_table_lookup(walk->earliest, walk->groups->pdata[i]);
        if (earliest)
            fault_find_lanes(walk->groups->pdata[i], walk->modules, earliest);
    }
}

static void close_walk(struct walk *walk) {
    g_hash_table_unref(walk->earliest);
    g_hash_table_unref(walk->grids);
    g_hash_table_unref(walk->barriers);
    modules_close(walk->modules);
}

static void read_devices(const tables *all, bool faults_only, dump *self) {
    int64_t budget = CODE_BUDGET;
    struct table devices = tables_find(all, TABLE_DEVICES, NULL, 0);
    struct device_row device;
    for (size_t i = 0; table_read(&devices, i, &device, sizeof device); i++) {
        struct table contexts = tables_find(all, TABLE_CONTEXTS, &devices, i);
        struct walk walk = {
            .tables = all,
            .groups = self->groups,
            .faults_only = faults_only,
            .ordinal = device.ordinal,
            .name = tables_string(all, device.name),
            .instruction_size = MAX(device.instruction_size, 1),
            .sms = tables_find(all, TABLE_SMS, &devices, i),
            .modules = modules_open(all, &contexts, 10 * device.major + device.minor, &budget),
            .barriers = barriers_new(),
            .grids = grids_read(all, &devices, i, self->grids),
            .earliest = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
        };
        read_sms(&walk);
        explain_faults(&walk);
        close_walk(&walk);
    }
}

dump *dump_read(GBytes *file, GError **error) {
    size_t size;
    char *bytes = (char *)g_bytes_get_data(file, &size);
    g_autoptr(tables) all = tables_open(bytes, size, error);
    if (!all)
        return NULL;

    dump *self = g_new(dump, 1);
    self->groups = g_ptr_array_new_with_free_func(free_group);
    self->grids = g_ptr_array_new_with_free_func(grids_free_one);
    read_devices(all, true, self);
    if (self->groups->len == 0)
        read_devices(all, false, self);
    return self;
}

dump *dump_open(const char *path, GError **error) {
    g_autoptr(input) file = input_open(path, error);
    g_autoptr(GBytes) bytes = file ? input_contents(file, SIZE_MAX, error) : NULL;
    return bytes ? dump_read(bytes, error) : NULL;
}

static void quote(struct dump_frame *frame, const char *folder) {
    g_autofree char *name = g_path_get_basename(frame->file);
    g_autofree char *in_folder = g_build_filename(folder, name, NULL);
    const char *paths[] = {frame->file, name, in_folder};

    /* Only its size tells that a file found by name is the same. */
    size_t count = frame->file_size ? G_N_ELEMENTS(paths) : 1;
    for (size_t i = 0; i < count && !frame->text; i++) {
        frame->text = source_line(paths[i], frame->file_size, frame->line);
        frame->found_at = frame->text ? g_strdup(paths[i]) : NULL;
    }
}

void dump_quote(dump *self, const char *folder) {
    for (unsigned i = 0; i < self->groups->len; i++) {
        const GArray *frames = ((const struct warp_group *)self->groups->pdata[i])->frames;
        for (unsigned j = 0; j < frames->len; j++)
            if (g_array_index(frames, struct dump_frame, j).file)
                quote(&g_array_index(frames, struct dump_frame, j), folder);
    }
}

bool dump_has_fault(const dump *self) {
    return self->groups->len > 0 && ((const struct warp_group *)self->groups->pdata[0])->exception;
}

void dump_free(dump *self) {
    g_ptr_array_unref(self->groups);
    g_ptr_array_unref(self->grids);
    g_free(self);
}
