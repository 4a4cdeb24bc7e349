#include "diagnose/kernel/values.h"

#include <inttypes.h>
#include <string.h>

#include "read/demangle.h"

enum { WORD = sizeof(uint64_t) };

/* Types are spelled by the demangler, by debug information, in source code and by Triton. */
static enum value_form form_of(const char *type) {
    static const struct {
        const char *pattern;
        enum value_form form;
    } forms[] = {
        {"\\*$", VALUE_POINTER},
        {"^(float|double|f32|f64)$", VALUE_REAL},
        {"^[a-z ]*unsigned[a-z ]*$|^(size_t|uint\\d*(_t)?|u\\d+)$", VALUE_UNSIGNED},
        {"^((signed|long|short|int|char) ?)+$|^(ptrdiff_t|int\\d+_t|i(8|16|32|64))$", VALUE_SIGNED},
    };
    for (size_t i = 0; type && i < G_N_ELEMENTS(forms); i++)
        if (g_regex_match_simple(forms[i].pattern, type, G_REGEX_RAW, 0))
            return forms[i].form;
    return type ? VALUE_OTHER : VALUE_UNTYPED;
}

static void add(GArray *values, const struct record_argument *argument, struct kernel_value value) {
    uint32_t within = value.offset;
    if ((uint64_t)within + value.size > argument->size)
        return;
    value.offset += argument->offset;
    value.form = form_of(value.type);
    value.is_known = argument->bytes && value.size > 0 && value.size <= WORD;
    if (value.is_known) {
        memcpy(&value.bits, argument->bytes + within, value.size);
        uint64_t sign = (uint64_t)1 << (8 * value.size - 1);
        value.bits = value.form == VALUE_SIGNED ? (value.bits ^ sign) - sign : value.bits;
    }
    g_array_append_val(values, value);
}

static bool describes(const struct record_parameter *parameter, const struct record_launch *launch,
                      size_t index) {
    return parameter->index == index && parameter->count == launch->argument_count &&
           g_strcmp0(parameter->kernel, launch->kernel) == 0;
}

static void add_argument(GArray *values, const record *facts, const struct record_launch *launch,
                         size_t index, const char *type) {
    const struct record_argument *argument = &launch->arguments[index];
    struct kernel_value whole = {index, .size = argument->size, .type = type};
    for (guint i = 0; i < facts->parameters->len; i++) {
        const struct record_parameter *known =
            &g_array_index(facts->parameters, struct record_parameter, i);
        if (describes(known, launch, index) && !known->is_member && known->size == argument->size) {
            whole.name = known->name;
            whole.type = type ? type : known->type;
        }
    }
    add(values, argument, whole);
}

static void add_members(GArray *values, const record *facts, const struct record_launch *launch,
                        size_t index) {
    const struct record_argument *argument = &launch->arguments[index];
    guint before = values->len;
    for (guint i = 0; i < facts->parameters->len; i++) {
        const struct record_parameter *known =
            &g_array_index(facts->parameters, struct record_parameter, i);
        if (describes(known, launch, index) && known->is_member)
            add(values, argument,
                (struct kernel_value){index, true, known->offset, known->size, known->name,
                                      known->type});
    }
    enum value_form form = g_array_index(values, struct kernel_value, before - 1).form;
    if (values->len > before || !(form == VALUE_OTHER || argument->size > WORD))
        return;
    for (uint32_t at = -argument->offset % WORD; at + WORD <= argument->size; at += WORD)
        add(values, argument, (struct kernel_value){index, true, at, WORD});
}

GArray *values_list(arena *memory, const record *facts, const struct record_launch *launch) {
    GArray *values = g_array_new(false, false, sizeof(struct kernel_value));
    g_auto(GStrv) types = launch->kernel ? demangle_parameters(launch->kernel) : NULL;
    bool has_types = types && g_strv_length(types) == launch->argument_count;
    for (size_t i = 0; i < launch->argument_count; i++) {
        add_argument(values, facts, launch, i,
                     has_types ? arena_adopt(memory, g_strdup(types[i])) : NULL);
        add_members(values, facts, launch, i);
    }
    return values;
}

const struct kernel_value *values_word_at(const GArray *values, uint32_t offset) {
    for (guint i = values->len; i-- > 0;) {
        const struct kernel_value *value = &g_array_index(values, struct kernel_value, i);
        if (value->offset == offset && value->size == WORD && value->is_known)
            return value;
    }
    return NULL;
}

char *value_to_text(const struct kernel_value *value) {
    union {
        uint64_t bits;
        float single;
        double twice;
    } real = {value->bits};
    if (!value->is_known)
        return NULL;
    switch (value->form) {
    case VALUE_REAL:
        return g_strdup_printf("%g", value->size == sizeof real.single ? real.single : real.twice);
    case VALUE_SIGNED:
        return g_strdup_printf("%" PRId64, (int64_t)value->bits);
    case VALUE_UNSIGNED:
        return g_strdup_printf("%" PRIu64, value->bits);
    default:
        return g_strdup_printf("0x%" PRIx64, value->bits);
    }
}
