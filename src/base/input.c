#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC(bytes) bytes, sizeof(bytes) - 1

static const struct {
    const char *magic;
    size_t size;
    const char *format;
    const char *reader;
} compressions[] = {
    {MAGIC("\x1f\x8b"), "gzip", "gzip -dc"},
    {MAGIC("\xfd\x37\x7a\x58\x5a"), "xz", "xz -dc"},
    {MAGIC("\x28\xb5\x2f\xfd"), "zstd", "zstd -dc"},
    {MAGIC("BZh"), "bzip2", "bzip2 -dc"},
    {MAGIC("\x04\x22\x4d\x18"), "lz4", "lz4 -dc"},
    {MAGIC("PK\x03\x04"), "zip", "unzip -p"},
    {MAGIC("7z\xbc\xaf\x27\x1c"), "7z", "7z x -so"},
};

bool input_fail_with_errno(GError **error) {
    int code = errno;
    g_set_error_literal(error, G_FILE_ERROR, g_file_error_from_errno(code), g_strerror(code));
    return false;
}

static bool starts_with(const input *self, const char *magic, size_t size) {
    return self->head_size >= size && memcmp(self->head, magic, size) == 0;
}

static bool read_head(input *self, GError **error) {
    ssize_t got = 1;
    while (got > 0 && self->head_size < sizeof self->head) {
        got = read(self->fd, self->head + self->head_size, sizeof self->head - self->head_size);
        self->head_size += (size_t)MAX(got, 0);
    }
    return got >= 0 || input_fail_with_errno(error);
}

static bool check_plain(const input *self, const char *path, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(compressions); i++) {
        if (starts_with(self, compressions[i].magic, compressions[i].size)) {
            g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                        "compressed with %s; use `%s %s | cure explain`", compressions[i].format,
                        compressions[i].reader, strcmp(path, "-") == 0 ? "FILE" : path);
            return false;
        }
    }
    return true;
}

input *input_open(const char *path, GError **error) {
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    if (fd < 0) {
        input_fail_with_errno(error);
        return NULL;
    }
    g_autoptr(input) self = g_new0(input, 1);
    self->fd = fd;
    return read_head(self, error) && check_plain(self, path, error) ? g_steal_pointer(&self) : NULL;
}

void input_close(input *self) {
    close(self->fd);
    g_free(self);
}

static bool refuse_size(size_t limit, GError **error) {
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "larger than the limit of %zu MiB",
                limit >> 20);
    return false;
}

static bool spool(input *self, FILE *copy, size_t limit, GError **error) {
    char chunk[1 << 16];
    ssize_t got = 0;
    size_t size = fwrite(self->head, 1, self->head_size, copy);
    while (!ferror(copy) && (got = read(self->fd, chunk, sizeof chunk)) > 0) {
        size += fwrite(chunk, 1, (size_t)got, copy);
        if (size > limit)
            return refuse_size(limit, error);
    }
    return (got >= 0 && !ferror(copy) && fflush(copy) == 0 && dup2(fileno(copy), self->fd) >= 0) ||
           input_fail_with_errno(error);
}

bool input_make_whole(input *self, size_t limit, GError **error) {
    struct stat file;
    if (fstat(self->fd, &file) == 0 && S_ISREG(file.st_mode))
        return (size_t)file.st_size <= limit || refuse_size(limit, error);

    FILE *copy = tmpfile();
    bool whole = copy ? spool(self, copy, MIN(limit, INPUT_LARGEST_PIPE), error)
                      : input_fail_with_errno(error);
    if (copy)
        fclose(copy);
    if (!whole)
        g_prefix_error(error, "copying the pipe to a temporary file: ");
    return whole;
}

GBytes *input_contents(input *self, size_t limit, GError **error) {
    g_autoptr(GMappedFile) mapping = input_make_whole(self, limit, error)
                                         ? g_mapped_file_new_from_fd(self->fd, true, error)
                                         : NULL;
    return mapping ? g_mapped_file_get_bytes(mapping) : NULL;
}

static int by_name(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

GPtrArray *input_list(const char *folder, const char *suffix, GError **error) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    if (!entries)
        return NULL;
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(entries));)
        if (g_str_has_suffix(name, suffix))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, by_name);
    return paths;
}
