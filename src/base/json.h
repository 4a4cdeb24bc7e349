/* Structures as JSON, and back. One table for each structure serves both directions.
 *
 * A reader passes over members that it does not know, and leaves one that is absent or null zero.
 * So a field can be added to a saved format, but never changed. */
#ifndef CURE_BASE_JSON_H
#define CURE_BASE_JSON_H

#include <jansson.h>

#include "base/arena.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

enum field_form {
    FORM_BOOL,
    FORM_INT,
    FORM_LINE,   /* an int, which is null for 0 */
    FORM_UINT32, /* or an enum, written as one of `choices` */
    FORM_INT64,  /* or unsigned, as the same bits */
    FORM_NUMBER,
    FORM_AXES, /* uint32_t[3] */
    FORM_TRIPLE,
    FORM_STRING,
    FORM_OBJECT, /* a pointer to a `shape` */
    FORM_PART,   /* a `shape` itself */
    FORM_LIST,   /* of pointers to a `shape`, or without one of strings */
    FORM_ARRAY,  /* a GArray of `shape`s, which must exist before it is read */
    FORM_CUSTOM,
};

struct field {
    const char *name;
    size_t offset;
    enum field_form form;
    bool required;
    unsigned variants; /* a bit for each variant of the structure that has it, or 0 for all */
    const struct shape *shape;
    const char *const *choices; /* ends with NULL */

    /* For FORM_CUSTOM. They get the whole structure. */
    json_t *(*write)(const void *object);
    bool (*read)(const json_t *json, void *object, arena *memory);
};

struct shape {
    size_t size;
    const struct field *fields; /* ends with a null name */
    bool sparse;                /* null, false and 0 are not written */
};

/* clang-format off */
/* These begin a field of the structure that OWNER names. The first two go by the member's type. */
#define FIELD(member) FIELD_NAMED(#member, member)
#define FIELD_NAMED(name, member) name, offsetof(OWNER, member), _Generic(((OWNER *)0)->member,    \
    bool: FORM_BOOL, int: FORM_INT, uint32_t: FORM_UINT32, int64_t: FORM_INT64,                    \
    uint64_t: FORM_INT64, struct number: FORM_NUMBER, uint32_t *: FORM_AXES,                       \
    struct triple: FORM_TRIPLE, const char *: FORM_STRING, struct list: FORM_LIST,                 \
    GArray *: FORM_ARRAY, default: FORM_OBJECT)
#define FIELD_AS(form, member) #member, offsetof(OWNER, member), form
#define SHAPE(sparse, ...) {sizeof(OWNER), (const struct field[]){__VA_ARGS__{0}}, sparse}
/* clang-format on */

/* Returns a new object, with the fields of these variants, or JSON's null for NULL. */
json_t *shape_write(const struct shape *shape, const void *object, unsigned variants);
json_t *shape_write_array(const struct shape *shape, const GArray *objects);

struct shape_reader {
    arena *memory;         /* which owns all that is read */
    const char *bad_field; /* the first that was of the wrong type, or required and absent */
};

/* Fill a zeroed structure, and append to an array. They return false for what does not fit. */
bool shape_read(struct shape_reader *reader, const struct shape *shape, const json_t *json,
                void *object);
bool shape_read_array(struct shape_reader *reader, const struct shape *shape, const json_t *json,
                      GArray *objects);

/* Returns a new JSON string of any bytes, or JSON's null for NULL. */
json_t *json_text(const char *bytes);

#endif
