/* Processes and threads, as they come and go. */
#include "watch.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "arm.h"
#include "assertion.h"
#include "failure.h"
#include "fault.h"
#include "fence.h"
#include "inject.h"
#include "libc.h"
#include "process.h"
#include "stack.h"
#include "store.h"

struct watch watch;
_Thread_local struct thread self;

static pthread_once_t started = PTHREAD_ONCE_INIT;
static pthread_key_t thread_key;

void watch_say(const char *format, ...) {
    char line[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "cure: %s\n", line);
}

/* A child must not write to its parent's record, and the lock may have been held by a thread that
 * it lacks. It gets a record of its own if it calls the driver. */
static void forget_parent(void) {
    store_close();
    fault_start();
    watch = (struct watch){.lock = PTHREAD_MUTEX_INITIALIZER};
    self = (struct thread){0};
    started = (pthread_once_t)PTHREAD_ONCE_INIT;
    pthread_setspecific(thread_key, NULL);
}

static void leave_thread(void *slot) {
    watch_lock();
    *(struct layout_thread *)slot = (struct layout_thread){0};
    watch_unlock();
    self.slot = &self.spare; /* other destructors may yet call the driver */
}

/* Does what a child inherits. */
static void install(void) {
    pthread_key_create(&thread_key, leave_thread);
    pthread_atfork(NULL, NULL, forget_parent);
    failure_listen();
    libc_install();
}

static void start(void) {
    static pthread_once_t installed = PTHREAD_ONCE_INIT;
    const char *folder = getenv(WATCH_FOLDER);
    if (!folder)
        return;
    pthread_once(&installed, install);
    if (!store_open(folder))
        return;
    watch.tracing = getenv(WATCH_TRACE) != NULL;
    watch.file->header.exact = watch.wants_progress = getenv(WATCH_PROGRESS) != NULL;
    watch.epoch = 1;
    process_describe(&watch.file->header);
    inject_start(getenv(WATCH_FAIL));
    fault_start();
    fence_start();
    assertion_start();
    arm_start(folder);
    stack_start();
    process_note_mappings();
    atomic_thread_fence(memory_order_release);
    memcpy(watch.file->header.magic, LAYOUT_MAGIC, sizeof LAYOUT_MAGIC);
}

static struct layout_thread *take_slot(void) {
    for (uint32_t i = 0; i < layout_used(&watch.file->header.threads); i++)
        if (watch.file->threads[i].id == 0)
            return &watch.file->threads[i];
    struct layout_thread *slot = STORE_NEXT_UNLESS_FULL(threads);
    if (slot)
        STORE_COMMIT(threads);
    else
        watch_omit(OMITTED_THREADS);
    return slot;
}

void watch_enter(void) {
    pthread_once(&started, start);
    self.slot = &self.spare;
    if (!watch.file)
        return;

    char name[16] = "";
    prctl(PR_GET_NAME, name);
    self.runs_backward = strncmp(name, "pt_autograd_", strlen("pt_autograd_")) == 0;
    self.spare.id = (int32_t)syscall(SYS_gettid);

    watch_lock();
    struct layout_thread *slot = take_slot();
    if (slot) {
        slot->id = self.spare.id;
        self.slot = slot;
    }
    watch_unlock();
    pthread_setspecific(thread_key, slot);
}
