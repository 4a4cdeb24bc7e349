#include "read/dump/cubin.h"

#include <string.h>

#include <elfutils/libdw.h>
#include <gelf.h>

#include "read/dump/dump.h"
#include "read/dump/lines.h"
#include "read/dump/parameters.h"

/* In st_other: the function is a kernel. */
enum { STO_CUDA_ENTRY = 0x10 };

/* A function's attributes are in a section of this type, which names the section of its code. */
enum { SHT_CUDA_INFO = SHT_LOPROC };
enum { FORMAT_SIZED = 4, ATTRIBUTE_PARAMETERS = 0x0a, ATTRIBUTE_JUMPS = 0x34 };

struct attribute_header {
    uint8_t format, name;
    uint16_t size; /* of what follows, if the format is FORMAT_SIZED */
};

struct cubin {
    Elf *elf;
    Elf_Data *symbols;
    size_t names; /* the section */
    Dwarf *dwarf; /* opened on first use */
};

cubin *cubin_open(char *bytes, size_t size) {
    Elf *elf = elf_memory(bytes, size);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB) {
            cubin *self = g_new(cubin, 1);
            *self = (cubin){elf, elf_getdata(section, NULL), header.sh_link, NULL};
            return self;
        }
    }
    elf_end(elf);
    return NULL;
}

void cubin_close(cubin *self) {
    dwarf_end(self->dwarf);
    elf_end(self->elf);
    g_free(self);
}

/* A copy of a function is named "$kernel$function" inside one kernel, else "function$number". */
static char *source_name(const char *symbol) {
    const char *second = symbol[0] == '$' ? strchr(symbol + 1, '$') : NULL;
    const char *name = second ? second + 1 : symbol;
    return g_strndup(name, strcspn(name, "$"));
}

bool cubin_find_function(const cubin *self, uint64_t address, struct cubin_function *found) {
    *found = (struct cubin_function){0};
    uint64_t smallest = UINT64_MAX;
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(self->symbols, i, &symbol); i++) {
        /* Functions are loaded on first use, and until then stay at address 0. */
        if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_value == 0 ||
            address - symbol.st_value >= symbol.st_size)
            continue;
        const char *name = elf_strptr(self->elf, self->names, symbol.st_name);
        if (name && symbol.st_other & STO_CUDA_ENTRY)
            found->kernel = name;
        if (name && symbol.st_size < smallest) {
            smallest = symbol.st_size;
            found->symbol = name;
            found->start = symbol.st_value;
            found->section = symbol.st_shndx;
        }
    }
    return found->symbol != NULL;
}

static Dwarf *open_dwarf(cubin *self) {
    if (!self->dwarf)
        self->dwarf = dwarf_begin_elf(self->elf, DWARF_C_READ, NULL);
    return self->dwarf;
}

void cubin_add_frames(cubin *self, const struct cubin_function *function, uint64_t address,
                      GArray *frames) {
    unsigned first = frames->len;
    lines_add_frames(open_dwarf(self), address, frames);
    g_array_index(frames, struct dump_frame, first).called = first > 0;
    struct dump_frame *outermost = &g_array_index(frames, struct dump_frame, frames->len - 1);
    outermost->function = source_name(function->symbol);
    outermost->function_line = lines_of_function(open_dwarf(self), function->start);
}

char **cubin_parameter_names(cubin *self, const struct cubin_function *kernel) {
    return parameters_read_names(open_dwarf(self), kernel->start);
}

bool cubin_find_code(const cubin *self, const struct cubin_function *function,
                     struct routine_image *image, uint64_t *start) {
    Elf_Scn *section = elf_getscn(self->elf, function->section);
    const Elf_Data *code = elf_rawdata(section, NULL);
    GElf_Shdr header;
    if (!code || !code->d_buf || !gelf_getshdr(section, &header))
        return false;
    image->bytes = code->d_buf;
    image->size = code->d_size;
    *start = header.sh_addr;
    return true;
}

static uint32_t word_at(const char *bytes, size_t index) {
    uint32_t word;
    memcpy(&word, bytes + index * sizeof word, sizeof word);
    return word;
}

/* For each indirect branch there is its offset, a word of flags, a count, and that many targets. */
static void read_jumps(const char *bytes, size_t words, GArray *jumps) {
    for (size_t at = 0; at + 3 <= words;) {
        struct indirect_jump jump = {.from = word_at(bytes, at)};
        size_t end = at + 3 + word_at(bytes, at + 2);
        for (at += 3; at < end && end <= words; at++) {
            jump.to = word_at(bytes, at);
            g_array_append_val(jumps, jump);
        }
        at = end;
    }
}

static void read_attributes(const char *bytes, size_t size, struct routine_image *image) {
    struct attribute_header header;
    for (size_t at = 0; at + sizeof header <= size; at += header.size) {
        memcpy(&header, bytes + at, sizeof header);
        at += sizeof header;
        header.size = header.format == FORMAT_SIZED ? header.size : 0;
        if (header.size > size - at)
            return;
        if (header.name == ATTRIBUTE_JUMPS)
            read_jumps(bytes + at, header.size / sizeof(uint32_t), image->jumps);
        if (header.name == ATTRIBUTE_PARAMETERS && header.size >= 2 * sizeof(uint32_t)) {
            image->parameters_at = word_at(bytes + at, 1) & UINT16_MAX;
            image->parameters_size = word_at(bytes + at, 1) >> 16;
        }
    }
}

void cubin_read_attributes(const cubin *self, const struct cubin_function *function,
                           struct routine_image *image) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn(self->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_CUDA_INFO ||
            header.sh_info != function->section)
            continue;
        const Elf_Data *data = elf_rawdata(section, NULL);
        if (data && data->d_buf)
            read_attributes(data->d_buf, data->d_size, image);
        return;
    }
}
