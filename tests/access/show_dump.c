#include "access/show.h"

json_t *show_access(enum access_kind kind, enum access_space space, unsigned size) {
    static const char *const kinds[] = {NULL, "load", "store", "atomic"};
    static const char *const spaces[] = {"global", "shared", "local", "generic"};
    return json_pack("{ss? ss? si}", "kind", kinds[kind], "space",
                     kind == ACCESS_UNKNOWN ? NULL : spaces[space], "size", size);
}

json_t *show_numbers(const uint32_t *numbers, unsigned count) {
    json_t *shown = json_array();
    for (unsigned i = 0; i < count; i++)
        json_array_append_new(shown, json_integer(numbers[i]));
    return shown;
}

json_t *show_number_if(bool known, uint64_t number) {
    return known ? json_integer((json_int_t)number) : json_null();
}

static json_t *show_lanes(const GArray *lanes) {
    json_t *shown = json_array();
    for (unsigned i = 0; lanes && i < lanes->len; i++) {
        const struct lane_address *lane = &g_array_index(lanes, struct lane_address, i);
        json_array_append_new(shown,
                              json_pack("{so so so so}", "block", show_numbers(lane->block, 3),
                                        "thread", show_numbers(lane->thread, 3), "address",
                                        show_number_if(true, lane->address), "unwrapped",
                                        show_number_if(lane->wrapped, lane->unwrapped)));
    }
    return shown;
}

static json_t *show_names(char **names) {
    json_t *shown = names ? json_array() : json_null();
    for (; names && *names; names++)
        json_array_append_new(shown, json_string(*names));
    return shown;
}

static json_t *show_group(const struct warp_group *group) {
    const struct dump_access *access = &group->access;
    const struct dump_frame *frames = (const struct dump_frame *)group->frames->data;
    json_t *lines = json_array();
    for (unsigned i = 0; i < group->frames->len; i++)
        json_array_append_new(lines, json_integer(frames[i].line));

    json_t *shown = show_access(access->kind, access->space, access->size);
    json_object_update_new(
        shown, json_pack("{ss? si si so so so sb sb so sb sb so so so}", "kernel", group->kernel,
                         "exception", group->exception, "warps", group->warps, "lines", lines,
                         "origin", show_number_if(access->has_origin, access->origin), "candidates",
                         show_numbers(access->candidates, access->candidate_count), "narrow_offset",
                         access->narrow_offset, "from_memory", access->from_memory, "lanes",
                         show_lanes(access->lanes), "lanes_complete", access->lanes_complete,
                         "stack_overflow", group->stack_overflow, "barrier",
                         show_number_if(group->at_barrier, group->barrier), "parameter_names",
                         show_names(group->parameter_names), "shared_size",
                         show_number_if(group->grid, group->grid ? group->grid->shared_size : 0)));
    return shown;
}

json_t *show_dump(const dump *facts) {
    json_t *shown = json_array();
    for (unsigned i = 0; i < facts->groups->len; i++)
        json_array_append_new(shown, show_group(facts->groups->pdata[i]));
    return shown;
}
