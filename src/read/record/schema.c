#include "read/record/schema.h"

#include "read/record/record.h"

/* Each is [offset, size, its bytes in Base64 or null]. */
static json_t *write_arguments(const void *object) {
    const struct record_launch *launch = object;
    json_t *array = json_array();
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct record_argument *argument = &launch->arguments[i];
        g_autofree char *bytes =
            argument->bytes ? g_base64_encode(argument->bytes, argument->size) : NULL;
        json_array_append_new(array, json_pack("[iis?]", argument->offset, argument->size, bytes));
    }
    return array;
}

static bool read_arguments(const json_t *array, void *object, arena *memory) {
    struct record_launch *launch = object;
    size_t count = json_array_size(array);
    struct record_argument *arguments = arena_alloc(memory, count * sizeof *arguments);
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
                arena_adopt(memory, g_base64_decode(json_string_value(bytes), &decoded));
        if (decoded != (gsize)size)
            return false;
    }
    launch->arguments = arguments;
    launch->argument_count = count;
    return json_is_array(array);
}

static const char *const memory_keys[MEMORY_KIND_COUNT + 1] = {
#define X(name, key, words) key,
    MEMORY_KINDS(X)
#undef X
};

static const char *const operation_keys[COLLECTIVE_COUNT + 1] = {
#define X(name, key) key,
    COLLECTIVE_OPERATIONS(X)
#undef X
};

/* clang-format off */
#define ROW(type, name) {FIELD(name)},
#define NEEDED(name) {FIELD(name), .required = true}
#define PART(name, its_shape) {FIELD_AS(FORM_PART, name), .required = true, .shape = &its_shape}

#define OWNER struct record_frame
const struct shape schema_frame = SHAPE(true,
    {FIELD(function)}, {FIELD(file)}, {FIELD(line)}, {FIELD(module)}, {FIELD(offset)},
    {FIELD(python)}, {FIELD(inlined)}, {FIELD(waiting)},);
#undef OWNER

#define OWNER struct record_process
static const struct shape process = SHAPE(true,
    NEEDED(host), NEEDED(command), {FIELD(launches)}, {FIELD(stuck)}, {FIELD(running)},
    {FIELD(interrupted)}, {FIELD(observed)}, {FIELD(is_brief)}, {FIELD(stack)}, {FIELD(still_since)},
    PROCESS_FIELDS(ROW));
#undef OWNER

#define OWNER struct record_dump
static const struct shape dump = SHAPE(true, {FIELD(obstacle)}, DUMP_FIELDS(ROW));
#undef OWNER

#define OWNER struct record_assertion
static const struct shape assertion = SHAPE(true,
    NEEDED(file), {FIELD(line)}, NEEDED(function), {FIELD(block)}, {FIELD(thread)}, NEEDED(text),);
#undef OWNER

#define OWNER struct record_launch
const struct shape schema_launch = SHAPE(true,
    LAUNCH_FIELDS(ROW) {FIELD(ordinal_slack)}, {FIELD(context)}, {FIELD(device)}, {FIELD(stream)},
    {FIELD(stack)}, {FIELD(forward)}, {FIELD(complete)}, {FIELD(returned)}, {FIELD(kernel)},
    {FIELD(grid)}, {FIELD(block)}, {FIELD(shared_bytes)}, {FIELD(replay)}, {FIELD(graph)},
    {FIELD(drained)}, {FIELD(test)},
    {"arguments", 0, FORM_CUSTOM, .write = write_arguments, .read = read_arguments},);
#undef OWNER

#define OWNER struct record_moment
static const struct shape moment = SHAPE(true, MOMENT_FIELDS(ROW) {FIELD(stack)},);
#undef OWNER

#define OWNER struct record_allocation
static const struct shape allocation = SHAPE(true,
    ALLOCATION_FIELDS(ROW) {FIELD(kind), .choices = memory_keys}, PART(allocated, moment),
    PART(freed, moment),);
#undef OWNER

#define OWNER struct record_given
static const struct shape given = SHAPE(true,
    {FIELD(kernel)}, {FIELD(count)}, {FIELD(stack)}, {FIELD(forward)}, {FIELD(test)},);
#undef OWNER

#define OWNER struct record_damage
static const struct shape damage = SHAPE(true,
    DAMAGE_FIELDS(ROW) {FIELD(allocation), .shape = &allocation}, {FIELD(given), .shape = &given},);
#undef OWNER

#define OWNER struct record_guard
static const struct shape guard = SHAPE(true, GUARD_FIELDS(ROW));
#undef OWNER

#define OWNER struct record_tensor
static const struct shape tensor = SHAPE(true,
    TENSOR_FIELDS(ROW) {FIELD(made_at)}, {FIELD(freed_at)},);
#undef OWNER

#define OWNER struct record_shortage
static const struct shape shortage = SHAPE(true,
    SHORTAGE_FIELDS(ROW) {FIELD(stack)}, {FIELD(forward)},);
#undef OWNER

#define OWNER struct record_complaint
static const struct shape complaint = SHAPE(true,
    NEEDED(text), {FIELD(count)}, {FIELD(time)}, {FIELD(stack)},);
#undef OWNER

#define OWNER struct record_source
static const struct shape source = SHAPE(true, NEEDED(name), NEEDED(text),);
#undef OWNER

#define OWNER struct record_parameter
static const struct shape parameter = SHAPE(true,
    NEEDED(kernel), {FIELD(count)}, {FIELD(index)}, {FIELD(name)}, {FIELD(type)},
    {FIELD(is_member)}, {FIELD(offset)}, {FIELD(size)},);
#undef OWNER

#define OWNER struct record_operation
static const struct shape operation = SHAPE(true,
    {FIELD(stack)}, NEEDED(name), {FIELD(shape)}, {FIELD(file)}, {FIELD(function)}, {FIELD(line)},);
#undef OWNER

#define OWNER struct record_failure
static const struct shape failure = SHAPE(true,
    NEEDED(function), FAILURE_FIELDS(ROW) {FIELD(stack)}, NEEDED(arguments), {FIELD(reason)},
    {FIELD(log)}, {FIELD(kernel)},);
#undef OWNER

#define OWNER struct record_wait
static const struct shape wait = SHAPE(true,
    {FIELD(thread)}, NEEDED(function), {FIELD(stack)}, {FIELD(since)},);
#undef OWNER

#define OWNER struct record_communicator
static const struct shape communicator = SHAPE(true, COMMUNICATOR_FIELDS(ROW));
#undef OWNER

#define OWNER struct record_collective
static const struct shape collective = SHAPE(true,
    COLLECTIVE_FIELDS(ROW) {FIELD(operation), .choices = operation_keys}, {FIELD(ended)},
    {FIELD(abandoned)}, {FIELD(stack)},);
#undef OWNER

#define OWNER struct record_mapping
static const struct shape mapping = SHAPE(true, {FIELD(start)}, {FIELD(end)}, NEEDED(name),);
#undef OWNER

#define OWNER record
const struct shape schema_record = SHAPE(true,
    PART(process, process), {FIELD(launches), .shape = &schema_launch},
    {FIELD(allocations), .shape = &allocation}, {FIELD(failures), .shape = &failure},
    {FIELD(waits), .shape = &wait}, {FIELD(mappings), .shape = &mapping}, {FIELD(omissions)},
    {FIELD(fault), .shape = &failure}, {FIELD_AS(FORM_PART, dump), .shape = &dump},
    {FIELD(assertion), .shape = &assertion}, {FIELD(launches_lost)}, {FIELD(allocations_lost)},
    {FIELD(tensors), .shape = &tensor}, {FIELD(tensors_lost)},
    {FIELD(shortage), .shape = &shortage}, {FIELD(complaints), .shape = &complaint},
    {FIELD(sources), .shape = &source}, {FIELD(parameters), .shape = &parameter},
    {FIELD(operations), .shape = &operation}, {FIELD(damages), .shape = &damage},
    {FIELD_AS(FORM_PART, guard), .shape = &guard},
    {FIELD(communicators), .shape = &communicator}, {FIELD(collectives), .shape = &collective},
    {FIELD(collectives_lost)},);
#undef OWNER
/* clang-format on */
