#include "base/unpack.h"

#include <string.h>
#include <unistd.h>

#include <archive.h>
#include <archive_entry.h>

#include "base/decode.h"

enum { BLOCK_SIZE = 64 * 1024 };

struct visit {
    unpack_visitor *visitor;
    void *data;
    size_t unpacked; /* bytes so far */
};

struct unpacker {
    struct visit *visit;
    struct archive *archive;
    input *packed;
    GError *packed_error; /* why `packed` could not be read */
    char block[BLOCK_SIZE];
};

static bool visit_input(struct visit *visit, input *file, const char *member, int depth,
                        GError **error);

static bool visit_plain(struct visit *visit, input *file, const char *member, GError **error) {
    const char *encoding = decode_encoding_of(file);
    if (!encoding)
        return visit->visitor(file, member, visit->data, error);
    g_autoptr(decoder) state = decoder_new(file, encoding, error);
    g_autoptr(input) text = state ? input_open_reader(decoder_read, state, error) : NULL;
    return text && visit->visitor(text, member, visit->data, error);
}

static bool fail(struct unpacker *self, GError **error) {
    const char *reason = archive_error_string(self->archive);
    if (self->packed_error)
        g_propagate_error(error, g_steal_pointer(&self->packed_error));
    else
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "cannot unpack it: %s",
                    reason ? reason : "it is damaged or cut short");
    return false;
}

static la_ssize_t read_packed(G_GNUC_UNUSED struct archive *archive, void *state,
                              const void **block) {
    struct unpacker *self = state;
    *block = self->block;
    return self->packed_error
               ? -1
               : input_read(self->packed, self->block, sizeof self->block, &self->packed_error);
}

/* libarchive passes through what it does not know. */
static bool is_packed(struct archive *archive) {
    return archive_format(archive) != ARCHIVE_FORMAT_RAW ||
           archive_filter_code(archive, 0) != ARCHIVE_FILTER_NONE;
}

static ssize_t read_member(void *state, void *bytes, size_t size, GError **error) {
    struct unpacker *self = state;
    ssize_t got = archive_read_data(self->archive, bytes, size);
    if (got < 0) {
        fail(self, error);
        return -1;
    }
    self->visit->unpacked += is_packed(self->archive) ? (size_t)got : 0;
    if (self->visit->unpacked <= UNPACK_LARGEST)
        return got;
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                "it unpacks to more than the limit of %d MiB; unpack it yourself, as in "
                "`zcat FILE | cure explain`",
                UNPACK_LARGEST >> 20);
    return -1;
}

/* What a visitor leaves unread must count towards the limit too. */
static bool skip_rest(struct unpacker *self, GError **error) {
    char rest[BLOCK_SIZE / 4];
    ssize_t got;
    while ((got = read_member(self, rest, sizeof rest, error)) > 0)
        continue;
    return got == 0;
}

static bool visit_member(struct unpacker *self, struct archive_entry *entry, const char *outer,
                         int depth, GError **error) {
    enum { HEADER_SIZE = 4096 }; /* is charged for each member, so that their number has a limit */
    self->visit->unpacked += HEADER_SIZE;
    const char *name =
        archive_format(self->archive) == ARCHIVE_FORMAT_RAW ? NULL : archive_entry_pathname(entry);
    g_autofree char *member =
        outer && name ? g_build_filename(outer, name, NULL) : g_strdup(name ? name : outer);
    g_autoptr(input) file = input_open_reader(read_member, self, error);
    if (!file)
        return false;
    if (!is_packed(self->archive))
        return visit_plain(self->visit, file, member, error);
    if (depth == UNPACK_DEEPEST) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                    "it is packed deeper than the limit of %d levels", UNPACK_DEEPEST);
        return false;
    }
    return visit_input(self->visit, file, member, depth + 1, error) && skip_rest(self, error);
}

static struct archive *new_archive(void) {
    struct archive *archive = archive_read_new();
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_lz4(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_7zip(archive);
    archive_read_support_format_empty(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_zip(archive);
    return archive;
}

static bool visit_archive(struct unpacker *self, const char *member, int depth, GError **error) {
    input *file = self->packed;
    off_t start = file->fd < 0 ? -1 : lseek(file->fd, -(off_t)file->head_size, SEEK_CUR);
    int result = start < 0 ? archive_read_open(self->archive, self, NULL, read_packed, NULL)
                           : archive_read_open_fd(self->archive, file->fd, BLOCK_SIZE);
    struct archive_entry *entry;
    while (result >= ARCHIVE_WARN) {
        result = archive_read_next_header(self->archive, &entry);
        if (result == ARCHIVE_EOF)
            return true;
        if (result < ARCHIVE_WARN)
            break;
        /* A dump that is not packed is mapped from its own file. */
        if (start >= 0 && !is_packed(self->archive))
            return lseek(file->fd, start + (off_t)file->head_size, SEEK_SET) < 0
                       ? input_fail_with_errno(error)
                       : visit_plain(self->visit, file, member, error);
        if (!visit_member(self, entry, member, depth, error))
            return false;
        if (archive_format(self->archive) == ARCHIVE_FORMAT_RAW)
            return true;
    }
    return fail(self, error);
}

/* libarchive reads ahead to tell a format, which would hold up a log that is still being written.
 * So it is not asked about text, whose last character the head may have cut. */
static bool is_text(const input *file) {
    enum { LONGEST_CHARACTER = 4 };
    const char *end;
    g_utf8_validate_len(file->head, file->head_size, &end);
    return file->head + file->head_size - end < LONGEST_CHARACTER;
}

static bool visit_input(struct visit *visit, input *file, const char *member, int depth,
                        GError **error) {
    if (is_text(file) || decode_encoding_of(file))
        return visit_plain(visit, file, member, error);

    g_autofree struct unpacker *self = g_new(struct unpacker, 1);
    self->visit = visit;
    self->archive = new_archive();
    self->packed = file;
    self->packed_error = NULL;
    bool visited = visit_archive(self, member, depth, error);
    archive_read_free(self->archive);
    g_clear_error(&self->packed_error);
    return visited;
}

bool unpack_visit(const char *path, unpack_visitor *visitor, void *data, GError **error) {
    struct visit visit = {visitor, data};
    g_autoptr(input) file = input_open(path, error);
    return file && visit_input(&visit, file, NULL, 0, error);
}
