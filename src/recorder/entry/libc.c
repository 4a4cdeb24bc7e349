/* The functions of libc through which the recorder learns of what no call of the driver tells: that
 * the driver has finished a dump, that it prints an assertion, that a test begins, and that the
 * process ends. Each goes on to do just what libc's does. */
#undef _FORTIFY_SOURCE /* which would define some of them inline */

#include "recorder/entry/libc.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "recorder/entry/hook.h"
#include "recorder/intervene/assertion.h"
#include "recorder/intervene/fault.h"
#include "recorder/intervene/guard/guard.h"
#include "recorder/stack/module.h"
#include "recorder/track/test.h"

#define FUNCTIONS(X) X(poll) X(vfprintf) X(setenv) X(unsetenv) X(exit) X(_exit)

static struct hooked_library libc = {"libc.so.6"};

#define X(name) static struct symbol symbol_of_##name = {&libc, #name};
FUNCTIONS(X)
#undef X

/* Another library's constructor may call one before ours has run. */
#define NEXT(name) ((__typeof__(&name))symbol_next(&symbol_of_##name))

static struct loaded_module driver;
static pthread_key_t dumping_key;
static _Atomic pthread_t dumping_thread; /* or 0 */

static bool is_in_driver(void *address) {
    return module_holds(&driver, (uintptr_t)address);
}

static void notice_thread_end(__attribute__((unused)) void *unused) {
    dumping_thread = 0;
    fault_driver_sleeps();
}

void libc_follow_dumping_thread(void) {
    dumping_thread = pthread_self();
    pthread_setspecific(dumping_key, &dumping_key); /* after a dump that fails, the thread ends */
}

/* The thread deals with what else is pending first, and is idle once it is ready to sleep. */
EXPORTED int poll(struct pollfd *fds, nfds_t nfds, int timeout) {
    if (dumping_thread != pthread_self() || timeout == 0 ||
        !is_in_driver(__builtin_return_address(0)))
        return NEXT(poll)(fds, nfds, timeout);
    fault_driver_sleeps();
    int ready = NEXT(poll)(fds, nfds, timeout);
    fault_driver_wakes();
    return ready;
}

EXPORTED int vfprintf(FILE *s, const char *format, va_list arg) {
    if (s == stderr && is_in_driver(__builtin_return_address(0)) && recorder.file) {
        va_list copy;
        va_copy(copy, arg);
        assertion_read(format, copy);
        va_end(copy);
    }
    return NEXT(vfprintf)(s, format, arg);
}

EXPORTED int setenv(const char *name, const char *value, int replace) {
    int result = NEXT(setenv)(name, value, replace);
    if (result == 0 && recorder.file && strcmp(name, TEST_VARIABLE) == 0)
        test_note(value);
    return result;
}

EXPORTED int unsetenv(const char *name) {
    int result = NEXT(unsetenv)(name);
    if (result == 0 && recorder.file && strcmp(name, TEST_VARIABLE) == 0)
        test_note(NULL);
    return result;
}

/* The child of vfork() has its parent's record. */
static bool has_own_record(void) {
    return recorder.file && recorder.file->header.pid == getpid();
}

static void note_exit(int status, __attribute__((unused)) void *unused) {
    if (!has_own_record())
        return;
    recorder.file->header.exit_status = status & 0xff;
    recorder.file->header.exited = recorder_time(CLOCK_REALTIME);
}

/* Must run before any handler of atexit(), since the debugger's crash a dump that is under way. */
static void prepare_exit(__attribute__((unused)) void *unused) {
    if (self.inside || dumping_thread == pthread_self() || !has_own_record())
        return;
    self.inside = true;
    guard_check_everything();
    fault_settle_for_exit();
    self.inside = false;
}

EXPORTED void exit(int status) {
    prepare_exit(NULL);
    NEXT(exit)(status);
    __builtin_unreachable();
}

EXPORTED void _exit(int status) {
    note_exit(status, NULL);
    NEXT(_exit)(status);
    __builtin_unreachable();
}

/* A return from main() calls libc's own exit(), which first runs the thread's destructors. */
extern int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *library);
extern void *__dso_handle;

__attribute__((constructor)) static void load(void) {
#define X(name) (void)NEXT(name);
    FUNCTIONS(X)
#undef X
    if (getenv(WATCH_FOLDER))
        __cxa_thread_atexit_impl(prepare_exit, NULL, &__dso_handle);
}

void libc_install(void) {
    pthread_key_create(&dumping_key, notice_thread_end);
    on_exit(note_exit, NULL);
}

void libc_find_driver(void) {
    void *function = DRIVER_ADDRESS(cuInit);
    recorder_lock();
    if (!driver.end)
        driver = module_at((uintptr_t)function);
    recorder_unlock();
}
