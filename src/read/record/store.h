/* What the readers of records share. */
#ifndef CURE_READ_RECORD_STORE_H
#define CURE_READ_RECORD_STORE_H

#include "read/record/record.h"
#include "read/record/snapshot.h"
#include "read/record/symbols.h"

#define ARRAY_OF(type) g_array_new(false, true, sizeof(type))

/* Copies a field of format/fields.h from `raw`, within an initializer. */
#define COPY(type, name) .name = raw->name,

/* Stands for the frames of the header's sample. */
#define MAPPED_SAMPLE ((struct layout_stack){.native = UINT32_MAX})

struct raw_graph {
    uint64_t number, last_node;
};

struct mapped {
    struct layout *file; /* a private copy */
    GArray *stacks;      /* of struct layout_stack, from id 1 on */
    GArray *graphs;      /* of struct raw_graph, from id 1 on */
    GHashTable *ids;     /* of both, by their bytes */
    symbols *symbols;
};

/* Sets RECORD_ERROR_FORMAT, and returns false. */
bool store_refuse(GError **error, const char *why);

/* The file that the recorder maps. */
bool mapped_read(record *self, int file, bool is_brief, GError **error);
void mapped_free(struct mapped *self);
record_stack_id mapped_stack(record *self, struct layout_stack raw);
const char *mapped_kernel_name(const struct layout *file, layout_text text);
void mapped_read_memory(record *self);
void mapped_read_waits(record *self);
void mapped_read_activity(record *self);
const char *mapped_test_of(record *self, uint64_t launch);
void mapped_read_sources(record *self);
struct record_launch mapped_launch(record *self, const struct layout_launch *raw, bool in_graph);
GArray *mapped_resolve(record *self, struct layout_stack stack);
struct record_graph mapped_expand(record *self, struct raw_graph graph);

/* Returns what the driver's line says, or NULL if it is not that of an assertion. */
struct record_assertion *assertion_parse(record *self, const char *line);

/* The copy that record_keep() writes. */
bool kept_recognize(const void *start, size_t size);
bool kept_read(record *self, int file, GError **error);

#endif
