/* The members of the structures that a kernel takes by value. The compiler gives each kernel a host
 * function with the same parameters, which -g describes. */
#include <dwarf.h>
#include <string.h>

#include "read/program/readers.h"
#include "read/record/symbols.h"

#define STUB "__device_stub_"

enum { MOST_MEMBERS = 512, MOST_STEPS = 16384, DEEPEST = 12 };

struct member_walk {
    const struct program_kernel *kernel;
    uint32_t argument;
    unsigned members, steps;
};

static void add_members(struct member_walk *walk, Dwarf_Die *type, const char *name,
                        uint64_t offset, int depth);

/* Stores the type of an entry, without its typedefs and qualifiers. */
static bool type_of(Dwarf_Die *die, Dwarf_Die *type) {
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type) &&
           dwarf_peel_type(type, type) == 0;
}

static Dwarf_Word size_of(Dwarf_Die *type) {
    Dwarf_Word size;
    return dwarf_aggregate_size(type, &size) == 0 ? size : 0;
}

/* Returns a new string, or NULL for what is neither a number nor a pointer. */
static char *spell(Dwarf_Die *type) {
    Dwarf_Die pointed;
    if (dwarf_tag(type) == DW_TAG_base_type)
        return g_strdup(dwarf_diename(type));
    if (dwarf_tag(type) != DW_TAG_pointer_type && dwarf_tag(type) != DW_TAG_reference_type)
        return NULL;
    const char *name = type_of(type, &pointed) ? dwarf_diename(&pointed) : NULL;
    return g_strconcat(name ? name : "void", "*", NULL);
}

static void add_elements(struct member_walk *walk, Dwarf_Die *array, const char *name,
                         uint64_t offset, int depth) {
    Dwarf_Die element;
    Dwarf_Word size = type_of(array, &element) ? size_of(&element) : 0;
    for (Dwarf_Word i = 0; size > 0 && i < size_of(array) / size && walk->steps < MOST_STEPS; i++) {
        g_autofree char *path = g_strdup_printf("%s[%u]", name, (unsigned)i);
        add_members(walk, &element, path, offset + i * size, depth + 1);
    }
}

static void add_fields(struct member_walk *walk, Dwarf_Die *structure, const char *name,
                       uint64_t offset, int depth) {
    Dwarf_Die field, type;
    for (int end = dwarf_child(structure, &field); !end; end = dwarf_siblingof(&field, &field)) {
        Dwarf_Attribute attribute;
        Dwarf_Word at;
        if (dwarf_formudata(dwarf_attr(&field, DW_AT_data_member_location, &attribute), &at) != 0 ||
            dwarf_hasattr(&field, DW_AT_bit_size) || !type_of(&field, &type))
            continue;
        const char *own = dwarf_diename(&field); /* a base class has none */
        g_autofree char *path = g_strconcat(name, *name && own ? "." : "", own, NULL);
        add_members(walk, &type, path, offset + at, depth + 1);
    }
}

static void add_members(struct member_walk *walk, Dwarf_Die *type, const char *name,
                        uint64_t offset, int depth) {
    const struct record_launch *launch = walk->kernel->launch;
    record *facts = walk->kernel->facts;
    if (++walk->steps > MOST_STEPS || depth > DEEPEST || offset > UINT16_MAX)
        return;
    int tag = dwarf_tag(type);
    if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type)
        add_fields(walk, type, name, offset, depth);
    else if (tag == DW_TAG_array_type)
        add_elements(walk, type, name, offset, depth);

    g_autofree char *spelled = depth > 0 ? spell(type) : NULL;
    if (!spelled || walk->members++ >= MOST_MEMBERS)
        return;
    struct record_parameter member = {launch->kernel,
                                      (uint32_t)launch->argument_count,
                                      walk->argument,
                                      .name = arena_adopt(facts->memory, g_strdup(name)),
                                      .type = arena_adopt(facts->memory, g_steal_pointer(&spelled)),
                                      .is_member = true,
                                      .offset = (uint32_t)offset,
                                      .size = (uint32_t)size_of(type)};
    g_array_append_val(facts->parameters, member);
}

/* The stub takes a structure by reference, where the kernel takes it by value. */
static void read_stub(const struct program_kernel *kernel, Dwarf_Die *stub) {
    struct member_walk walk = {kernel};
    Dwarf_Die child, type;
    for (int end = dwarf_child(stub, &child);
         !end && walk.argument < kernel->launch->argument_count;
         end = dwarf_siblingof(&child, &child)) {
        if (dwarf_tag(&child) != DW_TAG_formal_parameter)
            continue;
        if (type_of(&child, &type) &&
            (dwarf_tag(&type) != DW_TAG_reference_type || type_of(&type, &type)) &&
            size_of(&type) == kernel->launch->arguments[walk.argument].size)
            add_members(&walk, &type, "", 0, 0);
        walk.argument++;
    }
}

static bool find_function(Dwarf_Die *unit, const char *name, Dwarf_Die *function) {
    for (int end = dwarf_child(unit, function); !end; end = dwarf_siblingof(function, function))
        if (dwarf_tag(function) == DW_TAG_subprogram && dwarf_hasattr(function, DW_AT_name) &&
            g_strcmp0(dwarf_diename(function), name) == 0)
            return true;
    return false;
}

void program_read_members(const struct program_kernel *kernel) {
    const GArray *stack = record_stack(kernel->facts, kernel->launch->stack);
    for (guint i = 0; i < stack->len; i++) {
        const struct record_frame *frame = &g_array_index(stack, struct record_frame, i);
        if (!frame->file || !frame->module || !frame->function ||
            !g_str_has_prefix(frame->function, STUB))
            continue;
        symbols *files = symbols_new();
        Dwarf_Die *unit = symbols_unit(files, frame->module, frame->offset), stub;
        if (unit && find_function(unit, frame->function, &stub))
            read_stub(kernel, &stub);
        symbols_free(files);
        return;
    }
}
