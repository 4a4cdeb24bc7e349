/* An open file as libelf sees it. Nothing is mapped, and sections are read only on demand. */
#ifndef CURE_READ_BINARY_ELF_FILE_H
#define CURE_READ_BINARY_ELF_FILE_H

#include <gelf.h>
#include <glib.h>

#include "read/binary/span.h"

typedef struct elf_file {
    struct file_span bytes;
    Elf *elf; /* NULL, or of no kind, unless the file is ELF or an archive */
} elf_file;

/* Fails with BINARY_ERROR_UNREADABLE for all but a regular file that can be read. */
elf_file *elf_file_open(const char *path, GError **error);
void elf_file_close(elf_file *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(elf_file, elf_file_close)

/* Returns the contents of the first section of that type and fills in its header, or NULL. */
Elf_Data *elf_find_section(Elf *elf, GElf_Word type, GElf_Shdr *header);

/* Returns the bytes of the first section of that name, or NULL. */
const Elf_Data *elf_find_named(Elf *elf, const char *name);

#endif
