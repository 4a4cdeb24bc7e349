#include "recorder/intervene/assertion.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "recorder/core/process.h"
#include "recorder/track/stream.h"

enum { POLL_US = 500 };

/* The driver prints a line in a dozen pieces, and two threads may do so at once. */
PER_PROCESS static struct {
    _Atomic pthread_t thread; /* whose line is being read, or 0 */
    size_t length;
    _Atomic bool failed, done;
} reader;

/* For each slot of the table of contexts, the context that a thread waits for, or NULL. */
PER_PROCESS static _Atomic CUcontext flushing[LAYOUT_CAPACITY(contexts)];

void assertion_read(const char *format, va_list arguments) {
    if (strstr(format, LAYOUT_ASSERTION_MARK))
        reader.failed = true;
    pthread_t owner = 0;
    if (reader.done || (!atomic_compare_exchange_strong(&reader.thread, &owner, pthread_self()) &&
                        owner != pthread_self()))
        return;

    char piece[sizeof recorder.file->header.assertion / 4];
    vsnprintf(piece, sizeof piece, format, arguments);
    char *line = recorder.file->header.assertion;
    snprintf(line + reader.length, sizeof recorder.file->header.assertion - reader.length, "%s",
             piece);
    reader.length = strlen(line);
    if (!strchr(piece, '\n'))
        return;
    reader.done = strstr(line, LAYOUT_ASSERTION_MARK) != NULL;
    if (!reader.done) {
        *line = '\0';
        reader.length = 0;
        reader.thread = 0;
    }
}

bool assertion_failed(void) {
    return reader.failed;
}

static _Atomic CUcontext *flush_of(const struct layout_context *context) {
    return &flushing[(context->number - 1) % LAYOUT_CAPACITY(contexts)];
}

static void *flush(void *slot) {
    _Atomic CUcontext *context = slot;
    self.inside = true;
    if (DRIVER(cuCtxSetCurrent, *context) == CUDA_SUCCESS)
        DRIVER(cuCtxSynchronize);
    *context = NULL;
    return NULL;
}

void assertion_start_flush(void) {
    struct layout_context context;
    for (uint32_t i = 0; !reader.failed && stream_next_context(&i, &context);) {
        if (!stream_is_busy(&context))
            continue;
        *flush_of(&context) = (CUcontext)context.handle;
        if (!process_start_thread(flush, flush_of(&context)))
            *flush_of(&context) = NULL;
    }
}

void assertion_await_flush(const struct layout_context *context) {
    while ((uintptr_t)*flush_of(context) == context->handle)
        usleep(POLL_US);
}
