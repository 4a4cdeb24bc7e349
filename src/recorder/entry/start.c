#include "recorder/entry/start.h"

#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "recorder/core/process.h"
#include "recorder/core/store.h"
#include "recorder/entry/libc.h"
#include "recorder/intervene/arm.h"
#include "recorder/intervene/guard/guard.h"
#include "recorder/intervene/inject.h"
#include "recorder/intervene/notebook.h"
#include "recorder/intervene/progress.h"
#include "recorder/stack/stack.h"
#include "recorder/track/failure.h"
#include "recorder/track/source.h"
#include "recorder/track/test.h"
#include "recorder/track/trace.h"

PER_PROCESS static pthread_once_t started;
static pthread_key_t thread_key;

/* A child must not write to its parent's record, and the lock may have been held by a thread that
 * it lacks. It gets a record of its own if it calls the driver. */
static void forget_parent(void) {
    store_close();
    recorder_reset();
    pthread_setspecific(thread_key, NULL);
}

static void leave_thread(void *slot) {
    recorder_lock();
    *(struct layout_thread *)slot = (struct layout_thread){0};
    recorder_unlock();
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
    trace_enabled = getenv(WATCH_TRACE) != NULL;
    recorder.file->header.exact = progress_enabled = getenv(WATCH_PROGRESS) != NULL;
    process_describe(&recorder.file->header);
    inject_start(getenv(WATCH_FAIL));
    guard_start(getenv(WATCH_GUARD));
    arm_start(folder);
    stack_start();
    source_start();
    test_note(getenv(TEST_VARIABLE));
    recorder.file->header.awaits_report = notebook_is_kernel();
    process_note_mappings();
    atomic_thread_fence(memory_order_release);
    memcpy(recorder.file->header.magic, LAYOUT_MAGIC, sizeof LAYOUT_MAGIC);
}

static struct layout_thread *take_slot(void) {
    for (uint32_t i = 0; i < layout_used(&recorder.file->header.threads); i++)
        if (recorder.file->threads[i].id == 0)
            return &recorder.file->threads[i];
    struct layout_thread *slot = STORE_NEXT_UNLESS_FULL(threads);
    if (slot)
        STORE_COMMIT(threads);
    else
        recorder_omit(OMITTED_THREADS);
    return slot;
}

void start_thread(void) {
    pthread_once(&started, start);
    self.slot = &self.spare;
    if (!recorder.file)
        return;

    stack_start_thread();
    self.spare.id = (int32_t)syscall(SYS_gettid);

    recorder_lock();
    struct layout_thread *slot = take_slot();
    if (slot) {
        slot->id = self.spare.id;
        self.slot = slot;
    }
    recorder_unlock();
    pthread_setspecific(thread_key, slot);
}

bool start_is_main_thread(void) {
    return self.spare.id == recorder.file->header.pid;
}
