/* These variables choose among the things that the driver does:
 *
 * STAND_IN_NO_DUMP     the dump fails, and the driver's thread ends
 * STAND_IN_SHORT_DUMP  the dump is cut short
 * STAND_IN_HIDES       no error follows the dump
 * STAND_IN_ERROR_FIRST the error comes at once, and the driver's thread tries to dump all the same
 * STAND_IN_SLOW_END    the driver's thread stays in its debugger for seconds after the error
 * STAND_IN_LATE        the dump starts seconds late, as it does behind another process's */
#include "stand_in_fault.h"

#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "format/dump.h"
#include "stand_in.h"

enum {
    ASSERTION = 12,
    STEP_US = 30 * 1000,
    LATE_US = 2500 * 1000,
    POLL_MS = 5,
    QUEUE_LENGTH = 1024
};
enum {
    ENABLE_ON_EXCEPTION = 1,
    TRIGGER_HOST,
    LIGHTWEIGHT,
    ENABLE_USER_TRIGGER,
    DUMP_FILE,
    PIPE,
    FLAGS
};
enum { SKIP_GLOBAL_MEMORY = 0x2, SKIP_ABORT = 0x10 };

static struct {
    bool enabled, has_trigger, is_whole;
    char flags[1024], file[PATH_MAX], pipe[PATH_MAX];
} settings;

static _Atomic bool armed, attaching, working, suspended, asked;
static _Atomic unsigned raised;
static _Atomic int sticky;
static int requests = -1;

static int version(void) {
    return (int)strtol(getenv("STAND_IN_VERSION") ?: "13000", NULL, 10);
}

static void skip_abort(bool skips) {
    snprintf(settings.flags, sizeof settings.flags, "%s", skips ? "skip_abort" : "");
}

void fault_configure(void) {
    settings.enabled = strcmp(getenv("CUDA_ENABLE_COREDUMP_ON_EXCEPTION") ?: "0", "1") == 0 ||
                       getenv("CUDA_COREDUMP_FILE");
    snprintf(settings.flags, sizeof settings.flags, "%s",
             getenv("CUDA_COREDUMP_GENERATION_FLAGS") ?: "");
    snprintf(settings.file, sizeof settings.file, "%s", getenv("CUDA_COREDUMP_FILE") ?: "core");
    if (version() >= 12050)
        return;
    settings.is_whole = strcmp(getenv("CUDA_ENABLE_LIGHTWEIGHT_COREDUMP") ?: "0", "1") != 0;
    skip_abort(strcmp(getenv("CUDA_ENABLE_CPU_COREDUMP_ON_EXCEPTION") ?: "1", "0") == 0);
}

CUresult cuCoredumpSetAttributeGlobal(int attribute, void *value, size_t *size) {
    if (version() < (attribute == FLAGS ? 12050 : 12010))
        return CUDA_ERROR_INVALID_VALUE;
    if (attribute == FLAGS && getenv("STAND_IN_SHOWS_FLAGS"))
        printf("%#x\n", *(unsigned *)value);
    if (attribute == LIGHTWEIGHT)
        settings.is_whole = !*(bool *)value;
    else if (attribute == TRIGGER_HOST)
        skip_abort(!*(bool *)value);
    else if (attribute == PIPE)
        snprintf(settings.pipe, sizeof settings.pipe, "%.*s", (int)*size, (char *)value);
    else if (attribute == DUMP_FILE)
        snprintf(settings.file, sizeof settings.file, "%.*s", (int)*size, (char *)value);
    else if (attribute == FLAGS && !(*(unsigned *)value & SKIP_GLOBAL_MEMORY))
        abort(); /* cure must never ask for a whole dump */
    else if (attribute == FLAGS)
        skip_abort(*(unsigned *)value & SKIP_ABORT);
    else
        *(attribute == ENABLE_USER_TRIGGER ? &settings.has_trigger : &settings.enabled) =
            *(bool *)value;
    return CUDA_SUCCESS;
}

static void write_dump(unsigned exception) {
    struct image {
        Elf64_Ehdr header;
        struct sm_row sm;
        Elf64_Shdr sections[2];
    } image = {{.e_ident = ELFMAG, .e_shoff = offsetof(struct image, sections), .e_shnum = 2},
               {.exception = exception},
               {[1] = {.sh_type = SHT_LOUSER + TABLE_SMS,
                       .sh_offset = offsetof(struct image, sm),
                       .sh_size = sizeof image.sm,
                       .sh_entsize = sizeof image.sm}}};
    bool compresses = strstr(settings.flags, "gzip_compress");
    char path[PATH_MAX + 8];
    snprintf(path, sizeof path, "%s%s", settings.file, compresses ? ".gz" : "");
    FILE *file = strstr(settings.flags, "log_only") ? NULL : fopen(path, "w");
    if (!file)
        return;
    fputs(compresses ? "\x1f\x8b" : "", file);
    fwrite(&image, getenv("STAND_IN_SHORT_DUMP") ? sizeof image.header : sizeof image, 1, file);
    fclose(file);
}

__attribute__((format(printf, 1, 2))) static void print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int (*volatile by_its_name)(FILE *, const char *, va_list) = vfprintf;
    by_its_name(stderr, format, arguments);
    va_end(arguments);
}

static void fail(CUresult status_of_assertion) {
    if (raised == ASSERTION) {
        print("%s:%d: ", "/src/check.cu", 7);
        print("%s: ", "void assert(int *) [with T = float]");
        print("block: [%d,%d,%d], thread: [%d,%d,%d", 3, 1, 0, 5, 0, 0);
        print("] Assertion `%s", "label < classes");
        print("` failed.\n");
    }
    sticky = raised == ASSERTION ? status_of_assertion : CUDA_ERROR_ILLEGAL_ADDRESS;
}

/* Returns whether it could. It is done only once. */
static bool load_debugger(void) {
    static bool loaded;
    Dl_info self;
    if (loaded || !dladdr(&settings, &self))
        return loaded;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s/libcudadebugger.so",
             (int)(strrchr(self.dli_fname, '/') - self.dli_fname), self.dli_fname);
    void *debugger = dlopen(path, RTLD_NOW);
    return loaded = debugger && dlsym(debugger, "InitializeInjection");
}

/* Returns whether the thread lives on. */
static bool dump(unsigned exception) {
    usleep(getenv("STAND_IN_LATE") ? LATE_US : STEP_US);
    bool has_debugger = load_debugger();
    bool works = has_debugger && !getenv("STAND_IN_NO_DUMP");
    working = attaching = has_debugger;
    usleep(STEP_US);
    attaching = false;
    if (works)
        write_dump(exception);
    if (works && !strstr(settings.flags, "skip_abort"))
        abort();
    suspended = false;
    usleep(STEP_US);
    if (exception && !getenv("STAND_IN_HIDES"))
        fail(CUDA_ERROR_LAUNCH_FAILED);
    usleep(getenv("STAND_IN_SLOW_END") ? LATE_US : STEP_US);
    working = asked = false;
    return works || !has_debugger;
}

static void *handle_events(void *unused) {
    for (bool lives = true; lives;) {
        struct pollfd pipe = {requests, POLLIN};
        poll(&pipe, 1, POLL_MS);
        for (char bytes[1 << 16]; read(requests, bytes, sizeof bytes) > 0;)
            asked = true;
        if (suspended || asked)
            lives = dump(raised);
    }
    return unused;
}

CUresult fault_create_context(void) {
    if (!settings.enabled || armed)
        return CUDA_SUCCESS;
    if (settings.is_whole)
        abort();
    if (settings.has_trigger && mkfifo(settings.pipe, 0600) != 0)
        return CUDA_ERROR_DEVICE_UNAVAILABLE;
    requests = settings.has_trigger ? open(settings.pipe, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
    pthread_t thread;
    armed = pthread_create(&thread, NULL, handle_events, NULL) == 0 && pthread_detach(thread) == 0;
    return CUDA_SUCCESS;
}

void fault_raise(unsigned exception) {
    raised = exception;
    if (armed && !getenv("STAND_IN_ERROR_FIRST")) {
        suspended = true;
        return;
    }
    fail(CUDA_ERROR_ASSERT);
    asked = armed;
}

CUresult fault_status(void) {
    return (CUresult)sticky;
}

bool fault_suspends_context(void) {
    return suspended;
}

void fault_meet_launch(void) {
    static _Atomic int queued;
    if (attaching)
        abort();
    if (suspended && ++queued > QUEUE_LENGTH)
        while (suspended)
            usleep(STEP_US);
}

__attribute__((destructor)) static void crash_under_the_debugger(void) {
    if (working || (asked && sticky))
        abort();
}

void stand_in_dump(void) {
    for (asked = true; asked;)
        usleep(STEP_US);
}
