#include "read/binary/binary.h"

#include <ar.h>
#include <string.h>

#include "read/binary/cubin.h"
#include "read/binary/elf_file.h"
#include "read/binary/marks.h"
#include "read/binary/ptx.h"
#include "read/binary/soname.h"

enum { MOST_NEEDED = 4096 };

G_DEFINE_QUARK(cure_binary_error, binary_error)

static bool damaged(GError **error, const char *how) {
    g_set_error_literal(error, BINARY_ERROR, BINARY_ERROR_DAMAGED, how);
    return false;
}

static bool cut_short(GError **error) {
    return damaged(error, "is cut short");
}

static bool read_fatbins(struct binary *self, struct file_span bytes, bool relocatable,
                         GError **error) {
    return fatbin_read(bytes, relocatable, &self->code) ||
           damaged(error, "has GPU code that is cut short or damaged");
}

static void keep_first(char **kept, const char *text) {
    if (!*kept)
        *kept = g_strdup(text);
}

static void read_dynamic(struct binary *self, Elf *elf) {
    GElf_Shdr header;
    Elf_Data *data = elf_find_section(elf, SHT_DYNAMIC, &header);
    GElf_Dyn entry;
    for (int i = 0; data && gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++) {
        if (entry.d_tag == DT_DEBUG) /* which only programs have, position-independent or not */
            self->type = BINARY_PROGRAM;
        if (entry.d_tag != DT_NEEDED && entry.d_tag != DT_SONAME && entry.d_tag != DT_RPATH &&
            entry.d_tag != DT_RUNPATH)
            continue;

        const char *text = elf_strptr(elf, header.sh_link, entry.d_un.d_val);
        if (entry.d_tag == DT_SONAME)
            keep_first(&self->soname, text);
        else if (entry.d_tag == DT_RPATH)
            keep_first(&self->rpath, text);
        else if (entry.d_tag == DT_RUNPATH)
            keep_first(&self->runpath, text);
        else if (text && strnlen(text, PATH_MAX) < PATH_MAX && self->needed->len < MOST_NEEDED)
            g_ptr_array_add(self->needed, g_strdup(text));
    }
}

/* Returns the soname of the shared runtime that the file is or needs, or NULL. */
static const char *find_shared_runtime(const struct binary *self) {
    for (size_t i = 0; i < self->needed->len; i++)
        if (soname_is(self->needed->pdata[i], "libcudart"))
            return self->needed->pdata[i];
    return self->soname && soname_is(self->soname, "libcudart") ? self->soname : NULL;
}

static void read_runtime(struct binary *self, struct file_span rodata) {
    const char *shared = find_shared_runtime(self);
    if (shared) {
        self->runtime = RUNTIME_SHARED;
        self->runtime_version = soname_version(shared);
        return;
    }
    /* Most libraries of a process have nothing to do with CUDA, and are spared the search. */
    if (self->type == BINARY_PROGRAM || self->code.modules->len > 0) {
        self->runtime_version = marks_find_runtime(rodata);
        self->runtime = self->runtime_version ? RUNTIME_STATIC : RUNTIME_ABSENT;
    }
}

static bool read_sections(struct binary *self, Elf *elf, struct file_span bytes,
                          struct file_span *rodata, GError **error) {
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return damaged(error, "has a damaged section table");

    bool seen[2] = {false, false};
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name)
            return damaged(error, "has a damaged section table");
        if (header.sh_type == SHT_NOBITS)
            continue;
        if (!span_holds(bytes, header.sh_offset, header.sh_size))
            return cut_short(error);

        struct file_span contents = span_part(bytes, header.sh_offset, header.sh_size);
        bool relocatable = strcmp(name, "__nv_relfatbin") == 0;
        if (strcmp(name, ".rodata") == 0) {
            *rodata = contents;
        } else if ((relocatable || strcmp(name, ".nv_fatbin") == 0) && !seen[relocatable]) {
            seen[relocatable] = true;
            if (!read_fatbins(self, contents, relocatable, error))
                return false;
        }
    }
    return true;
}

static bool read_header(Elf *elf, struct file_span bytes, GElf_Ehdr *header, GError **error) {
    if (!gelf_getehdr(elf, header) ||
        !span_holds(bytes, header->e_shoff, (uint64_t)header->e_shnum * header->e_shentsize) ||
        !span_holds(bytes, header->e_phoff, (uint64_t)header->e_phnum * header->e_phentsize))
        return cut_short(error);
    return true;
}

static bool read_elf(struct binary *self, Elf *elf, struct file_span bytes, GError **error) {
    GElf_Ehdr header;
    if (!read_header(elf, bytes, &header, error))
        return false;
    self->processor = header.e_machine;
    self->word_size = header.e_ident[EI_CLASS];
    self->has_sections = header.e_shoff != 0;
    if (header.e_machine == EM_CUDA) {
        struct image image = cubin_describe(elf, &header);
        return gpu_code_add(&self->code, &image, 1, true);
    }

    struct file_span rodata = {0};
    if (self->has_sections && !read_sections(self, elf, bytes, &rodata, error))
        return false;
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        return true;

    self->type = header.e_type == ET_EXEC ? BINARY_PROGRAM : BINARY_LIBRARY;
    read_dynamic(self, elf);
    read_runtime(self, rodata);
    if (soname_is(binary_name(self), "libnvrtc"))
        self->compiler_version = marks_find_nvrtc(rodata);
    else if (strcmp(binary_name(self), "ptxas") == 0)
        self->compiler_version = marks_find_ptxas(rodata);
    return true;
}

/* libelf trims the size of a member to what is left of the file, so read it as it is written. */
static bool find_member(Elf *member, struct file_span archive, struct file_span *bytes) {
    uint64_t start = (uint64_t)elf_getbase(member);
    struct ar_hdr header;
    if (!span_read(archive, start - sizeof header, &header, sizeof header))
        return false;
    g_autofree char *digits = g_strndup(header.ar_size, sizeof header.ar_size);
    uint64_t size = g_ascii_strtoull(digits, NULL, 10);
    *bytes = span_part(archive, start, size);
    return span_holds(archive, start, size);
}

static bool read_member(struct binary *self, Elf *member, struct file_span archive, uint64_t *end,
                        GError **error) {
    struct file_span bytes;
    if (!find_member(member, archive, &bytes))
        return cut_short(error);
    *end = bytes.start + bytes.size;
    if (elf_kind(member) != ELF_K_ELF)
        return true;

    GElf_Ehdr object;
    struct file_span rodata;
    return read_header(member, bytes, &object, error) &&
           read_sections(self, member, bytes, &rodata, error);
}

static bool read_archive(struct binary *self, const elf_file *file, GError **error) {
    bool sound = true;
    uint64_t end = SARMAG;
    Elf_Cmd command = ELF_C_READ;
    for (Elf *member; sound && (member = elf_begin(file->bytes.fd, command, file->elf));) {
        sound = read_member(self, member, file->bytes, &end, error);
        command = elf_next(member);
        elf_end(member);
    }
    /* libelf ends quietly at a member that it cannot read. The last may be padded by a byte. */
    return sound && (end + 1 >= file->bytes.size || cut_short(error));
}

static bool refuse(struct file_span bytes, GError **error) {
    static const struct {
        const char *magic;
        const char *what;
    } kinds[] = {
        {"#!", "is a script, not an ELF file: give its Python environment, or the program it runs"},
        {"PK\3\4",
         "is a wheel or another zip file, not an ELF file: unpack it, and give the folder"},
        {"\x1f\x8b", "is packed with gzip, not an ELF file: unpack it"},
        {"!<thin>", "is a thin archive, which only names its objects: give those"},
        {"MZ", "is a Windows program or library, not an ELF file"},
        {"version https://git-lfs", "is a Git LFS pointer, not an ELF file: run `git lfs pull`"},
    };

    char head[32] = "";
    span_read(bytes, 0, head, MIN(bytes.size, sizeof head - 1));
    if (g_str_has_prefix(head, ELFMAG))
        return damaged(error, "is cut short or damaged");
    const char *what = bytes.size == 0 ? "is empty" : "is not an ELF file";
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_has_prefix(head, kinds[i].magic))
            what = kinds[i].what;
    g_set_error_literal(error, BINARY_ERROR, BINARY_ERROR_NOT_ELF, what);
    return false;
}

static bool read_file(struct binary *self, const elf_file *file, GError **error) {
    if (elf_kind(file->elf) == ELF_K_ELF)
        return read_elf(self, file->elf, file->bytes, error);
    if (elf_kind(file->elf) == ELF_K_AR)
        return read_archive(self, file, error);
    if (fatbin_starts(file->bytes))
        return read_fatbins(self, file->bytes, false, error);
    struct image text;
    if (ptx_read(file->bytes, &text))
        return gpu_code_add(&self->code, &text, 1, true);
    return refuse(file->bytes, error);
}

static void set_path(struct binary *self, const char *path) {
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *place = g_path_get_dirname(path);
    g_autofree char *real_place =
        strstr(path, "/../") || strstr(path, "/./") ? realpath(place, NULL) : NULL;
    self->path = g_strdup(path);
    self->real_folder = g_path_get_dirname(real ? real : path);
    self->shown_path =
        real_place ? g_strconcat(real_place, strrchr(path, '/'), NULL) : g_strdup(path);
}

struct binary *binary_read(const char *path, GError **error) {
    g_autoptr(elf_file) file = elf_file_open(path, error);
    if (!file)
        return NULL;

    g_autoptr(binary) self = g_new(struct binary, 1);
    *self = (struct binary){.type = BINARY_OBJECT,
                            .has_sections = true,
                            .needed = g_ptr_array_new_with_free_func(g_free)};
    set_path(self, path);
    gpu_code_init(&self->code);
    return read_file(self, file, error) ? g_steal_pointer(&self) : NULL;
}

void binary_free(struct binary *self) {
    if (!self)
        return;
    gpu_code_clear(&self->code);
    g_ptr_array_unref(self->needed);
    g_free(self->runpath);
    g_free(self->rpath);
    g_free(self->soname);
    g_free(self->path);
    g_free(self->real_folder);
    g_free(self->shown_path);
    g_free(self);
}

const char *binary_name(const struct binary *self) {
    const char *slash = strrchr(self->path, '/');
    return self->soname ? self->soname : slash ? slash + 1 : self->path;
}

bool binary_is_native(const struct binary *self) {
#if defined(__aarch64__)
    return self->processor == EM_AARCH64 && self->word_size == ELFCLASS64;
#else
    return self->processor == EM_X86_64 && self->word_size == ELFCLASS64;
#endif
}

bool binary_is_packaged(const struct binary *self) {
    g_autofree char *path = g_canonicalize_filename(self->path, NULL);
    return strstr(path, "-packages/");
}

bool binary_is_tritons(const struct binary *self) {
    return strstr(self->path, "/triton/");
}

bool binary_concerns_cuda(const struct binary *self) {
    for (size_t i = 0; i < self->needed->len; i++)
        if (soname_is_toolkit(self->needed->pdata[i]) || soname_is_driver(self->needed->pdata[i]))
            return true;
    return self->code.modules->len > 0 || self->runtime != RUNTIME_ABSENT ||
           self->compiler_version || soname_is_toolkit(binary_name(self));
}
