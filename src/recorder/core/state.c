#include "recorder/core/state.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

PER_PROCESS struct recorder recorder; /* glibc's unlocked mutex is all zero */
_Thread_local struct thread self;

/* The linker defines these for any section, and would export them. */
__asm__(".hidden __start_cure_per_process, __stop_cure_per_process");
extern char __start_cure_per_process[], __stop_cure_per_process[];

void recorder_reset(void) {
    memset(__start_cure_per_process, 0,
           (uintptr_t)__stop_cure_per_process - (uintptr_t)__start_cure_per_process);
    self = (struct thread){0};
}

void recorder_say(const char *format, ...) {
    char line[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "cure: %s\n", line);
}
