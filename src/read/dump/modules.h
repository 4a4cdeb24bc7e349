/* The code that is loaded on one device, found by address. */
#ifndef CURE_READ_DUMP_MODULES_H
#define CURE_READ_DUMP_MODULES_H

#include "read/code/address.h"
#include "read/dump/cubin.h"
#include "read/dump/tables.h"

typedef struct modules modules;

/* `budget` is as for routine_decode(). It and the tables must outlive the result. */
modules *modules_open(const tables *all, const struct table *contexts, unsigned sm,
                      int64_t *budget);
void modules_close(modules *self);

/* Finds the innermost function that holds the address, and returns its cubin or NULL. */
cubin *modules_find_function(const modules *self, uint64_t address, struct cubin_function *found);

/* An instruction, in the code around it. */
struct code_place {
    struct access_site site;
    uint64_t start; /* the address of the code's first instruction */
};

/* The place is valid until the next call. Returns false once the budget is spent. */
bool modules_find_place(modules *self, uint64_t address, struct code_place *place);

#endif
