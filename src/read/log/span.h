/* How a phrase is written, where a line has it. */
#ifndef CURE_READ_LOG_SPAN_H
#define CURE_READ_LOG_SPAN_H

#include <stdbool.h>
#include <stddef.h>

#include "read/log/line.h"

size_t span_size(const struct span *span);

/* Tells whether it has the meaning's very case and punctuation. */
bool span_is_verbatim(const struct span *span, const struct meaning *meaning);

bool span_is_whole_words(const struct span *span);

/* Tells whether it is several words, or several pieces of an identifier. */
bool span_has_several_parts(const struct span *span);

/* Tells whether it starts with "not", as the end of many a sentence that is no status does. */
bool span_is_denial(const struct span *span);

/* Tells whether it is an identifier that spells the meaning's name. */
bool span_is_name(const struct span *span, const struct meaning *meaning);

/* Tells whether it is the stem in a binding's own spelling of a name: ERROR_INVALID_CONTEXT,
 * NVMLError_NotFound, cublasNotInitialized. */
bool span_is_respelt_name(const struct span *span);

/* Tells whether it is set off from the prose around it, by punctuation or by words that frame a
 * message. */
bool span_is_set_off(const struct span *span);

#endif
