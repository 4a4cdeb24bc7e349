#include "recorder/intervene/arm.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "recorder/core/text.h"
#include "recorder/intervene/fault.h"
#include "recorder/track/stream.h"

/* CUcoredumpSettings and CUCoredumpGenerationFlags */
enum { ENABLE_ON_EXCEPTION = 1, ENABLE_USER_TRIGGER = 4, DUMP_FILE, PIPE, FLAGS };
enum { SKIP_IMAGES_AND_MEMORY = 0xf, SKIP_ABORT = 0x10, SKIP_CONSTANTS = 0x20 };
enum { FIRST_TO_SKIP_CONSTANTS = 12060 };

#define FLAGS_VARIABLE "CUDA_COREDUMP_GENERATION_FLAGS"

static struct arming {
    pthread_mutex_t lock;
    bool wanted; /* and not yet done */
    bool users;  /* the program's own environment arms dumps */
    bool aborts, has_pipe;
    char folder[PATH_MAX], dump[PATH_MAX], pipe[PATH_MAX];
    char *users_flags;    /* their entry of the environment, or NULL */
    char our_flags[1024]; /* what the driver is to read in its place */
} arming;

static _Atomic bool has_tool;

/* What the environment says overrides cuCoredumpSetAttributeGlobal(), and setenv() is not safe
 * among threads. Changing one pointer is. */
static void swap_entry(const char *old, char *replacement) {
    for (char **entry = environ; old && entry && *entry; entry++)
        if (*entry == old)
            *entry = replacement;
}

/* Leaves out the flags that would make the dump unreadable, or keep it from being written. */
static void override_flags(char *given) {
    struct text *flags = &TEXT_IN(arming.our_flags);
    const char *comma = arming.aborts ? "" : ",";
    text_add(flags, FLAGS_VARIABLE "=%s", arming.aborts ? "" : "skip_abort");
    char copy[sizeof arming.our_flags], *rest = copy;
    snprintf(copy, sizeof copy, "%s", given);
    for (const char *flag; (flag = strsep(&rest, ", "));) {
        if (*flag && strcmp(flag, "gzip_compress") != 0 && strcmp(flag, "log_only") != 0 &&
            strcmp(flag, "skip_abort") != 0) {
            text_add(flags, "%s%s", comma, flag);
            comma = ",";
        }
    }
    arming.users_flags = given - strlen(FLAGS_VARIABLE "=");
    swap_entry(arming.users_flags, arming.our_flags);
}

static void name_beside_record(char path[PATH_MAX], const char *suffix) {
    snprintf(path, PATH_MAX, "%.*s%s", (int)(strlen(recorder.path) - strlen(LAYOUT_SUFFIX)),
             recorder.path, suffix);
}

void arm_start(const char *folder) {
    arming.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    arm_restore_environment(); /* of a parent that forked before cuInit() */
    const char *mode = getenv(WATCH_DUMPS);
    arming.users = getenv("CUDA_ENABLE_COREDUMP_ON_EXCEPTION") || getenv("CUDA_COREDUMP_FILE");
    arming.wanted = mode && !arming.users && *recorder.path;
    arming.users_flags = NULL;
    arming.has_pipe = false;
    *arming.folder = '\0';
    if (!arming.wanted)
        return;

    snprintf(arming.folder, sizeof arming.folder, "%s", folder);
    name_beside_record(arming.dump, LAYOUT_DUMP_SUFFIX);
    name_beside_record(arming.pipe, LAYOUT_PIPE_SUFFIX);
    arming.aborts = strcmp(mode, WATCH_DUMPS_ABORT) == 0;
    char *given = getenv(FLAGS_VARIABLE);
    if (given)
        override_flags(given);
}

void arm_restore_environment(void) {
    pthread_mutex_lock(&arming.lock);
    swap_entry(arming.our_flags, arming.users_flags);
    pthread_mutex_unlock(&arming.lock);
}

static bool set(int attribute, void *value, size_t size) {
    return DRIVER(cuCoredumpSetAttributeGlobal, attribute, value, &size) == CUDA_SUCCESS;
}

static bool turn(int attribute, bool on) {
    return set(attribute, &on, sizeof on);
}

static bool can_use_folder(void) {
    return faccessat(AT_FDCWD, arming.folder, W_OK | X_OK, AT_EACCESS) == 0;
}

/* Returns what stands in the way of a dump now, if anything, and notes it for the report. */
static enum layout_obstacle find_obstacle(void) {
    enum layout_obstacle found = has_tool            ? OBSTACLE_TOOL
                                 : !can_use_folder() ? OBSTACLE_FOLDER
                                                     : OBSTACLE_NONE;
    recorder.file->header.dump.obstacle = found;
    return found;
}

static void arm(void) {
    if (find_obstacle() != OBSTACLE_NONE)
        return;
    unsigned flags =
        SKIP_IMAGES_AND_MEMORY | (arming.aborts ? 0 : SKIP_ABORT) |
        (recorder.file->header.driver_version < FIRST_TO_SKIP_CONSTANTS ? 0 : SKIP_CONSTANTS);
    if (!set(DUMP_FILE, arming.dump, strlen(arming.dump) + 1) ||
        !(arming.users_flags || set(FLAGS, &flags, sizeof flags)) ||
        !turn(ENABLE_ON_EXCEPTION, true)) {
        recorder.file->header.dump.obstacle = OBSTACLE_DRIVER;
        return;
    }
    recorder.file->header.dump.armed = true;
    fault_armed(arming.dump);
    arming.has_pipe = !getenv("CUDA_ENABLE_USER_TRIGGERED_COREDUMP") &&
                      set(PIPE, arming.pipe, strlen(arming.pipe) + 1) &&
                      turn(ENABLE_USER_TRIGGER, true);
}

void arm_before_context(struct call *call) {
    if (!*arming.folder)
        return;
    /* The driver creates its pipe in this call, so cure must not remove the folder meanwhile. */
    int folder = open(arming.folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0)
        flock(folder, LOCK_SH);
    call->number = folder + 1;

    pthread_mutex_lock(&arming.lock);
    if (arming.wanted)
        arm();
    arming.wanted = false;
    if (arming.has_pipe && !can_use_folder())
        arming.has_pipe = !turn(ENABLE_USER_TRIGGER, false);
    /* The program has reset the device after a fault. The debugger would not tell of a second. */
    if (fault_state == FAULT_KNOWN &&
        !stream_next_context(&(uint32_t){0}, &(struct layout_context){0}) &&
        turn(ENABLE_ON_EXCEPTION, false))
        fault_disarmed();
    pthread_mutex_unlock(&arming.lock);
}

void arm_after_context(struct call *call) {
    if (call->number == 0)
        return;
    flock((int)call->number - 1, LOCK_UN); /* a child that was forked meanwhile shares the lock */
    close((int)call->number - 1);
}

void arm_notice_tool(void) {
    has_tool = true;
}

bool arm_allow_debugger(void) {
    if (!recorder.file)
        return true;
    bool ours = fault_state != FAULT_UNARMED;
    if (ours || (arming.users && !getenv("CUDA_ENABLE_USER_TRIGGERED_COREDUMP")))
        recorder.file->header.dump.began = recorder_time(CLOCK_REALTIME);
    return !ours || (fault_dump_starts() && find_obstacle() == OBSTACLE_NONE);
}
