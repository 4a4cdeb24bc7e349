#include "diagnose/kernel/lines.h"

/* Warps that had ended do not say which of the kernel's grids they were of. */
static bool same_grid(const struct warp_group *a, const struct warp_group *b) {
    return a->device == b->device && g_strcmp0(a->kernel, b->kernel) == 0 &&
           (a->grid == b->grid || a->warps == 0 || b->warps == 0);
}

static bool same_line(const struct warp_group *a, const struct warp_group *b) {
    if (a->exception != b->exception || a->frames->len != b->frames->len ||
        a->at_barrier != b->at_barrier || (a->at_barrier && a->barrier != b->barrier))
        return false;
    for (unsigned i = 0; i < a->frames->len; i++) {
        const struct dump_frame *x = &g_array_index(a->frames, struct dump_frame, i);
        const struct dump_frame *y = &g_array_index(b->frames, struct dump_frame, i);
        if (!x->file || x->line != y->line || g_strcmp0(x->file, y->file) != 0)
            return false;
    }
    return true;
}

/* How much is known of a group's access. */
static int detail(const struct warp_group *group) {
    return 4 * (group->warps > 0) + 2 * (group->access.lanes != NULL) + group->access.has_origin;
}

static void add_to_line(GArray *lines, const struct warp_group *group) {
    unsigned at = 0;
    while (at < lines->len && !same_line(g_array_index(lines, struct line_group, at).group, group))
        at++;
    if (at == lines->len)
        g_array_append_vals(lines, &(struct line_group){group, 0}, 1);
    struct line_group *line = &g_array_index(lines, struct line_group, at);
    line->warps += group->warps;
    if (detail(group) > detail(line->group))
        line->group = group;
}

struct line_order {
    bool (*leads)(const struct warp_group *, int);
    int value;
};

static int in_order(const void *left, const void *right, void *data) {
    const struct line_group *a = left, *b = right;
    const struct line_order *order = data;
    int lead = order->leads(b->group, order->value) - order->leads(a->group, order->value);
    return lead ? lead : (a->warps < b->warps) - (a->warps > b->warps);
}

GPtrArray *lines_by_grid(const dump *state, bool (*leads)(const struct warp_group *, int),
                         int value) {
    GPtrArray *grids = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (unsigned i = 0; i < state->groups->len; i++) {
        const struct warp_group *group = state->groups->pdata[i];
        unsigned at = 0;
        while (at < grids->len &&
               !same_grid(g_array_index((GArray *)grids->pdata[at], struct line_group, 0).group,
                          group))
            at++;
        if (at == grids->len)
            g_ptr_array_add(grids, g_array_new(false, false, sizeof(struct line_group)));
        add_to_line(grids->pdata[at], group);
    }
    for (unsigned i = 0; i < grids->len; i++)
        g_array_sort_with_data(grids->pdata[i], in_order, &(struct line_order){leads, value});
    return grids;
}
