/* What the readers of records share. */
#ifndef CURE_READ_RECORD_STORE_H
#define CURE_READ_RECORD_STORE_H

#include "read/record/record.h"
#include "read/record/snapshot.h"
#include "read/record/symbols.h"

enum { NO_STACK, NO_GRAPH = 0 };

/* Stacks and graphs of a mapped file are worked out when they are first asked for. */
struct stored_stack {
    struct layout_stack raw;
    GArray *frames;
};

struct stored_graph {
    uint64_t number, last_node;
    GArray *kernels;
    bool whole;
};

struct record_store {
    GArray *stacks; /* of struct stored_stack, by id */
    GArray *graphs; /* of struct stored_graph, by id */
    GPtrArray *blocks;

    /* Only for a mapped file. */
    struct layout *file; /* a private copy */
    GHashTable *ids;     /* of stacks and graphs, by their raw bytes */
    symbols *symbols;
};

/* Returns zeroed memory that lives as long as the record. */
void *store_alloc(record *self, size_t size);

/* Hands a block from g_malloc() to the record, and returns it. */
void *store_adopt(record *self, void *block);

/* Sets RECORD_ERROR_FORMAT, and returns false. */
bool store_refuse(GError **error, const char *why);

/* Returns the name of a function of the driver by its enum function, or NULL. */
const char *store_function_name(uint32_t function);

/* The file that the recorder maps. */
bool mapped_read(record *self, int file, GError **error);
struct record_launch mapped_launch(record *self, const struct layout_launch *entry, bool in_graph);
GArray *mapped_resolve(record *self, struct layout_stack stack);
GArray *mapped_expand(record *self, uint64_t graph, uint64_t last_node, bool *whole);

/* Returns what the driver's line says, or NULL if it is not that of an assertion. */
const struct record_assertion *assertion_parse(record *self, const char *line);

/* The copy that record_keep() writes. */
bool kept_recognize(const void *start, size_t size);
bool kept_read(record *self, int file, GError **error);

#endif
