#include "recorder/intervene/assertion.h"

#include <stdio.h>
#include <string.h>

#include "recorder/core/process.h"
#include "recorder/track/stream.h"

/* A healthy context may run a kernel that never ends. A failed one may have much to print. */
enum { HEALTHY_WAIT_S = 1, FAILED_WAIT_S = 30 };

/* The driver prints a line in a dozen pieces, and two threads may do so at once. */
PER_PROCESS static struct {
    _Atomic pthread_t thread; /* whose line is being read, or 0 */
    size_t length;
    _Atomic bool failed, done;
} reader;

/* One for each slot of the table of contexts. */
PER_PROCESS static struct flush {
    _Atomic CUcontext context; /* NULL unless the thread is to be joined */
    pthread_t thread;
} flushes[LAYOUT_CAPACITY(contexts)];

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

static void *wait_for_context(void *context) {
    self.inside = true;
    if (DRIVER(cuCtxSetCurrent, context) == CUDA_SUCCESS)
        DRIVER(cuCtxSynchronize);
    return NULL;
}

/* Tells whether the program itself waits for its only context. */
static bool program_waits(void) {
    const struct layout *file = recorder.file;
    for (uint32_t i = 0; i < layout_used(&file->header.threads); i++)
        if (file->threads[i].since != 0 && (file->threads[i].function == ID_cuCtxSynchronize ||
                                            file->threads[i].function == ID_cuCtxSynchronize_v2))
            return file->header.contexts.count == 1;
    return false;
}

void assertion_start_flush(void) {
    struct layout_context context;
    if (reader.failed || program_waits())
        return;
    for (uint32_t i = 0; stream_next_context(&i, &context);) {
        struct flush *flush = &flushes[i - 1];
        if (!flush->context && stream_is_busy(&context) &&
            process_start_thread(&flush->thread, wait_for_context, (CUcontext)context.handle))
            flush->context = (CUcontext)context.handle;
    }
}

void assertion_end_flush(CUcontext failed) {
    for (uint32_t i = 0; i < layout_used(&recorder.file->header.contexts); i++) {
        struct flush *flush = &flushes[i];
        struct timespec deadline;
        clock_gettime(CLOCK_REALTIME, &deadline);
        deadline.tv_sec += flush->context == failed ? FAILED_WAIT_S : HEALTHY_WAIT_S;
        if (flush->context && pthread_timedjoin_np(flush->thread, NULL, &deadline) == 0)
            flush->context = NULL;
    }
}
