#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool input_fail_with_errno(GError **error) {
    int code = errno;
    g_set_error_literal(error, G_FILE_ERROR, g_file_error_from_errno(code), g_strerror(code));
    return false;
}

static ssize_t read_source(input *self, void *bytes, size_t size, GError **error) {
    if (self->fd < 0)
        return self->reader(self->state, bytes, size, error);
    ssize_t got = TEMP_FAILURE_RETRY(read(self->fd, bytes, size));
    if (got < 0)
        input_fail_with_errno(error);
    return got;
}

static bool source_is_ready(const input *self, int milliseconds) {
    struct pollfd source = {.fd = self->fd, .events = POLLIN};
    return self->fd < 0 || poll(&source, 1, milliseconds) != 0;
}

/* `tail -f` may give a line or two and then nothing for hours. */
static bool has_paused_after_line(const input *self) {
    enum { SHORTEST_LINE = 12, PAUSE_MILLISECONDS = 250 };
    return self->head_size >= SHORTEST_LINE && memchr(self->head, '\n', self->head_size) &&
           !source_is_ready(self, PAUSE_MILLISECONDS);
}

static input *open_source(input source, GError **error) {
    g_autoptr(input) self = g_memdup2(&source, sizeof source);
    ssize_t got = 1;
    while (got > 0 && self->head_size < sizeof self->head && !has_paused_after_line(self)) {
        got = read_source(self, self->head + self->head_size, sizeof self->head - self->head_size,
                          error);
        self->head_size += (size_t)MAX(got, 0);
    }
    return got >= 0 ? g_steal_pointer(&self) : NULL;
}

input *input_open(const char *path, GError **error) {
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    if (fd < 0) {
        input_fail_with_errno(error);
        return NULL;
    }
    return open_source((input){.fd = fd}, error);
}

input *input_open_reader(input_reader *reader, void *state, GError **error) {
    return open_source((input){.fd = -1, .reader = reader, .state = state}, error);
}

void input_close(input *self) {
    if (self->fd >= 0)
        close(self->fd);
    g_free(self);
}

ssize_t input_read(input *self, void *bytes, size_t size, GError **error) {
    if (self->head_taken == self->head_size)
        return read_source(self, bytes, size, error);
    size = MIN(size, self->head_size - self->head_taken);
    memcpy(bytes, self->head + self->head_taken, size);
    self->head_taken += size;
    return (ssize_t)size;
}

bool input_wait(const input *self, int milliseconds) {
    return self->head_taken < self->head_size || source_is_ready(self, milliseconds);
}

static bool refuse_size(size_t limit, GError **error) {
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "larger than the limit of %zu MiB",
                limit >> 20);
    return false;
}

static bool spool(input *self, FILE *copy, size_t limit, GError **error) {
    char chunk[1 << 16];
    ssize_t got = 0;
    size_t size = 0;
    while (!ferror(copy) && (got = input_read(self, chunk, sizeof chunk, error)) > 0) {
        size += fwrite(chunk, 1, (size_t)got, copy);
        if (size > limit)
            return refuse_size(limit, error);
    }
    if (got < 0)
        return false;
    if (ferror(copy) || fflush(copy) != 0)
        return input_fail_with_errno(error);
    self->fd = self->fd < 0 ? dup(fileno(copy)) : dup2(fileno(copy), self->fd);
    return self->fd >= 0 || input_fail_with_errno(error);
}

bool input_make_whole(input *self, size_t limit, GError **error) {
    struct stat file;
    if (self->fd >= 0 && fstat(self->fd, &file) == 0 && S_ISREG(file.st_mode))
        return (size_t)file.st_size <= limit || refuse_size(limit, error);

    FILE *copy = tmpfile();
    bool whole = copy ? spool(self, copy, MIN(limit, INPUT_LARGEST_PIPE), error)
                      : input_fail_with_errno(error);
    if (copy)
        fclose(copy);
    if (!whole)
        g_prefix_error(error, "copying it to a temporary file: ");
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
