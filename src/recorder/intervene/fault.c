#include "recorder/intervene/fault.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "recorder/core/map.h"
#include "recorder/core/process.h"
#include "recorder/intervene/assertion.h"
#include "recorder/intervene/dump.h"
#include "recorder/intervene/fence.h"
#include "recorder/track/stream.h"

enum event { ARM, DEBUGGER_STARTS, DRIVER_IDLE, NEW_DUMP, NO_DUMP, FAULT, NO_FAULT, DISARM };

/* clang-format off */
static const struct transition {
    enum fault_state from;
    enum event event;
    enum fault_state to;
} transitions[] = {
    {FAULT_UNARMED,    ARM,             FAULT_ARMED},
    {FAULT_ARMED,      DEBUGGER_STARTS, FAULT_DUMPING},
    {FAULT_ARMED,      NEW_DUMP,        FAULT_DUMPING},    /* the debugger is loaded only once */
    {FAULT_ARMED,      FAULT,           FAULT_EARLY},
    {FAULT_EARLY,      DEBUGGER_STARTS, FAULT_DUMPING},
    {FAULT_EARLY,      DRIVER_IDLE,     FAULT_KNOWN},
    {FAULT_EARLY,      NO_DUMP,         FAULT_KNOWN},      /* and none may start from now on */
    {FAULT_DUMPING,    DRIVER_IDLE,     FAULT_DUMP_ENDED},
    {FAULT_DUMP_ENDED, NO_FAULT,        FAULT_ARMED},      /* somebody asked for the dump */
    {FAULT_DUMP_ENDED, FAULT,           FAULT_KNOWN},
    {FAULT_KNOWN,      DISARM,          FAULT_UNARMED},
};
/* clang-format on */

enum {
    POLL_US = 500,
    LONGEST_CALL_US = 200 * 1000, /* a launch that takes longer waits for the GPU */
    ERROR_POLL_US = 1000 * 1000,
    LONGEST_EXIT_US = 10 * 1000 * 1000,
    LATEST_DUMP_US = 1000 * 1000, /* after an error, of which some kinds are never dumped */
};

PER_PROCESS _Atomic enum fault_state fault_state;

PER_PROCESS static struct {
    pthread_mutex_t lock;
    const char *dump_path;
    _Atomic uint64_t last_dump; /* the one that has been judged */
    _Atomic int status;         /* that a dump stands for, or 0 */
    _Atomic bool hidden;        /* the driver has set no error for it */
    _Atomic bool driver_works;  /* the thread that has started a debugger is awake */
    _Atomic bool exiting;
} evidence;

static void fire(enum event event) {
    for (size_t i = 0; i < sizeof transitions / sizeof *transitions; i++) {
        enum fault_state from = transitions[i].from;
        if (transitions[i].event == event &&
            atomic_compare_exchange_strong(&fault_state, &from, transitions[i].to))
            return;
    }
}

/* Returns what tells this dump from any other, or 0 if there is none. */
static uint64_t identify_dump(void) {
    struct stat file;
    /* glibc has had a function named stat() only since 2.33. */
    if (syscall(SYS_newfstatat, AT_FDCWD, evidence.dump_path, &file, 0) != 0)
        return 0;
    return hash_bytes(hash_word(file.st_ino, file.st_size), &file.st_mtim, sizeof file.st_mtim);
}

void fault_armed(const char *path) {
    evidence.dump_path = path;
    evidence.last_dump = identify_dump();
    fire(ARM);
}

void fault_disarmed(void) {
    fire(DISARM);
}

static bool some_call_can_return(void) {
    for (uint32_t i = 0; i < layout_used(&recorder.file->header.threads); i++)
        if (recorder.file->threads[i].leaves_soon)
            return true;
    return false;
}

bool fault_dump_starts(void) {
    fault_driver_wakes();
    if ((fault_state == FAULT_ARMED || fault_state == FAULT_EARLY) && !evidence.exiting)
        assertion_start_flush(); /* before calls are held, since it asks which are in the driver */
    fire(DEBUGGER_STARTS);
    if (fault_state != FAULT_DUMPING || evidence.exiting)
        return false;
    /* Calls that are already inside the driver must be out before the debugger is in. */
    int waited = 0;
    do
        usleep(POLL_US);
    while (some_call_can_return() && (waited += POLL_US) < LONGEST_CALL_US);
    return true;
}

void fault_driver_sleeps(void) {
    evidence.driver_works = false;
    if (fault_state == FAULT_DUMPING)
        recorder.file->header.dump.ended++;
    fire(DRIVER_IDLE);
}

void fault_driver_wakes(void) {
    evidence.driver_works = true;
}

/* Returns the sticky status of any context, and stores that context, or returns success. */
static CUresult find_error(struct layout_context *context) {
    for (uint32_t i = 0; stream_next_context(&i, context);) {
        CUresult status = fence_query(context);
        if (call_status_is_sticky(status))
            return status;
    }
    return CUDA_SUCCESS;
}

static CUresult true_status(CUresult drivers) {
    return evidence.status      ? (CUresult)evidence.status
           : assertion_failed() ? CUDA_ERROR_ASSERT
                                : drivers;
}

static void judge(void) {
    uint64_t dump = identify_dump();
    int dumped = dump != evidence.last_dump ? dump_status(evidence.dump_path) : 0;
    struct layout_context context;
    CUresult error = find_error(&context);
    assertion_end_flush(error == CUDA_SUCCESS ? NULL : (CUcontext)context.handle);

    evidence.last_dump = dump;
    if (dumped)
        evidence.status = dumped;
    evidence.hidden = evidence.status && error == CUDA_SUCCESS;
    CUresult status = evidence.status || error ? true_status(error) : CUDA_SUCCESS;
    recorder.file->header.dump.status = status;
    if (status == CUDA_SUCCESS)
        recorder.file->header.dump.began = 0;
    else
        process_note_mappings();
    fire(status == CUDA_SUCCESS ? NO_FAULT : FAULT);
}

__attribute__((noinline)) void fault_await_dump(void) {
    /* A driver whose thread waits in some other way than poll() would never be seen to be idle. */
    bool failed = false;
    for (int64_t waited = POLL_US; fault_state == FAULT_DUMPING; waited += POLL_US) {
        usleep(POLL_US);
        if (waited % ERROR_POLL_US != 0)
            continue;
        if (failed)
            fire(DRIVER_IDLE);
        failed = find_error(&(struct layout_context){0}) != CUDA_SUCCESS;
    }
    if (fault_state != FAULT_DUMP_ENDED)
        return;
    pthread_mutex_lock(&evidence.lock);
    if (fault_state == FAULT_DUMP_ENDED)
        judge();
    pthread_mutex_unlock(&evidence.lock);
}

/* Takes in all that the driver has done about a fault so far. Tells whether there was anything. */
static bool catch_up(void) {
    if (fault_state == FAULT_ARMED && identify_dump() != evidence.last_dump) {
        fire(NEW_DUMP);
        if (!evidence.driver_works)
            fire(DRIVER_IDLE);
    }
    bool held = fault_holds_calls();
    if (held)
        fault_await_dump();
    return held;
}

/* The error of some faults, such as one in an asynchronous copy, comes just before their dump. */
static void await_late_dump(void) {
    for (int waited = 0; fault_state == FAULT_EARLY; waited += POLL_US) {
        usleep(POLL_US);
        if (waited >= LATEST_DUMP_US)
            fire(NO_DUMP);
    }
    fault_await_dump();
}

__attribute__((noinline)) CUresult fault_correct(CUresult status) {
    if (fault_state == FAULT_UNARMED || !call_status_is_sticky(status))
        return status;
    catch_up();
    fire(FAULT);
    await_late_dump();
    return true_status(status);
}

static bool is_dumping(void) {
    return fault_state == FAULT_DUMPING;
}

__attribute__((noinline)) CUresult fault_confirm(const struct layout_context *context,
                                                 bool is_idle) {
    for (;;) {
        enum fault_state before = fault_state;
        fault_note_call(true);
        CUresult status = fence_pass(context, is_idle, is_dumping);
        fault_note_call(false);
        if (call_status_is_sticky(status))
            return fault_correct(status);
        /* The fence may have passed only because the dump had let the context run on. */
        if (catch_up() || fault_state != before)
            continue;
        if (evidence.hidden)
            return (CUresult)evidence.status;
        return status == CUDA_SUCCESS ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
    }
}

void fault_settle(void) {
    struct layout_context context;
    for (uint32_t i = 0; fault_state == FAULT_ARMED && stream_next_context(&i, &context);) {
        if (!stream_is_busy(&context))
            continue;
        CUresult status = fault_confirm(&context, fence_drain(&context, is_dumping));
        if (call_status_is_sticky(status))
            recorder.file->header.dump.status = status;
    }
    await_late_dump();
}

void fault_settle_for_exit(void) {
    fault_settle();
    evidence.exiting = true;
    fault_await_dump();
    /* The program may have its error while the driver's thread is still in the debugger. */
    for (int waited = 0; evidence.driver_works && waited < LONGEST_EXIT_US; waited += POLL_US)
        usleep(POLL_US);
}
