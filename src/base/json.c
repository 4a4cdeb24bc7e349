#include "base/json.h"

json_t *json_text(const char *bytes) {
    g_autofree char *text = bytes ? g_utf8_make_valid(bytes, -1) : NULL;
    return text ? json_string(text) : json_null();
}

static json_t *write_axes(const uint32_t axes[3]) {
    return json_pack("[III]", (json_int_t)axes[0], (json_int_t)axes[1], (json_int_t)axes[2]);
}

static json_t *write_list(const struct shape *shape, const struct list *list) {
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++) {
        const void *item = list->items[i];
        json_array_append_new(array, shape ? shape_write(shape, item, 0) : json_text(item));
    }
    return array;
}

json_t *shape_write_array(const struct shape *shape, const GArray *objects) {
    json_t *array = json_array();
    for (size_t i = 0; i < objects->len; i++)
        json_array_append_new(array, shape_write(shape, objects->data + i * shape->size, 0));
    return array;
}

static json_t *write_field(const struct field *field, const void *member) {
    const struct number *number = member;
    const struct triple *triple = member;
    switch (field->form) {
    case FORM_BOOL:
        return json_boolean(*(const bool *)member);
    case FORM_INT:
        return json_integer(*(const int *)member);
    case FORM_LINE:
        return *(const int *)member ? json_integer(*(const int *)member) : json_null();
    case FORM_UINT32:
        return field->choices ? json_string(field->choices[*(const uint32_t *)member])
                              : json_integer(*(const uint32_t *)member);
    case FORM_INT64:
        return json_integer(*(const int64_t *)member);
    case FORM_NUMBER:
        return number->known ? json_integer(number->value) : json_null();
    case FORM_AXES:
        return write_axes(member);
    case FORM_TRIPLE:
        return triple->known ? write_axes(triple->axes) : json_null();
    case FORM_STRING:
        return json_text(*(const char *const *)member);
    case FORM_OBJECT:
        return shape_write(field->shape, *(const void *const *)member, 0);
    case FORM_PART:
        return shape_write(field->shape, member, 0);
    case FORM_LIST:
        return write_list(field->shape, member);
    case FORM_ARRAY:
        return shape_write_array(field->shape, *(GArray *const *)member);
    case FORM_CUSTOM:
        return field->write(member);
    }
    g_assert_not_reached();
}

static bool is_zero(const json_t *json) {
    return json_is_null(json) || json_is_false(json) ||
           (json_is_integer(json) && json_integer_value(json) == 0);
}

json_t *shape_write(const struct shape *shape, const void *object, unsigned variants) {
    json_t *json = object ? json_object() : json_null();
    for (const struct field *field = shape->fields; object && field->name; field++) {
        if (field->variants && !(field->variants & variants))
            continue;
        g_autoptr(json_t) value = write_field(field, (const char *)object + field->offset);
        if (!shape->sparse || !is_zero(value))
            json_object_set(json, field->name, value);
    }
    return json;
}

static bool read_word(const json_t *json, json_int_t least, json_int_t most, uint32_t *word) {
    json_int_t value = json_integer_value(json);
    *word = (uint32_t)value;
    return json_is_integer(json) && value >= least && value <= most;
}

static bool read_choice(const char *const *choices, const json_t *json, uint32_t *choice) {
    for (*choice = 0; choices[*choice]; ++*choice)
        if (g_strcmp0(choices[*choice], json_string_value(json)) == 0)
            return true;
    return false;
}

static bool read_axes(const json_t *json, json_int_t least, uint32_t axes[3]) {
    for (size_t i = 0; i < 3; i++)
        if (!read_word(json_array_get(json, i), least, UINT32_MAX, &axes[i]))
            return false;
    return json_array_size(json) == 3;
}

/* Returns a new structure, or without a shape a new string, or NULL. */
static void *read_new(struct shape_reader *reader, const struct shape *shape, const json_t *json) {
    if (!shape)
        return arena_adopt(reader->memory, g_strdup(json_string_value(json)));
    void *object = arena_alloc(reader->memory, shape->size);
    return shape_read(reader, shape, json, object) ? object : NULL;
}

static bool read_list(struct shape_reader *reader, const struct shape *shape, const json_t *json,
                      struct list *list) {
    for (size_t i = 0; i < json_array_size(json); i++) {
        const void *item = read_new(reader, shape, json_array_get(json, i));
        if (!item)
            return false;
        arena_append(reader->memory, list, item);
    }
    return json_is_array(json);
}

bool shape_read_array(struct shape_reader *reader, const struct shape *shape, const json_t *json,
                      GArray *objects) {
    for (size_t i = 0; i < json_array_size(json); i++) {
        size_t offset = objects->len * shape->size;
        g_array_set_size(objects, objects->len + 1);
        if (!shape_read(reader, shape, json_array_get(json, i), objects->data + offset))
            return false;
    }
    return !json || json_is_array(json);
}

static bool read_field(struct shape_reader *reader, const struct field *field, const json_t *json,
                       void *member) {
    switch (field->form) {
    case FORM_BOOL:
        *(bool *)member = json_is_true(json);
        return json_is_boolean(json);
    case FORM_INT:
    case FORM_LINE:
        return read_word(json, field->form == FORM_LINE ? 0 : INT32_MIN, INT32_MAX, member);
    case FORM_UINT32:
        return field->choices ? read_choice(field->choices, json, member)
                              : read_word(json, 0, UINT32_MAX, member);
    case FORM_INT64:
        *(int64_t *)member = json_integer_value(json);
        return json_is_integer(json);
    case FORM_NUMBER:
        *(struct number *)member = (struct number){true, json_integer_value(json)};
        return json_is_integer(json);
    case FORM_AXES:
        return read_axes(json, INT32_MIN, member); /* saved records may hold them as signed */
    case FORM_TRIPLE:
        ((struct triple *)member)->known = true;
        return read_axes(json, 0, ((struct triple *)member)->axes);
    case FORM_STRING:
    case FORM_OBJECT:
        *(void **)member = read_new(reader, field->shape, json);
        return *(void **)member != NULL;
    case FORM_PART:
        return shape_read(reader, field->shape, json, member);
    case FORM_LIST:
        return read_list(reader, field->shape, json, member);
    case FORM_ARRAY:
        return shape_read_array(reader, field->shape, json, *(GArray **)member);
    case FORM_CUSTOM:
        return field->read(json, member, reader->memory);
    }
    g_assert_not_reached();
}

bool shape_read(struct shape_reader *reader, const struct shape *shape, const json_t *json,
                void *object) {
    for (const struct field *field = shape->fields; json_is_object(json) && field->name; field++) {
        const json_t *value = json_object_get(json, field->name);
        bool absent = !value || json_is_null(value);
        if (absent ? !field->required
                   : read_field(reader, field, value, (char *)object + field->offset))
            continue;
        reader->bad_field = reader->bad_field ? reader->bad_field : field->name;
        return false;
    }
    return json_is_object(json);
}
