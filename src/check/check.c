/* What happens once a check has failed. It allocates nothing, since memory may be what ran out. */
#include <cure/check.h>

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check/reason.h"

/* What the caller supplies is cut at these lengths, so that the advice always fits after it. */
enum { MOST_FILE = 1024, MOST_EXPRESSION = 400, MOST_REASON = 4096 };

struct message_buffer {
    char bytes[8192];
    size_t length;
};

struct handler {
    cure_check_handler *function;
    void *context;
};

__attribute__((format(printf, 2, 3))) static void add(struct message_buffer *text,
                                                      const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text->bytes + text->length, sizeof text->bytes - text->length, format, arguments);
    va_end(arguments);
    text->length += strlen(text->bytes + text->length);
}

static void add_headline(struct message_buffer *text, const cure_failure *failure) {
    add(text, "%.*s:%d: error: %.*s%s failed with ", MOST_FILE, failure->file, failure->line,
        MOST_EXPRESSION, failure->expression,
        strlen(failure->expression) > MOST_EXPRESSION ? "..." : "");
    const char *library = cure_library_title(failure->library);
    if (failure->status)
        add(text, "%s (%d)\n", failure->status->name, failure->value);
    else
        add(text, "%s status %d, which cure %s does not know\n", library ? library : "an unknown",
            failure->value, cure_version());
}

static void add_advice(struct message_buffer *text, const cure_failure *failure) {
    const cure_status *status = failure->status;
    if (status)
        add(text, "   = %s\n", status->meaning);
    if (failure->reason)
        add(text, "   = %.*s\n", MOST_REASON, failure->reason);
    if (!status)
        return;

    const char *fix = status->fixes[0];
    if (status->sticky)
        add(text, "   = an earlier kernel is the likely cause, not this line\n");
    if (fix)
        add(text, "help: %s\n", fix);
    if (status->sticky && !(fix && strstr(fix, "cure run")))
        add(text, "help: `cure run -- COMMAND` finds that kernel and its line\n");
}

static const char *find_reason(int source, int value) {
    if (source == CURE__DEVICE_SOURCE)
        return *cure_device_reason() ? cure_device_reason() : NULL;
    return source == CURE_RUNTIME ? cure__check_runtime_reason(value) : NULL;
}

void cure_check_describe(int source, int value, const char *expression, const char *file, int line,
                         cure_check_handler *handler, void *context) {
    struct message_buffer text = {"", 0};
    const cure_failure failure = {
        .library = CURE__LIBRARY(source),
        .value = value,
        .status = cure_status_find(CURE__LIBRARY(source), value),
        .expression = expression,
        .file = file,
        .line = line,
        .reason = find_reason(source, value),
        .text = text.bytes,
    };
    if (expression)
        add_headline(&text, &failure);
    add_advice(&text, &failure);
    handler(&failure, context);
}

/* One write, so that the reports of several threads do not interleave. */
static void print(const cure_failure *failure, void *context) {
    (void)context;
    fputs(failure->text, stderr);
}

/* Keeps the function and its context together. It is held for two words' copy, so it spins. */
static atomic_flag installed_lock = ATOMIC_FLAG_INIT;
static struct handler installed = {print, NULL};

static void lock(void) {
    while (atomic_flag_test_and_set(&installed_lock))
        continue;
}

void cure_check_set_handler(cure_check_handler *handler, void *context) {
    lock();
    installed = (struct handler){handler ? handler : print, context};
    atomic_flag_clear(&installed_lock);
}

void cure_check_report(int source, int value, const char *expression, const char *file, int line) {
    lock();
    const struct handler handler = installed;
    atomic_flag_clear(&installed_lock);
    cure_check_describe(source, value, expression, file, line, handler.function, handler.context);
}

void cure_check_exit(int source, int value, const char *expression, const char *file, int line) {
    cure_check_report(source, value, expression, file, line);
    exit(1);
}
