#include "read/record/schema.h"

#include "read/record/store.h"

enum form {
    FORM_BOOL,
    FORM_INT,
    FORM_UINT32,
    FORM_INT64, /* or unsigned, as the same bits */
    FORM_MEMORY,
    FORM_TRIPLE,
    FORM_STRING,
    FORM_NAME, /* a string that is never NULL */
    FORM_STRINGS,
    FORM_OBJECT,
    FORM_PART, /* an object that may be absent */
    FORM_ARRAY,
    FORM_POINTER,
    FORM_ARGUMENTS,
};

struct member {
    const char *name;
    size_t offset;
    enum form form;
    const struct schema *schema;
};

struct schema {
    size_t size;
    const struct member *members; /* up to one without a name */
};

#define SCHEMA(...)                                                                                \
    {                                                                                              \
        sizeof(FACTS), (const struct member[]) {                                                   \
            __VA_ARGS__, {                                                                         \
                0                                                                                  \
            }                                                                                      \
        }                                                                                          \
    }
#define AS(form, name)                                                                             \
    { #name, offsetof(FACTS, name), FORM_##form, NULL }
#define OF(form, name, schema)                                                                     \
    { #name, offsetof(FACTS, name), FORM_##form, &schema }

/* clang-format off */
#define FACTS struct record_frame
const struct schema schema_frame = SCHEMA(
    AS(STRING, function), AS(STRING, file), AS(INT, line), AS(STRING, module), AS(INT64, offset),
    AS(BOOL, python), AS(BOOL, inlined), AS(BOOL, waiting));
#undef FACTS

#define FACTS struct record_process
static const struct schema process = SCHEMA(
    AS(NAME, host), AS(INT, pid), AS(INT, rank), AS(NAME, command), AS(INT64, started),
    AS(INT, driver_version), AS(INT64, launches), AS(INT64, exited), AS(INT, exit_status),
    AS(BOOL, stuck), AS(BOOL, reaches_host), AS(BOOL, reaches_peers));
#undef FACTS

#define FACTS struct record_dump
static const struct schema dump = SCHEMA(
    AS(INT64, began), AS(INT, status), AS(BOOL, armed), AS(STRING, obstacle));
#undef FACTS

#define FACTS struct record_assertion
static const struct schema assertion = SCHEMA(
    AS(NAME, file), AS(INT, line), AS(NAME, function), AS(TRIPLE, block), AS(TRIPLE, thread),
    AS(NAME, text));
#undef FACTS

#define FACTS struct record_launch
const struct schema schema_launch = SCHEMA(
    AS(INT64, number), AS(INT64, ordinal), AS(INT64, ordinal_slack), AS(INT64, time),
    AS(INT64, context), AS(INT, device), AS(INT64, stream), AS(INT, thread), AS(UINT32, stack),
    AS(BOOL, complete), AS(BOOL, returned), AS(STRING, kernel), AS(TRIPLE, grid), AS(TRIPLE, block),
    AS(UINT32, shared_bytes), {"arguments", 0, FORM_ARGUMENTS, NULL}, AS(BOOL, replay),
    AS(UINT32, graph));
#undef FACTS

#define FACTS struct record_moment
static const struct schema moment = SCHEMA(
    AS(INT64, time), AS(INT64, after_launch), AS(UINT32, stack));
#undef FACTS

#define FACTS struct record_allocation
static const struct schema allocation = SCHEMA(
    AS(INT64, address), AS(INT64, size), AS(MEMORY, kind), AS(INT, device), AS(BOOL, live),
    OF(OBJECT, allocated, moment), OF(OBJECT, freed, moment));
#undef FACTS

#define FACTS struct record_failure
static const struct schema failure = SCHEMA(
    AS(NAME, function), AS(INT, status), AS(INT64, count), AS(INT64, time), AS(INT64, last_time),
    AS(INT64, after_launch), AS(INT64, last_after_launch), AS(INT, thread), AS(INT, device),
    AS(UINT32, stack), AS(NAME, arguments), AS(STRING, reason), AS(STRING, log), AS(STRING, kernel),
    AS(BOOL, injected), AS(INT64, requested), AS(INT64, free), AS(INT64, total));
#undef FACTS

#define FACTS struct record_wait
static const struct schema wait = SCHEMA(AS(INT, thread), AS(NAME, function), AS(UINT32, stack));
#undef FACTS

#define FACTS struct record_mapping
static const struct schema mapping = SCHEMA(AS(INT64, start), AS(INT64, end), AS(NAME, name));
#undef FACTS

#define FACTS record
const struct schema schema_record = SCHEMA(
    OF(OBJECT, process, process), OF(ARRAY, launches, schema_launch),
    OF(ARRAY, allocations, allocation), OF(ARRAY, failures, failure), OF(ARRAY, waits, wait),
    OF(ARRAY, mappings, mapping), AS(STRINGS, omissions), OF(POINTER, fault, failure),
    OF(PART, dump, dump), OF(POINTER, assertion, assertion),
    AS(BOOL, launches_lost), AS(BOOL, allocations_lost));
#undef FACTS
/* clang-format on */

static const char *const memory_names[] = {
    [RECORD_DEVICE] = "device",    [RECORD_MANAGED] = "managed", [RECORD_PINNED] = "pinned",
    [RECORD_POOL] = "pool",        [RECORD_MAPPED] = "mapped",   [RECORD_VARIABLE] = "variable",
    [RECORD_IMPORTED] = "imported"};

static json_t *write_string(const char *string) {
    g_autofree char *valid = string ? g_utf8_make_valid(string, -1) : NULL;
    return valid ? json_string(valid) : NULL;
}

static json_t *write_integer(json_int_t value) {
    return value ? json_integer(value) : NULL;
}

/* Each is [offset, size, its bytes in Base64 or null]. */
static json_t *write_arguments(const struct record_launch *launch) {
    json_t *array = json_array();
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct record_argument *argument = &launch->arguments[i];
        g_autofree char *bytes =
            argument->bytes ? g_base64_encode(argument->bytes, argument->size) : NULL;
        json_array_append_new(array, json_pack("[iis?]", argument->offset, argument->size, bytes));
    }
    return array;
}

static json_t *write_strings(const GPtrArray *strings) {
    json_t *array = json_array();
    for (guint i = 0; i < strings->len; i++)
        json_array_append_new(array, write_string(strings->pdata[i]));
    return array;
}

static json_t *write_array(const struct schema *schema, GArray *items) {
    json_t *array = json_array();
    size_t size = g_array_get_element_size(items);
    for (guint i = 0; i < items->len; i++)
        json_array_append_new(array, schema_write(schema, items->data + i * size));
    return array;
}

/* Returns NULL for zero. */
static json_t *write_member(const struct member *member, const void *at) {
    const uint32_t *words = at;
    switch (member->form) {
    case FORM_BOOL:
        return *(const bool *)at ? json_true() : NULL;
    case FORM_INT:
        return write_integer(*(const int *)at);
    case FORM_UINT32:
        return write_integer(*words);
    case FORM_INT64:
        return write_integer(*(const int64_t *)at);
    case FORM_MEMORY:
        return json_string(memory_names[*(const enum record_memory *)at]);
    case FORM_TRIPLE:
        return json_pack("[iii]", words[0], words[1], words[2]);
    case FORM_STRING:
    case FORM_NAME:
        return write_string(*(const char *const *)at);
    case FORM_STRINGS:
        return write_strings(*(GPtrArray *const *)at);
    case FORM_OBJECT:
    case FORM_PART:
        return schema_write(member->schema, at);
    case FORM_ARRAY:
        return write_array(member->schema, *(GArray *const *)at);
    case FORM_POINTER:
        return *(void *const *)at ? schema_write(member->schema, *(void *const *)at) : NULL;
    case FORM_ARGUMENTS:
        return write_arguments(at);
    }
    g_assert_not_reached();
}

json_t *schema_write(const struct schema *schema, const void *facts) {
    json_t *object = json_object();
    for (const struct member *member = schema->members; member->name; member++) {
        json_t *value = write_member(member, (const char *)facts + member->offset);
        if (value)
            json_object_set_new(object, member->name, value);
    }
    return object;
}

static const char *read_string(const json_t *value, record *owner) {
    return json_is_string(value) ? store_adopt(owner, g_strdup(json_string_value(value))) : NULL;
}

static bool read_memory(const json_t *value, enum record_memory *kind) {
    for (*kind = 0; *kind < G_N_ELEMENTS(memory_names); ++*kind)
        if (g_strcmp0(json_string_value(value), memory_names[*kind]) == 0)
            return true;
    return false;
}

static bool read_arguments(const json_t *array, struct record_launch *launch, record *owner) {
    size_t count = json_array_size(array);
    struct record_argument *arguments = store_alloc(owner, count * sizeof *arguments);
    for (size_t i = 0; i < count; i++) {
        int offset, size;
        json_t *bytes;
        if (json_unpack(json_array_get(array, i), "[iio]", &offset, &size, &bytes) != 0 ||
            offset < 0 || offset > UINT16_MAX || size < 0 || size > UINT16_MAX)
            return false;
        arguments[i] = (struct record_argument){offset, size, NULL};
        gsize decoded = size;
        if (json_is_string(bytes))
            arguments[i].bytes =
                store_adopt(owner, g_base64_decode(json_string_value(bytes), &decoded));
        if (decoded != (gsize)size)
            return false;
    }
    launch->arguments = arguments;
    launch->argument_count = count;
    return true;
}

static bool read_strings(const json_t *array, GPtrArray *strings, record *owner) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *string = read_string(json_array_get(array, i), owner);
        if (!string)
            return false;
        g_ptr_array_add(strings, (void *)string);
    }
    return true;
}

static bool read_member(const struct member *member, json_t *value, void *at, record *owner) {
    uint32_t *words = at;
    switch (member->form) {
    case FORM_BOOL:
        *(bool *)at = json_is_true(value);
        return json_is_boolean(value);
    case FORM_INT:
    case FORM_UINT32:
        *words = (uint32_t)json_integer_value(value);
        return json_is_integer(value);
    case FORM_INT64:
        *(int64_t *)at = json_integer_value(value);
        return json_is_integer(value);
    case FORM_MEMORY:
        return read_memory(value, at);
    case FORM_TRIPLE:
        return json_unpack(value, "[iii]", &words[0], &words[1], &words[2]) == 0;
    case FORM_STRING:
    case FORM_NAME:
        return (*(const char **)at = read_string(value, owner)) != NULL;
    case FORM_STRINGS:
        return json_is_array(value) && read_strings(value, *(GPtrArray **)at, owner);
    case FORM_OBJECT:
    case FORM_PART:
        return schema_read(member->schema, value, at, owner);
    case FORM_ARRAY:
        return schema_read_all(member->schema, value, *(GArray **)at, owner);
    case FORM_POINTER:
        *(void **)at = store_alloc(owner, member->schema->size);
        return schema_read(member->schema, value, *(void **)at, owner);
    case FORM_ARGUMENTS:
        return json_is_array(value) && read_arguments(value, at, owner);
    }
    g_assert_not_reached();
}

bool schema_read(const struct schema *schema, const json_t *object, void *facts, record *owner) {
    for (const struct member *member = schema->members; member->name; member++) {
        json_t *value = json_object_get(object, member->name);
        bool required = member->form == FORM_NAME || member->form == FORM_OBJECT;
        if (value ? !read_member(member, value, (char *)facts + member->offset, owner) : required)
            return false;
    }
    return json_is_object(object);
}

bool schema_read_all(const struct schema *schema, const json_t *array, GArray *facts,
                     record *owner) {
    size_t size = g_array_get_element_size(facts);
    for (size_t i = 0; i < json_array_size(array); i++) {
        g_array_set_size(facts, facts->len + 1);
        if (!schema_read(schema, json_array_get(array, i), facts->data + (facts->len - 1) * size,
                         owner))
            return false;
    }
    return !array || json_is_array(array);
}
