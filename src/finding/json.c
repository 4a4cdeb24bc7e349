#include "finding/json.h"

/* Adding a field or a kind keeps the version. Anything else needs a new one, and a migration. */
enum { SCHEMA_VERSION = 1 };

/* The kinds of finding that have a field. */
enum {
    STATUS = 1 << FINDING_STATUS,
    KERNEL = 1 << FINDING_FAULT | 1 << FINDING_HANG,
    CALL = 1 << FINDING_CALL,
    HINT = 1 << FINDING_HINT,
    CHECK = 1 << FINDING_MACHINE | 1 << FINDING_BINARY | HINT,
    CODE = STATUS | KERNEL | CALL,
};

/* clang-format off */
#define OWNER struct place
static const struct shape place = SHAPE(false,
    {FIELD(file)}, {FIELD_AS(FORM_LINE, line)}, {FIELD(function)}, {FIELD(text)}, {FIELD(module)},
    {FIELD(library)}, {FIELD(called)},);
#undef OWNER

#define OWNER struct launch
static const struct shape launch = SHAPE(false,
    {FIELD_NAMED("file", place.file)}, {"line", offsetof(OWNER, place.line), FORM_LINE},
    {FIELD_NAMED("function", place.function)}, {FIELD_NAMED("text", place.text)},
    {FIELD_NAMED("module", place.module)}, {FIELD(stack), .shape = &place},
    {FIELD(through), .shape = &place}, {FIELD(model), .shape = &place}, {FIELD(kernel)}, {FIELD(count)},
    {FIELD(replay), .shape = &launch},);
#undef OWNER

#define OWNER struct argument
static const struct shape argument = SHAPE(false,
    {FIELD(index)}, {FIELD(name)}, {FIELD(type)}, {FIELD(value)}, {FIELD(state)},
    {FIELD(description)}, {FIELD_NAMED("suspect", at_fault)}, {FIELD(brief)},
    {FIELD(members), .shape = &argument},);
#undef OWNER

#define OWNER struct access
static const struct shape memory_access = SHAPE(false,
    {FIELD(kind)}, {FIELD(space)}, {FIELD(size)}, {FIELD(address)}, {FIELD(argument)},);
#undef OWNER

#define OWNER struct process
static const struct shape process = SHAPE(false,
    {FIELD(host)}, {FIELD(rank)}, {FIELD(pid)}, {FIELD(failed_at)},);
#undef OWNER

#define OWNER struct process_exit
static const struct shape process_exit = SHAPE(false, {FIELD(status)}, {FIELD(time)},);
#undef OWNER

#define OWNER struct activity
static const struct shape activity = SHAPE(false,
    {FIELD(process), .shape = &process}, {FIELD(command)}, {FIELD(state)}, {FIELD(at), .shape = &launch},
    {FIELD(waits_in)}, {FIELD(seconds)}, {FIELD(last_launch), .shape = &launch},
    {FIELD(last_collective)},);
#undef OWNER

#define OWNER struct finding
static const struct shape finding_shape = SHAPE(false,
    {FIELD_NAMED("kind", kind_name), .required = true},
    {FIELD(severity), .required = true, .choices = severity_names},
    {FIELD(summary), .required = true},
    {FIELD(cause)},
    {FIELD(id), .variants = CHECK | STATUS},
    {FIELD(library), .variants = CODE},
    {FIELD(name), .variants = CODE},
    {FIELD(value), .variants = CODE},
    {FIELD(message), .variants = CODE},
    {FIELD(meaning), .variants = CODE},
    {FIELD(twin), .variants = CODE},
    {FIELD(sticky), .variants = CODE},
    {FIELD(line), .variants = STATUS | HINT},
    {FIELD(count), .variants = STATUS | HINT | CALL},
    {FIELD(function), .variants = CALL},
    {FIELD(exception), .variants = KERNEL},
    {FIELD(test), .variants = KERNEL},
    {FIELD(assertion), .variants = KERNEL | STATUS | HINT},
    {FIELD(access), .variants = KERNEL, .shape = &memory_access},
    {FIELD(kernel), .variants = KERNEL | CALL},
    {FIELD(symbol), .variants = KERNEL},
    {FIELD(offset), .variants = KERNEL},
    {FIELD(source), .variants = KERNEL, .shape = &place},
    {FIELD(inlined_from), .variants = KERNEL, .shape = &place},
    {FIELD(device), .variants = KERNEL},
    {FIELD(grid_size), .variants = KERNEL},
    {FIELD(block_size), .variants = KERNEL},
    {FIELD(block), .variants = KERNEL},
    {FIELD(warp), .variants = KERNEL},
    {FIELD(thread), .variants = KERNEL},
    {FIELD(launch), .variants = KERNEL | CALL, .shape = &launch},
    {FIELD(forward), .variants = KERNEL | CALL, .shape = &launch},
    {FIELD(surfaced), .variants = KERNEL, .shape = &launch},
    {FIELD(arguments), .variants = KERNEL, .shape = &argument},
    {FIELD(candidates), .variants = KERNEL, .shape = &launch},
    {FIELD(evidence)},
    {FIELD(causes)},
    {FIELD(fixes)},
    {FIELD(input)},
    {FIELD(process), .shape = &process},
    {FIELD(exit), .variants = KERNEL | CALL, .shape = &process_exit},
    {FIELD(follows)},
    {FIELD(brief)},
);
#undef OWNER
/* clang-format on */

json_t *report_to_json(const report *self) {
    json_t *findings = json_array();
    for (size_t i = 0; i < self->findings.count; i++) {
        const struct finding *finding = self->findings.items[i];
        unsigned kinds = finding->kind == FINDING_OTHER ? ~0U : 1U << finding->kind;
        json_array_append_new(findings, shape_write(&finding_shape, finding, kinds));
    }
    return json_pack("{s:i, s:o}", "schema", SCHEMA_VERSION, "findings", findings);
}

json_t *activities_to_json(const struct list *activities) {
    json_t *array = json_array();
    for (size_t i = 0; i < activities->count; i++)
        json_array_append_new(array, shape_write(&activity, activities->items[i], 0));
    return array;
}

bool report_add_json(report *self, const json_t *json, GError **error) {
    json_int_t version = json_integer_value(json_object_get(json, "schema"));
    const json_t *findings = json_object_get(json, "findings");
    if (version > SCHEMA_VERSION) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                    "a report of schema %lld, which needs a newer cure", (long long)version);
        return false;
    }
    if (version < 1 || !json_is_array(findings)) {
        g_set_error(
            error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
            "not a report of cure: it needs an integer \"schema\" and a list of \"findings\"");
        return false;
    }

    struct shape_reader reader = {self->memory};
    struct list added = {0};
    for (size_t i = 0; i < json_array_size(findings); i++) {
        struct finding *finding = report_alloc(self, sizeof *finding);
        if (!shape_read(&reader, &finding_shape, json_array_get(findings, i), finding)) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                        "a damaged report: finding %zu has no valid \"%s\"", i + 1,
                        reader.bad_field ? reader.bad_field : "summary");
            return false;
        }
        finding->kind = finding_kind_named(finding->kind_name);
        report_append(self, &added, finding);
    }
    for (size_t i = 0; i < added.count; i++)
        report_append(self, &self->findings, added.items[i]);
    return true;
}
