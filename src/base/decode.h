/* Turns UTF-16 and UTF-32 into UTF-8, as it is read. */
#ifndef CURE_BASE_DECODE_H
#define CURE_BASE_DECODE_H

#include "base/input.h"

/* Returns the encoding that the input's byte-order mark names, or NULL for any other. */
const char *decode_encoding_of(const input *file);

typedef struct decoder decoder;

/* `file` must outlive the decoder. */
decoder *decoder_new(input *file, const char *encoding, GError **error);
void decoder_free(decoder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(decoder, decoder_free)

/* An input_reader. What cannot be decoded is left out. */
ssize_t decoder_read(void *state, void *bytes, size_t size, GError **error);

#endif
