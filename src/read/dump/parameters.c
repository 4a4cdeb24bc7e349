#include "read/dump/parameters.h"

#include <dwarf.h>
#include <glib.h>

/* The compiler describes each kernel at the top of its unit, whatever its namespace. */
static bool find_function(Dwarf *dwarf, uint64_t entry, Dwarf_Die *function) {
    Dwarf_CU *unit = NULL;
    Dwarf_Die top;
    while (dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &top, NULL) == 0) {
        for (int end = dwarf_child(&top, function); !end;
             end = dwarf_siblingof(function, function)) {
            Dwarf_Addr start;
            if (dwarf_tag(function) == DW_TAG_subprogram && dwarf_lowpc(function, &start) == 0 &&
                start == entry)
                return true;
        }
    }
    return false;
}

char **parameters_read_names(Dwarf *dwarf, uint64_t entry) {
    Dwarf_Die function;
    if (!find_function(dwarf, entry, &function))
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    Dwarf_Die child;
    for (int end = dwarf_child(&function, &child); !end; end = dwarf_siblingof(&child, &child)) {
        const char *name = dwarf_diename(&child);
        if (dwarf_tag(&child) == DW_TAG_formal_parameter)
            g_ptr_array_add(names, g_strdup(name ? name : ""));
    }
    if (names->len == 0)
        return NULL;
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(g_steal_pointer(&names), false);
}
