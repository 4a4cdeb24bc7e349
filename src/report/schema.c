#include "report/schema.h"

#include "report/report.h"

#define NAMED(json_name, owner, member) .name = json_name, .offset = offsetof(struct owner, member)
#define MEMBER(owner, member) NAMED(#member, owner, member)

enum {
    STATUS = 1 << FINDING_STATUS,
    KERNEL = 1 << FINDING_FAULT | 1 << FINDING_HANG,
    CALL = 1 << FINDING_CALL,
    HINT = 1 << FINDING_HINT,
    CHECK = 1 << FINDING_MACHINE | 1 << FINDING_BINARY | HINT,
};

const char *const severity_names[] = {"error", "warning", "note", NULL};

static const char *const kind_names[] = {"status",  "fault",  "hang", "call",
                                         "machine", "binary", "hint", NULL};

static const struct field place_fields[] = {
    {MEMBER(place, file), FIELD_STRING},     {MEMBER(place, line), FIELD_LINE},
    {MEMBER(place, function), FIELD_STRING}, {MEMBER(place, text), FIELD_STRING},
    {MEMBER(place, module), FIELD_STRING},   {MEMBER(place, library), FIELD_BOOL},
    {MEMBER(place, called), FIELD_BOOL},     {0},
};
static const struct shape place_shape = {sizeof(struct place), place_fields};

static const struct shape launch_shape;
static const struct field launch_fields[] = {
    {NAMED("file", launch, place.file), FIELD_STRING},
    {NAMED("line", launch, place.line), FIELD_LINE},
    {NAMED("function", launch, place.function), FIELD_STRING},
    {NAMED("text", launch, place.text), FIELD_STRING},
    {NAMED("module", launch, place.module), FIELD_STRING},
    {MEMBER(launch, stack), FIELD_OBJECTS, .shape = &place_shape},
    {MEMBER(launch, through), FIELD_OBJECT, .shape = &place_shape},
    {MEMBER(launch, kernel), FIELD_STRING},
    {MEMBER(launch, count), FIELD_NUMBER},
    {MEMBER(launch, replay), FIELD_OBJECT, .shape = &launch_shape},
    {0},
};
static const struct shape launch_shape = {sizeof(struct launch), launch_fields};

static const struct field argument_fields[] = {
    {MEMBER(argument, index), FIELD_NUMBER},
    {MEMBER(argument, type), FIELD_STRING},
    {MEMBER(argument, value), FIELD_STRING},
    {MEMBER(argument, state), FIELD_STRING},
    {MEMBER(argument, description), FIELD_STRING},
    {MEMBER(argument, suspect), FIELD_BOOL},
    {0},
};
static const struct shape argument_shape = {sizeof(struct argument), argument_fields};

static const struct field process_fields[] = {
    {MEMBER(process, host), FIELD_STRING},
    {MEMBER(process, rank), FIELD_NUMBER},
    {MEMBER(process, pid), FIELD_NUMBER},
    {MEMBER(process, failed_at), FIELD_NUMBER},
    {0},
};
static const struct shape process_shape = {sizeof(struct process), process_fields};

static const struct field exit_fields[] = {
    {MEMBER(process_exit, status), FIELD_NUMBER},
    {MEMBER(process_exit, time), FIELD_NUMBER},
    {0},
};
static const struct shape exit_shape = {sizeof(struct process_exit), exit_fields};

static const struct field finding_fields[] = {
    {MEMBER(finding, kind), FIELD_CHOICE, .choices = kind_names},
    {MEMBER(finding, severity), FIELD_CHOICE, .choices = severity_names},
    {MEMBER(finding, summary), FIELD_STRING},
    {MEMBER(finding, id), FIELD_STRING, .kinds = CHECK},
    {MEMBER(finding, library), FIELD_STRING, .kinds = STATUS | KERNEL | CALL},
    {MEMBER(finding, name), FIELD_STRING, .kinds = STATUS | KERNEL | CALL},
    {MEMBER(finding, value), FIELD_NUMBER, .kinds = STATUS | KERNEL | CALL},
    {MEMBER(finding, message), FIELD_STRING, .kinds = STATUS | KERNEL | CALL},
    {MEMBER(finding, meaning), FIELD_STRING, .kinds = STATUS | KERNEL | CALL},
    {MEMBER(finding, twin), FIELD_STRING, .kinds = STATUS | KERNEL | CALL},
    {MEMBER(finding, sticky), FIELD_BOOL, .kinds = STATUS | KERNEL | CALL},
    {MEMBER(finding, line), FIELD_NUMBER, .kinds = STATUS | HINT},
    {MEMBER(finding, count), FIELD_NUMBER, .kinds = STATUS | HINT | CALL},
    {MEMBER(finding, function), FIELD_STRING, .kinds = CALL},
    {MEMBER(finding, exception), FIELD_STRING, .kinds = KERNEL},
    {MEMBER(finding, kernel), FIELD_STRING, .kinds = KERNEL | CALL},
    {MEMBER(finding, symbol), FIELD_STRING, .kinds = KERNEL},
    {MEMBER(finding, offset), FIELD_NUMBER, .kinds = KERNEL},
    {MEMBER(finding, source), FIELD_OBJECT, .kinds = KERNEL, .shape = &place_shape},
    {MEMBER(finding, inlined_from), FIELD_OBJECTS, .kinds = KERNEL, .shape = &place_shape},
    {MEMBER(finding, device), FIELD_NUMBER, .kinds = KERNEL},
    {MEMBER(finding, grid_size), FIELD_TRIPLE, .kinds = KERNEL},
    {MEMBER(finding, block_size), FIELD_TRIPLE, .kinds = KERNEL},
    {MEMBER(finding, block), FIELD_TRIPLE, .kinds = KERNEL},
    {MEMBER(finding, warp), FIELD_NUMBER, .kinds = KERNEL},
    {MEMBER(finding, thread), FIELD_TRIPLE, .kinds = KERNEL},
    {MEMBER(finding, launch), FIELD_OBJECT, .kinds = KERNEL | CALL, .shape = &launch_shape},
    {MEMBER(finding, surfaced), FIELD_OBJECT, .kinds = KERNEL, .shape = &launch_shape},
    {MEMBER(finding, arguments), FIELD_OBJECTS, .kinds = KERNEL, .shape = &argument_shape},
    {MEMBER(finding, candidates), FIELD_OBJECTS, .kinds = KERNEL, .shape = &launch_shape},
    {MEMBER(finding, evidence), FIELD_STRINGS},
    {MEMBER(finding, causes), FIELD_STRINGS},
    {MEMBER(finding, fixes), FIELD_STRINGS},
    {MEMBER(finding, input), FIELD_STRING},
    {MEMBER(finding, process), FIELD_OBJECT, .shape = &process_shape},
    {MEMBER(finding, exit), FIELD_OBJECT, .kinds = KERNEL | CALL, .shape = &exit_shape},
    {MEMBER(finding, follows), FIELD_BOOL},
    {MEMBER(finding, brief), FIELD_BOOL},
    {0},
};
const struct shape finding_shape = {sizeof(struct finding), finding_fields};
