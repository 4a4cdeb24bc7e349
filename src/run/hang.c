#include "run/hang.h"

#include <signal.h>
#include <string.h>

#include "base/input.h"
#include "run/dumps.h"
#include "run/folder.h"

/* A dump of a busy GPU takes seconds. */
enum { DUMP_POLL_US = 20 * 1000, LONGEST_DUMP_US = 60 * G_USEC_PER_SEC };

/* On demand, a process is watched this long to see whether it polls, or moves. */
enum { GLANCE_US = 500 * 1000 };

struct watched_process {
    char *record_path;
    struct record_progress progress;
    int64_t still_us; /* for how long it has been seen to run with work that does not move */
    bool waiting;     /* blocked in the driver, or polling it */
    bool stuck, dumping;
};

struct hang_watch {
    const char *folder;
    GHashTable *processes; /* by the path of their record */
    int64_t last_poll;
};

hang_watch *hang_watch_new(const char *folder) {
    hang_watch *self = g_new(hang_watch, 1);
    *self = (hang_watch){folder, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return self;
}

void hang_watch_free(hang_watch *self) {
    g_hash_table_unref(self->processes);
    g_free(self);
}

static char *read_proc(int pid, const char *name) {
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

/* By a signal or a debugger. Its recorder then tells of no progress either. */
static bool is_stopped(int pid) {
    g_autofree char *status = read_proc(pid, "status");
    return status &&
           g_regex_match_simple("^State:\\s*[Tt]", status, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

/* In another namespace, a process knows itself by a number that is somebody else's here. */
static bool has_its_pid(const struct watched_process *process) {
    g_autofree char *maps = read_proc(process->progress.pid, "maps");
    return maps && strstr(maps, strrchr(process->record_path, '/'));
}

static void follow(struct watched_process *process, const struct record_progress *now,
                   int64_t elapsed_us) {
    const struct record_progress *last = &process->progress;
    bool still = last->outstanding && now->outstanding && now->completions == last->completions &&
                 !is_stopped(now->pid);
    process->still_us = still ? process->still_us + elapsed_us : 0;
    process->waiting = now->blocked_since != 0 || now->not_ready != last->not_ready;
    process->progress = *now;
}

/* Returns the processes that have work on a sound GPU, and have not been ended. */
static GPtrArray *poll_all(hang_watch *self) {
    /* After a longer gap we were stopped or frozen ourselves, most likely along with them. */
    int64_t now = g_get_monotonic_time();
    int64_t elapsed_us = MIN(now - self->last_poll, GLANCE_US);
    self->last_poll = now;

    GPtrArray *busy = g_ptr_array_new();
    g_autoptr(GPtrArray) paths = input_list(self->folder, RECORD_SUFFIX, NULL);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        struct record_progress progress;
        if (folder_process_has_ended(path) || !record_read_progress(path, &progress, NULL))
            continue;
        struct watched_process *process = g_hash_table_lookup(self->processes, path);
        if (!process) {
            process = g_new0(struct watched_process, 1);
            process->record_path = g_strdup(path);
            g_hash_table_insert(self->processes, process->record_path, process);
        }
        follow(process, &progress, elapsed_us);
        if (progress.outstanding && !progress.faulted && !process->stuck)
            g_ptr_array_add(busy, process);
    }
    return busy;
}

/* A dump reads as truncated until its last byte is written. */
static bool is_dumping(const struct watched_process *process) {
    struct record_progress now;
    if (!process->dumping || folder_process_has_ended(process->record_path) ||
        !record_read_progress(process->record_path, &now, NULL) ||
        now.dumps_ended != process->progress.dumps_ended)
        return false;
    g_autofree char *path = process_file_name(process->record_path, DUMP_SUFFIX);
    g_autoptr(dump) whole = dump_open(path, NULL);
    return !whole;
}

/* Without the recorder's marks, a long queue of healthy kernels looks as still as a stuck one. Only
 * a user who says that something hangs makes that evidence enough. */
static bool is_stuck(const struct watched_process *process, int64_t limit_us, bool on_demand) {
    return process->still_us > 0 && process->still_us >= limit_us &&
           (process->progress.exact || (on_demand && process->waiting)) && has_its_pid(process);
}

/* Ends those that have been still that long. None dies before all have dumped, since a launcher
 * ends all its ranks when one of them dies. */
static bool end_the_stuck(hang_watch *self, int64_t limit_us, bool on_demand) {
    g_autoptr(GPtrArray) busy = poll_all(self);
    g_autoptr(GPtrArray) stuck = g_ptr_array_new();
    for (unsigned i = 0; i < busy->len; i++) {
        struct watched_process *process = busy->pdata[i];
        process->stuck = is_stuck(process, limit_us, on_demand);
        process->dumping = process->stuck && dumps_request(process->record_path);
        if (process->stuck)
            g_ptr_array_add(stuck, process);
    }
    for (unsigned i = 0; i < stuck->len; i++)
        while (is_dumping(stuck->pdata[i]) &&
               g_get_monotonic_time() - self->last_poll < LONGEST_DUMP_US)
            g_usleep(DUMP_POLL_US);
    for (unsigned i = 0; i < stuck->len; i++) {
        const struct watched_process *process = stuck->pdata[i];
        if (has_its_pid(process))
            kill(process->progress.pid, SIGKILL);
    }
    return stuck->len > 0;
}

void hang_watch_poll(hang_watch *self, double seconds) {
    end_the_stuck(self, (int64_t)(seconds * G_USEC_PER_SEC), false);
}

bool hang_watch_force(hang_watch *self) {
    g_ptr_array_unref(poll_all(self));
    g_usleep(GLANCE_US);
    return end_the_stuck(self, GLANCE_US, true);
}

bool hang_watch_forget(hang_watch *self, const char *record_path) {
    const struct watched_process *process = g_hash_table_lookup(self->processes, record_path);
    bool stuck = process && process->stuck;
    g_hash_table_remove(self->processes, record_path);
    return stuck;
}
