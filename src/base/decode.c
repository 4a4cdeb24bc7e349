#include "base/decode.h"

#include <errno.h>
#include <string.h>

enum { CHUNK_SIZE = 16 * 1024, SMALLEST_UNIT = 2 };

struct decoder {
    input *file;
    GIConv conversion;
    size_t raw_size, text_size, text_taken;
    char raw[CHUNK_SIZE];
    char text[2 * CHUNK_SIZE]; /* two bytes become at most three */
};

static bool starts_with(const input *file, const char *mark, size_t size) {
    return file->head_size >= size && memcmp(file->head, mark, size) == 0;
}

const char *decode_encoding_of(const input *file) {
    if (starts_with(file, "\xff\xfe\0\0", 4) || starts_with(file, "\0\0\xfe\xff", 4))
        return "UTF-32";

    /* Junk may start with these two bytes too, but only wide text goes on with zeros. */
    bool marked = starts_with(file, "\xff\xfe", 2) || starts_with(file, "\xfe\xff", 2);
    bool wide = memchr(file->head, 0, file->head_size) != memrchr(file->head, 0, file->head_size);
    return marked && wide ? "UTF-16" : NULL;
}

decoder *decoder_new(input *file, const char *encoding, GError **error) {
    GIConv conversion = g_iconv_open("UTF-8", encoding);
    if (conversion == (GIConv)-1) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
                    "%s text, which this system's iconv cannot convert", encoding);
        return NULL;
    }
    decoder *self = g_new0(decoder, 1);
    self->file = file;
    self->conversion = conversion;
    return self;
}

void decoder_free(decoder *self) {
    g_iconv_close(self->conversion);
    g_free(self);
}

/* Keeps the start of a character that the next chunk will finish. */
static void convert(decoder *self) {
    char *in = self->raw, *out = self->text;
    gsize left = self->raw_size, room = sizeof self->text;
    while (g_iconv(self->conversion, &in, &left, &out, &room) == (gsize)-1 && errno == EILSEQ &&
           left >= SMALLEST_UNIT) {
        in += SMALLEST_UNIT;
        left -= SMALLEST_UNIT;
    }
    memmove(self->raw, in, left);
    self->raw_size = left;
    self->text_size = (size_t)(out - self->text);
    self->text_taken = 0;
}

ssize_t decoder_read(void *state, void *bytes, size_t size, GError **error) {
    decoder *self = state;
    while (self->text_taken == self->text_size) {
        ssize_t got = input_read(self->file, self->raw + self->raw_size,
                                 sizeof self->raw - self->raw_size, error);
        if (got <= 0)
            return got;
        self->raw_size += (size_t)got;
        convert(self);
    }
    size = MIN(size, self->text_size - self->text_taken);
    memcpy(bytes, self->text + self->text_taken, size);
    self->text_taken += size;
    return (ssize_t)size;
}
