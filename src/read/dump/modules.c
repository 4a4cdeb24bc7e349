#include "read/dump/modules.h"

struct modules {
    GPtrArray *cubins;
    unsigned sm;
    int64_t *budget;
    routine *decoded; /* the one used last */
    const uint8_t *decoded_from;
};

modules *modules_open(const tables *all, const struct table *contexts, unsigned sm,
                      int64_t *budget) {
    modules *self = g_new(modules, 1);
    *self = (modules){g_ptr_array_new_with_free_func((GDestroyNotify)cubin_close), sm,
                      .budget = budget};
    for (size_t i = 0; i < contexts->rows; i++) {
        struct table loaded = tables_find(all, TABLE_MODULES, contexts, i);
        for (size_t j = 0; j < loaded.rows; j++) {
            struct table image = tables_find(all, TABLE_CUBIN, &loaded, j);
            cubin *opened = image.size > 0 ? cubin_open(image.bytes, image.size) : NULL;
            if (opened)
                g_ptr_array_add(self->cubins, opened);
        }
    }
    return self;
}

void modules_close(modules *self) {
    g_clear_pointer(&self->decoded, routine_free);
    g_ptr_array_unref(self->cubins);
    g_free(self);
}

cubin *modules_find_function(const modules *self, uint64_t address, struct cubin_function *found) {
    for (unsigned i = 0; i < self->cubins->len; i++)
        if (cubin_find_function(self->cubins->pdata[i], address, found))
            return self->cubins->pdata[i];
    *found = (struct cubin_function){0};
    return NULL;
}

static void decode(modules *self, const cubin *holder, const struct cubin_function *function,
                   struct routine_image *image) {
    g_autoptr(GArray) jumps = g_array_new(false, false, sizeof(struct indirect_jump));
    image->sm = self->sm;
    image->jumps = jumps;
    cubin_read_attributes(holder, function, image);
    g_clear_pointer(&self->decoded, routine_free);
    self->decoded = routine_decode(image, self->budget);
    self->decoded_from = image->bytes;
    image->jumps = NULL;
}

bool modules_find_place(modules *self, uint64_t address, struct code_place *place) {
    enum { COST_OF_LOOKUP = 20000 };
    *self->budget -= COST_OF_LOOKUP;
    struct cubin_function function;
    const cubin *holder =
        *self->budget < 0 ? NULL : modules_find_function(self, address, &function);
    struct routine_image image = {0};
    if (!holder || !cubin_find_code(holder, &function, &image, &place->start))
        return false;
    if (image.bytes != self->decoded_from)
        decode(self, holder, &function, &image);

    uint64_t offset = address - place->start;
    if (!self->decoded || function.start < place->start || offset % INSTRUCTION_SIZE != 0 ||
        offset / INSTRUCTION_SIZE >= self->decoded->count)
        return false;
    place->site = (struct access_site){
        .code = self->decoded,
        .index = offset / INSTRUCTION_SIZE,
        .function_start = (function.start - place->start) / INSTRUCTION_SIZE,
        .in_kernel = function.symbol == function.kernel,
    };
    return true;
}
