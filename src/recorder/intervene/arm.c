#include "recorder/intervene/arm.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "recorder/core/text.h"
#include "recorder/intervene/environment.h"
#include "recorder/intervene/fault.h"
#include "recorder/track/stream.h"

/* CUcoredumpSettings and CUCoredumpGenerationFlags */
enum {
    ENABLE_ON_EXCEPTION = 1,
    TRIGGER_HOST,
    LIGHTWEIGHT,
    ENABLE_USER_TRIGGER,
    DUMP_FILE,
    PIPE,
    FLAGS
};
enum {
    SKIP_IMAGES_AND_MEMORY = 0xf,
    SKIP_ABORT = 1 << 4,
    SKIP_CONSTANTS = 1 << 5,
    FAULTED_CONTEXTS_ONLY = 1 << 7,
    SKIP_TENSOR_MEMORY = 1 << 8,
    NO_ERRBAR_AT_EXIT = 1 << 30, /* or every kernel pays for keeping its faulted warps */
};

/* The releases of CUDA whose drivers first had each. */
enum {
    SINCE_ATTRIBUTES = 12010,
    SINCE_FLAGS = 12050,
    SINCE_SKIP_CONSTANTS = 12060,
    SINCE_FAULTED_CONTEXTS = 13030, /* and NO_ERRBAR_AT_EXIT */
    SINCE_TENSOR_MEMORY = 13050,
};

#define FLAGS_VARIABLE "CUDA_COREDUMP_GENERATION_FLAGS"

static struct arming {
    pthread_mutex_t lock;
    bool wanted; /* and not yet done */
    bool users;  /* the program's own environment arms dumps */
    bool aborts, has_pipe;
    bool users_flags;  /* the environment says what a dump holds */
    bool by_variables; /* the driver has armed itself, as it started */
    char folder[PATH_MAX], dump[PATH_MAX], pipe[PATH_MAX];
} arming;

static _Atomic bool has_tool;

static bool driver_has(int release) {
    return recorder.file->header.driver_version >= release;
}

static bool can_use_folder(void) {
    return faccessat(AT_FDCWD, arming.folder, W_OK | X_OK, AT_EACCESS) == 0;
}

/* What the environment says overrides cuCoredumpSetAttributeGlobal(). So this leaves out the flags
 * that would make the dump unreadable, or keep it from being written. */
static bool override_flags(const char *given) {
    char ours[1024], copy[sizeof ours], *rest = copy;
    struct text *flags = &TEXT_IN(ours);
    const char *comma = arming.aborts ? "" : ",";
    text_add(flags, "%s", arming.aborts ? "" : "skip_abort");
    snprintf(copy, sizeof copy, "%s", given);
    for (const char *flag; (flag = strsep(&rest, ", "));) {
        if (*flag && strcmp(flag, "gzip_compress") != 0 && strcmp(flag, "log_only") != 0 &&
            strcmp(flag, "skip_abort") != 0) {
            text_add(flags, "%s%s", comma, flag);
            comma = ",";
        }
    }
    return environment_set(FLAGS_VARIABLE, ours);
}

/* Driver 525 has only these. Its pipe cannot be withdrawn, so it gets one only under --hang. */
static bool set_variables(void) {
    bool set =
        can_use_folder() && environment_set("CUDA_ENABLE_LIGHTWEIGHT_COREDUMP", "1") &&
        environment_set("CUDA_ENABLE_CPU_COREDUMP_ON_EXCEPTION", arming.aborts ? "1" : "0") &&
        environment_set("CUDA_COREDUMP_FILE", arming.dump) &&
        environment_set("CUDA_ENABLE_COREDUMP_ON_EXCEPTION", "1");
    if (!set)
        environment_restore();
    else if (recorder.file->header.exact && environment_set("CUDA_COREDUMP_PIPE", arming.pipe))
        environment_set("CUDA_ENABLE_USER_TRIGGERED_COREDUMP", "1");
    return set;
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
    arming.users_flags = arming.by_variables = arming.has_pipe = false;
    *arming.folder = '\0';
    if (!arming.wanted)
        return;

    snprintf(arming.folder, sizeof arming.folder, "%s", folder);
    name_beside_record(arming.dump, LAYOUT_DUMP_SUFFIX);
    name_beside_record(arming.pipe, LAYOUT_PIPE_SUFFIX);
    arming.aborts = strcmp(mode, WATCH_DUMPS_ABORT) == 0;
    const char *given = getenv(FLAGS_VARIABLE);
    arming.users_flags = given && driver_has(SINCE_FLAGS) && override_flags(given);
    arming.by_variables = !driver_has(SINCE_ATTRIBUTES) && set_variables();
}

void arm_restore_environment(void) {
    pthread_mutex_lock(&arming.lock);
    environment_restore();
    pthread_mutex_unlock(&arming.lock);
}

static bool set(int attribute, void *value, size_t size) {
    return DRIVER(cuCoredumpSetAttributeGlobal, attribute, value, &size) == CUDA_SUCCESS;
}

static bool turn(int attribute, bool on) {
    return set(attribute, &on, sizeof on);
}

/* Returns what stands in the way of a dump now, if anything, and notes it for the report. */
static enum layout_obstacle find_obstacle(void) {
    enum layout_obstacle found = has_tool            ? OBSTACLE_TOOL
                                 : !can_use_folder() ? OBSTACLE_FOLDER
                                                     : OBSTACLE_NONE;
    recorder.file->header.dump.obstacle = found;
    return found;
}

static unsigned choose_flags(void) {
    unsigned flags = SKIP_IMAGES_AND_MEMORY | (arming.aborts ? 0 : SKIP_ABORT);
    if (driver_has(SINCE_SKIP_CONSTANTS))
        flags |= SKIP_CONSTANTS;
    /* The dump that --hang asks for is of a context that has not faulted. */
    if (driver_has(SINCE_FAULTED_CONTEXTS))
        flags |= NO_ERRBAR_AT_EXIT | (recorder.file->header.exact ? 0 : FAULTED_CONTEXTS_ONLY);
    if (driver_has(SINCE_TENSOR_MEMORY))
        flags |= SKIP_TENSOR_MEMORY;
    return flags;
}

static bool make_dumps_small(void) {
    if (!driver_has(SINCE_FLAGS))
        return turn(LIGHTWEIGHT, true) && turn(TRIGGER_HOST, arming.aborts);
    unsigned flags = choose_flags();
    return arming.users_flags || set(FLAGS, &flags, sizeof flags);
}

static bool set_attributes(void) {
    return set(DUMP_FILE, arming.dump, strlen(arming.dump) + 1) && make_dumps_small() &&
           turn(ENABLE_ON_EXCEPTION, true);
}

static void arm(void) {
    if (find_obstacle() != OBSTACLE_NONE && !arming.by_variables)
        return;
    if (!arming.by_variables && !set_attributes()) {
        recorder.file->header.dump.obstacle = OBSTACLE_DRIVER;
        return;
    }
    recorder.file->header.dump.armed = true;
    fault_armed(arming.dump);
    arming.has_pipe = !arming.by_variables && !getenv("CUDA_ENABLE_USER_TRIGGERED_COREDUMP") &&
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
