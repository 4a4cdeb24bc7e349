/* A line of text in a buffer of fixed size, which is cut short rather than overrun. */
#ifndef CURE_RECORDER_CORE_TEXT_H
#define CURE_RECORDER_CORE_TEXT_H

#include <stdarg.h>
#include <stdio.h>

struct text {
    char *start;
    size_t size, length;
};

#define TEXT_IN(array) ((struct text){array, sizeof array, 0})

__attribute__((format(printf, 2, 3))) static inline void text_add(struct text *text,
                                                                  const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length =
        vsnprintf(text->start + text->length, text->size - text->length, format, arguments);
    va_end(arguments);
    text->length += length > 0 ? length : 0;
    if (text->length >= text->size)
        text->length = text->size - 1;
}

#endif
