#include "diagnose/kernel/arguments.h"

#include "diagnose/words.h"
#include "finding/argument.h"

static struct pointer inspect(const struct launched *launched, const struct kernel_value *value,
                              bool is_origin) {
    bool is_pointer = is_origin || value->form == VALUE_POINTER;
    if (!value->is_known || value->size != sizeof(uint64_t) ||
        !(is_pointer || value->form == VALUE_UNTYPED))
        return (struct pointer){POINTER_NONE};
    return pointer_inspect(launched->facts, launched->candidate, value->bits, is_pointer,
                           launched->status);
}

/* A word of a structure whose members are not known may be padding, which holds what was on the
 * stack before. */
static bool may_be_padding(const struct kernel_value *value) {
    return value->is_member && value->form == VALUE_UNTYPED;
}

bool arguments_explain(const record *facts, const struct candidate *candidate,
                       const struct dump_access *access, int status) {
    g_autoptr(GPtrArray) memory = arena_new();
    g_autoptr(GArray) values = values_list(memory, facts, candidate->kernel);
    struct launched launched = {facts, candidate, values, status};
    for (guint i = 0; i < values->len; i++) {
        const struct kernel_value *value = &g_array_index(values, struct kernel_value, i);
        bool is_used =
            access->has_origin ? value->offset == access->origin : !may_be_padding(value);
        enum pointer_state state = is_used ? inspect(&launched, value, false).state : POINTER_NONE;
        /* Healthy kernels too get null for what is optional, and the end of an array. */
        if (state != POINTER_NULL && state != POINTER_WILD && pointer_explains(state, status))
            return true;
    }
    return false;
}

const struct kernel_value *arguments_find_origin(const struct launched *launched,
                                                 const struct dump_access *access) {
    if (access->has_origin)
        return values_word_at(launched->values, access->origin);
    const struct kernel_value *found = NULL;
    for (unsigned i = 0; i < access->candidate_count; i++) {
        const struct kernel_value *value = values_word_at(launched->values, access->candidates[i]);
        if (value && inspect(launched, value, false).state == POINTER_NONE)
            continue;
        if (!value || found)
            return NULL;
        found = value;
    }
    return found;
}

static bool is_integer(const struct kernel_value *value) {
    return value->is_known && (value->form == VALUE_SIGNED ||
                               (value->form == VALUE_UNSIGNED && value->bits <= INT64_MAX));
}

/* What the description of the arguments has come to so far. */
struct argument_notes {
    const struct kernel_value *origin;
    bool is_explained; /* other than by what the arguments point to */
    bool shows_numbers;
    unsigned states; /* a bit for each that a pointer is in */
};

static struct argument *describe(report *findings, const struct launched *launched,
                                 const struct kernel_value *value, const struct pointer *pointer,
                                 const struct argument_notes *notes) {
    bool is_origin = value == notes->origin;
    bool is_suspect = is_origin || (!notes->is_explained && !may_be_padding(value));
    struct argument *argument = report_alloc(findings, sizeof *argument);
    *argument = (struct argument){
        .name = report_copy(findings, value->name),
        .type = report_copy(findings, value->type),
        .value = arena_adopt(findings->memory, value_to_text(value)),
        .state = pointer_state_name(pointer->state),
        .description = pointer_describe(findings, launched->facts, pointer, is_origin),
        .at_fault = is_suspect && pointer_explains(pointer->state, launched->status),
        .brief = !is_suspect || (value->is_member && !is_origin && pointer->state == POINTER_LIVE),
    };
    argument->brief &= !argument->at_fault;
    if (pointer->state == POINTER_NONE && is_integer(value)) {
        argument->description = words_count(findings, (int64_t)value->bits);
        argument->brief = !value->name || !notes->shows_numbers;
    }
    return argument;
}

/* A word that may be padding is listed only as a pointer to memory that the launch could use. */
static bool is_worth_listing(const struct kernel_value *value, const struct pointer *pointer,
                             const struct argument_notes *notes) {
    return !may_be_padding(value) || value == notes->origin ||
           (pointer->state == POINTER_LIVE && pointer->allocation);
}

static void suggest(report *findings, struct finding *finding, const struct argument *argument,
                    enum pointer_state state, struct argument_notes *notes) {
    if (argument->at_fault && !notes->is_explained && !(notes->states & 1U << state))
        report_append(findings, &finding->fixes, pointer_fix(state));
    notes->states |= 1U << state;
}

const char *arguments_describe(report *findings, struct finding *finding,
                               const struct launched *launched, const struct kernel_value *origin) {
    struct argument_notes notes = {origin, origin || finding->cause || finding->assertion,
                                   !(finding->assertion && finding->cause)};
    struct argument *whole = NULL;
    const char *name_of_origin = NULL;
    for (guint i = 0; i < launched->values->len; i++) {
        const struct kernel_value *value = &g_array_index(launched->values, struct kernel_value, i);
        struct pointer pointer = inspect(launched, value, origin && value == origin);
        if (!is_worth_listing(value, &pointer, &notes))
            continue;
        struct argument *argument = describe(findings, launched, value, &pointer, &notes);
        bool is_member = value->is_member && whole;
        uint32_t start = launched->candidate->kernel->arguments[value->index].offset;
        argument->index = known(is_member ? value->offset - start : (int64_t)value->index);
        report_append(findings, is_member ? &whole->members : &finding->arguments, argument);
        whole = is_member ? whole : argument;
        if (value == origin)
            name_of_origin =
                arena_adopt(findings->memory, argument_to_text(whole, is_member ? argument : NULL));
        if (!may_be_padding(value))
            suggest(findings, finding, argument, pointer.state, &notes);
    }
    if (!notes.is_explained && pointer_explains(POINTER_WILD, launched->status) &&
        (notes.states & ~(1U << POINTER_NONE)) == 1U << POINTER_LIVE)
        report_say(findings, &finding->fixes,
                   "every pointer argument is a live allocation, so check the indices used %s",
                   finding->source ? "on this line" : "in the kernel");
    return name_of_origin;
}
