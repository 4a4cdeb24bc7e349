#include "read/record/symbols.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include "read/demangle.h"
#include "read/record/record.h"

struct function {
    uint64_t start, size;
    const char *name;
};

struct host_module {
    Dwfl *session;
    Dwfl_Module *file; /* or NULL */
    /* Sorted, since libdwfl would search all of libtorch's half million for each address. */
    GArray *functions;
    GHashTable *resolved; /* arrays of frames, by address */
};

struct symbols {
    GHashTable *modules; /* by build id and path */
    GStringChunk *strings;
};

static int by_start(const void *a, const void *b) {
    uint64_t first = ((const struct function *)a)->start;
    uint64_t second = ((const struct function *)b)->start;
    return (first > second) - (first < second);
}

static void index_functions(struct host_module *module) {
    int count = dwfl_module_getsymtab(module->file);
    for (int i = 1; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr start;
        const char *name =
            dwfl_module_getsym_info(module->file, i, &symbol, &start, NULL, NULL, NULL);
        if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0 &&
            symbol.st_shndx != SHN_UNDEF)
            g_array_append_vals(module->functions, &(struct function){start, symbol.st_size, name},
                                1);
    }
    g_array_sort(module->functions, by_start);
}

static bool has_build_id(Dwfl_Module *file, const char *wanted) {
    const unsigned char *bytes;
    GElf_Addr address;
    g_autoptr(GString) text = g_string_new(NULL);
    int size =
        dwfl_module_getelf(file, &address) ? dwfl_module_build_id(file, &bytes, &address) : 0;
    for (int i = 0; i < size; i++)
        g_string_append_printf(text, "%02x", bytes[i]);
    return g_str_equal(text->str, wanted);
}

static struct host_module *module_open(const char *path, const char *build_id) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
    struct host_module *module = g_new0(struct host_module, 1);
    module->functions = g_array_new(false, false, sizeof(struct function));
    module->resolved = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    module->session = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? dwfl_begin(&callbacks) : NULL;
    if (!module->session)
        return module;
    Dwfl_Module *file = dwfl_report_elf(module->session, path, path, -1, 0, true);
    dwfl_report_end(module->session, NULL, NULL);
    if (file && (!build_id || has_build_id(file, build_id))) {
        module->file = file;
        index_functions(module);
    }
    return module;
}

static void module_free(void *data) {
    struct host_module *module = data;
    g_hash_table_unref(module->resolved);
    g_array_unref(module->functions);
    dwfl_end(module->session);
    g_free(module);
}

symbols *symbols_new(void) {
    /* Distributions set this, and libdwfl would then ask their server about every library. */
    g_unsetenv("DEBUGINFOD_URLS");
    symbols *self = g_new(symbols, 1);
    self->modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, module_free);
    self->strings = g_string_chunk_new(4096);
    return self;
}

void symbols_free(symbols *self) {
    g_hash_table_unref(self->modules);
    g_string_chunk_free(self->strings);
    g_free(self);
}

static const char *keep(symbols *self, char *string) {
    const char *kept = string ? g_string_chunk_insert_const(self->strings, string) : NULL;
    g_free(string);
    return kept;
}

static int holds(const void *address, const void *candidate) {
    const struct function *function = candidate;
    uint64_t at = *(const uint64_t *)address;
    return at < function->start ? -1 : at - function->start >= function->size;
}

static const char *symbol_at(const struct host_module *module, uint64_t address) {
    const GArray *all = module->functions;
    const struct function *function =
        all->len ? bsearch(&address, all->data, all->len, sizeof *function, holds) : NULL;
    return function ? function->name : NULL;
}

static Dwarf_Die *unit_at(Dwfl_Module *file, uint64_t address, Dwarf_Addr *bias) {
    Dwarf_Die *unit = dwfl_module_addrdie(file, address, bias);
    if (unit && dwarf_haspc(unit, address - *bias) > 0)
        return unit;
    /* Clang writes no index of addresses. */
    for (unit = NULL; (unit = dwfl_module_nextcu(file, unit, bias));)
        if (dwarf_haspc(unit, address - *bias) > 0)
            break;
    return unit;
}

static const char *string_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), &number) == 0 ? number : 0;
}

static void set_place(symbols *self, struct record_frame *frame, Dwarf_Die *unit, const char *file,
                      int line) {
    const char *folder = string_of(unit, DW_AT_comp_dir);
    frame->line = file ? line : 0;
    frame->file = keep(self, file && folder && g_path_is_absolute(folder)
                                 ? g_canonicalize_filename(file, folder)
                                 : g_strdup(file));
}

/* Returns the inlined calls that hold an address, innermost first. dwarf_getscopes() finds none,
 * and leaks, if the function is defined in another unit, as after link-time optimisation. */
static GArray *inlined_at(Dwarf_Die *unit, Dwarf_Addr address) {
    GArray *calls = g_array_new(false, false, sizeof(Dwarf_Die));
    Dwarf_Die die;
    for (int ended = dwarf_child(unit, &die); !ended;) {
        bool holds = dwarf_haspc(&die, address) > 0;
        if (holds && dwarf_tag(&die) == DW_TAG_inlined_subroutine)
            g_array_prepend_val(calls, die);
        ended = holds ? dwarf_child(&die, &die) : dwarf_siblingof(&die, &die);
    }
    return calls;
}

/* Appends a frame for each function that was inlined at an address, innermost first, and moves
 * `frame` to the place from which the outermost was called. */
static void append_inlined(symbols *self, Dwarf_Die *unit, Dwarf_Addr address,
                           struct record_frame *frame, GArray *frames) {
    Dwarf_Files *files = NULL;
    dwarf_getsrcfiles(unit, &files, NULL);
    g_autoptr(GArray) calls = inlined_at(unit, address);
    for (unsigned i = 0; i < calls->len; i++) {
        Dwarf_Die *scope = &g_array_index(calls, Dwarf_Die, i);
        const char *symbol = string_of(scope, DW_AT_linkage_name);
        struct record_frame inlined = *frame;
        inlined.function = keep(self, demangle_name(symbol ? symbol : dwarf_diename(scope)));
        inlined.inlined = true;
        g_array_append_val(frames, inlined);
        set_place(self, frame, unit,
                  dwarf_filesrc(files, number_of(scope, DW_AT_call_file), NULL, NULL),
                  (int)number_of(scope, DW_AT_call_line));
    }
}

static GArray *resolve(symbols *self, const struct host_module *module, const char *path,
                       uint64_t return_address) {
    GArray *frames = g_array_new(false, true, sizeof(struct record_frame));
    uint64_t call = return_address - 1;
    struct record_frame frame = {.function = keep(self, demangle_name(symbol_at(module, call))),
                                 .module = path,
                                 .offset = return_address};
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = module->file ? unit_at(module->file, call, &bias) : NULL;
    Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, call - bias) : NULL;
    if (line && dwarf_lineno(line, &frame.line) == 0) {
        set_place(self, &frame, unit, dwarf_linesrc(line, NULL, NULL), frame.line);
        append_inlined(self, unit, call - bias, &frame, frames);
    }
    return g_array_append_val(frames, frame);
}

static struct host_module *find_module(symbols *self, const char *path, const char *build_id) {
    g_autofree char *key = g_strconcat(build_id ? build_id : "", " ", path, NULL);
    struct host_module *module = g_hash_table_lookup(self->modules, key);
    if (!module) {
        module = module_open(path, build_id);
        g_hash_table_insert(self->modules, g_steal_pointer(&key), module);
    }
    return module;
}

Dwarf_Die *symbols_unit(symbols *self, const char *path, uint64_t address) {
    Dwfl_Module *file = find_module(self, path, NULL)->file;
    return file ? unit_at(file, address - 1, &(Dwarf_Addr){0}) : NULL;
}

void symbols_resolve(symbols *self, const char *path, const char *build_id, uint64_t address,
                     GArray *frames) {
    if (!path)
        return;
    struct host_module *module = find_module(self, path, build_id);
    GArray *resolved = g_hash_table_lookup(module->resolved, GSIZE_TO_POINTER(address));
    if (!resolved) {
        resolved = resolve(self, module, path, address);
        g_hash_table_insert(module->resolved, GSIZE_TO_POINTER(address), resolved);
    }
    g_array_append_vals(frames, resolved->data, resolved->len);
}
