#include "read/dump/tables.h"

#include <stdlib.h>
#include <string.h>

#include <gelf.h>

struct table_entry {
    uint32_t type, owner, owner_row;
    struct table table;
};

struct tables {
    Elf *elf;
    size_t strings; /* the section */
    GArray *entries;
};

static int compare_entries(const void *left, const void *right) {
    const struct table_entry *a = left;
    const struct table_entry *b = right;
    if (a->type != b->type)
        return a->type < b->type ? -1 : 1;
    if (a->owner != b->owner)
        return a->owner < b->owner ? -1 : 1;
    return (a->owner_row > b->owner_row) - (a->owner_row < b->owner_row);
}

static bool refuse(GError **error, const char *reason) {
    g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, reason);
    return false;
}

static bool check_header(Elf *elf, GError **error) {
    GElf_Ehdr header;
    size_t sections = 0;
    if (!gelf_getehdr(elf, &header))
        return refuse(error, "a core dump or other ELF file that is truncated or corrupt");
    if (header.e_type != ET_CORE) {
        g_set_error_literal(error, G_FILE_ERROR, G_FILE_ERROR_NXIO,
                            "a program or a library, not a core dump; `cure doctor` reads those");
        return false;
    }
    if (header.e_machine != EM_CUDA)
        return refuse(error, "a core dump of the host process, which holds nothing of the GPU; "
                             "open it with gdb, and use `cure run` to get a GPU's");
    /* The section headers come last, so this is what a full disk or a killed writer leaves. */
    if (elf_getshdrnum(elf, &sections) != 0 || sections == 0)
        return refuse(error, "a GPU core dump that is truncated: its list of sections is missing");
    return true;
}

static bool is_string_table(Elf *elf, const GElf_Shdr *header) {
    size_t names;
    return header->sh_type == SHT_STRTAB && elf_getshdrstrndx(elf, &names) == 0 &&
           g_strcmp0(elf_strptr(elf, names, header->sh_name), ".strtab") == 0;
}

static bool index_sections(tables *self, char *bytes, size_t size, GError **error) {
    /* Sections that overlapped could make a small file take very long to walk. */
    size_t unclaimed = size;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(self->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_size > unclaimed ||
            header.sh_offset > size - header.sh_size)
            return refuse(error, "a GPU core dump that is truncated or corrupt: "
                                 "its sections do not fit in the file");
        unclaimed -= header.sh_size;

        if (is_string_table(self->elf, &header))
            self->strings = elf_ndxscn(section);
        struct table_entry entry = {
            .type = header.sh_type - SHT_LOUSER,
            .owner = header.sh_link,
            .owner_row = header.sh_info,
            .table = {elf_ndxscn(section), bytes + header.sh_offset, header.sh_size,
                      header.sh_entsize,
                      header.sh_entsize ? header.sh_size / header.sh_entsize : 0},
        };
        if (entry.type >= TABLE_REGISTERS && entry.type <= TABLE_UNIFORM_PREDICATES)
            g_array_append_val(self->entries, entry);
    }
    g_array_sort(self->entries, compare_entries);

    if (tables_find(self, TABLE_DEVICES, NULL, 0).rows == 0)
        return refuse(error, "a GPU core dump that is corrupt: it lists no device");
    return true;
}

tables *tables_open(char *bytes, size_t size, GError **error) {
    elf_version(EV_CURRENT);
    tables *self = g_new0(tables, 1);
    self->elf = elf_memory(bytes, size);
    self->entries = g_array_new(false, false, sizeof(struct table_entry));
    if (check_header(self->elf, error) && index_sections(self, bytes, size, error))
        return self;
    tables_close(self);
    return NULL;
}

void tables_close(tables *self) {
    g_array_unref(self->entries);
    elf_end(self->elf);
    g_free(self);
}

struct table tables_find(const tables *self, enum table_type type, const struct table *owner,
                         size_t row) {
    struct table_entry key = {type, owner ? (uint32_t)owner->section : 0, (uint32_t)row, {0}};
    unsigned index;
    if (!g_array_binary_search(self->entries, &key, compare_entries, &index))
        return (struct table){0};
    return g_array_index(self->entries, struct table_entry, index).table;
}

const char *tables_string(const tables *self, uint64_t offset) {
    return elf_strptr(self->elf, self->strings, offset);
}

bool table_read(const struct table *table, size_t row, void *out, size_t size) {
    if (row >= table->rows)
        return false;
    memset(out, 0, size);
    memcpy(out, table->bytes + row * table->row_size, MIN(size, table->row_size));
    return true;
}
