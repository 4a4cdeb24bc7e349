#include "recorder/stack/module.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

#include "recorder/core/maps.h"
#include "recorder/core/store.h"

enum { MAX_BUILD_ID = 64 };

#define DELETED " (deleted)"

/* By their index in the record. One that has been unloaded is all zero. */
static struct loaded_module loaded[LAYOUT_CAPACITY(modules)];

struct module_search {
    uintptr_t address;
    struct mapping header, previous; /* the first mapping of the current file, and its last */
    struct loaded_module found;
};

static layout_text store_hexadecimal(const uint8_t *bytes, size_t size) {
    char text[2 * MAX_BUILD_ID + 1] = "";
    for (size_t i = 0; i < size && i < MAX_BUILD_ID; i++)
        snprintf(text + 2 * i, 3, "%02x", bytes[i]);
    return store_string(text);
}

static layout_text find_build_id(const uint8_t *notes, const ElfW(Phdr) * segment) {
    size_t mask = segment->p_align == 8 ? 7 : 3;
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + at);
        size_t data = (at + sizeof *note + note->n_namesz + mask) & ~mask;
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
            memcmp(note + 1, "GNU", sizeof "GNU") == 0)
            return store_hexadecimal(notes + data, note->n_descsz);
        at = (data + note->n_descsz + mask) & ~mask;
    }
    return 0;
}

static layout_text store_path(const char *name) {
    char path[PATH_MAX];
    size_t length = strlen(name);
    if (length > strlen(DELETED) && strcmp(name + length - strlen(DELETED), DELETED) == 0)
        length -= strlen(DELETED);
    snprintf(path, sizeof path, "%.*s", (int)length, name);
    return store_string(path);
}

/* Returns the ELF header at the start of a mapping, if its program headers lie there too. */
static const ElfW(Ehdr) * header_in(const struct mapping *mapping) {
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)mapping->start;
    bool whole =
        mapping->readable && memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 &&
        header->e_phoff + header->e_phnum * sizeof(ElfW(Phdr)) <= mapping->end - mapping->start;
    return whole ? header : NULL;
}

/* Records the module that starts with this header, unless the address proves to lie outside it. */
static struct loaded_module record(const ElfW(Ehdr) * header, const char *name, uintptr_t address) {
    const ElfW(Phdr) *first = (const ElfW(Phdr) *)((const char *)header + header->e_phoff);
    const ElfW(Phdr) *end = first + header->e_phnum;
    struct loaded_module module = {.start = (uintptr_t)header};
    uintptr_t bias = 0;
    bool holds = false;
    for (const ElfW(Phdr) *segment = first; segment < end; segment++) {
        if (segment->p_type != PT_LOAD)
            continue;
        if (!module.end)
            bias = module.start - (segment->p_vaddr - segment->p_offset);
        module.end = bias + segment->p_vaddr + segment->p_memsz;
        holds |= (segment->p_flags & PF_X) && address - bias - segment->p_vaddr <= segment->p_memsz;
    }
    struct layout_module *entry = holds ? STORE_NEXT_UNLESS_FULL(modules) : NULL;
    if (!entry)
        return (struct loaded_module){0};

    *entry = (struct layout_module){.bias = bias, .path = store_path(name)};
    for (const ElfW(Phdr) *segment = first; segment < end; segment++) {
        const uint8_t *bytes = (const uint8_t *)(bias + segment->p_vaddr);
        if (segment->p_type == PT_GNU_EH_FRAME)
            module.eh_frame_hdr = bytes;
        else if (segment->p_type == PT_NOTE && !entry->build_id)
            entry->build_id = find_build_id(bytes, segment);
    }
    STORE_COMMIT(modules);
    module.index = (uint32_t)(entry - recorder.file->modules);
    return loaded[module.index] = module;
}

static bool try_mapping(const struct mapping *mapping, void *data) {
    struct module_search *search = data;
    /* The segments of a small file can all begin in its first page. */
    bool goes_on = mapping->inode == search->previous.inode &&
                   mapping->start == search->previous.end && search->previous.offset == 0 &&
                   search->previous.end - search->previous.start <= LAYOUT_PAGE;
    if (mapping->inode != 0 && mapping->offset == 0 && !goes_on)
        search->header = *mapping;
    if (mapping->inode != 0)
        search->previous = *mapping;
    if (mapping->end <= search->address)
        return false;

    bool in_file = mapping->start <= search->address && mapping->inode != 0 &&
                   mapping->inode == search->header.inode;
    const ElfW(Ehdr) *header = in_file ? header_in(&search->header) : NULL;
    if (header)
        search->found = record(header, mapping->name, search->address);
    return true;
}

struct loaded_module module_at(uintptr_t address) {
    for (uint32_t i = 1; i < layout_used(&recorder.file->header.modules); i++)
        if (module_holds(&loaded[i], address))
            return loaded[i];
    struct module_search search = {.address = address};
    maps_search(try_mapping, &search);
    return search.found;
}

bool module_notice_unloading(void) {
    bool any = false;
    for (uint32_t i = 1; i < layout_used(&recorder.file->header.modules); i++) {
        recorder_lock();
        uintptr_t start = loaded[i].start;
        recorder_unlock();
        Dl_info found;
        if (!start || (dladdr((void *)start, &found) && (uintptr_t)found.dli_fbase == start))
            continue;
        recorder_lock();
        loaded[i] = (struct loaded_module){0};
        recorder_unlock();
        any = true;
    }
    return any;
}
