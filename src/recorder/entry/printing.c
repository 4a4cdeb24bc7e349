/* The functions of libc through which cuBLAS and XLA print why they refuse a request, which they
 * tell nobody else. Each goes on to do just what libc's does. */
#undef _FORTIFY_SOURCE /* which would define them inline */

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "recorder/entry/hook.h"
#include "recorder/entry/start.h"
#include "recorder/stack/stack.h"
#include "recorder/track/refusal.h"

#define COMPLAINT " ** On entry to "
#define XLA_ALLOCATOR "bfc_allocator.cc"

/* XLA's lines name their file within the first bytes, and have said all by the last. */
enum { XLA_PREFIX = 96, XLA_LINE = 256 };

static struct hooked_library libc = {"libc.so.6"};
static struct symbol symbol_of_vfprintf = {&libc, "vfprintf"}, symbol_of_fwrite = {&libc, "fwrite"};

#define NEXT(name) ((__typeof__(&name))symbol_next(&symbol_of_##name))

__attribute__((constructor)) static void load(void) {
    (void)NEXT(vfprintf);
    (void)NEXT(fwrite);
}

__attribute__((cold, noinline, format(printf, 1, 0))) static void
note_complaint(const char *format, va_list arguments) {
    char line[sizeof((struct layout_complaint *)0)->text];
    va_list copy;
    va_copy(copy, arguments);
    vsnprintf(line, sizeof line, format, copy);
    va_end(copy);
    struct registers here = stack_here();
    refusal_note_complaint(line, stack_capture(&here));
}

EXPORTED int fprintf(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (recorder.file && strncmp(format, COMPLAINT, strlen(COMPLAINT)) == 0 && start_watching()) {
        note_complaint(format, arguments);
        stop_watching();
    }
    int length = NEXT(vfprintf)(stream, format, arguments);
    va_end(arguments);
    return length;
}

__attribute__((cold, noinline)) static void note_xla(const char *bytes, size_t size) {
    char line[XLA_LINE];
    snprintf(line, sizeof line, "%.*s", (int)(size < sizeof line ? size : sizeof line), bytes);
    struct registers here = stack_here();
    refusal_read_xla(line, stack_capture(&here));
}

EXPORTED size_t fwrite(const void *ptr, size_t size, size_t n, FILE *s) {
    if (s == stderr && recorder.file && size * n > XLA_PREFIX &&
        memmem(ptr, XLA_PREFIX, XLA_ALLOCATOR, strlen(XLA_ALLOCATOR)) && start_watching()) {
        note_xla(ptr, size * n);
        stop_watching();
    }
    return NEXT(fwrite)(ptr, size, n, s);
}
