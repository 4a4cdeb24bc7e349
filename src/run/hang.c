#include "run/hang.h"

#include <signal.h>
#include <string.h>

#include "read/process/running.h"
#include "run/dumps.h"

/* A dump of a busy GPU takes seconds. */
enum { DUMP_POLL_US = 20 * 1000, LONGEST_DUMP_US = 60 * G_USEC_PER_SEC };

/* On demand, a process is watched this long to see whether it polls, or moves. */
enum { GLANCE_US = 500 * 1000 };

/* In another namespace, a process knows itself by a number that is somebody else's here. */
static bool has_its_pid(const struct watched_process *process) {
    g_autofree char *maps = running_read(process->progress.pid, "maps");
    return maps && strstr(maps, strrchr(process->record_path, '/'));
}

/* A dump reads as truncated until its last byte is written. */
static bool is_dumping(const struct watched_process *process) {
    struct record_progress now;
    if (!process->dumping || running_has_ended(process->record_path) ||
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
    return process->runs && !process->progress.faulted && !process->stuck &&
           process->still_us > 0 && process->still_us >= limit_us &&
           (process->progress.exact || (on_demand && process->waiting)) && has_its_pid(process);
}

/* Ends those that have been still that long. None dies before all have dumped, since a launcher
 * ends all its ranks when one of them dies. */
static bool end_the_stuck(const process_table *self, int64_t limit_us, bool on_demand) {
    g_autoptr(GPtrArray) stuck = g_ptr_array_new();
    for (unsigned i = 0; i < self->all->len; i++) {
        struct watched_process *process = self->all->pdata[i];
        if (!is_stuck(process, limit_us, on_demand))
            continue;
        process->stuck = true;
        /* A dump of NCCL's kernel is large, and does not say whom it waits for. */
        process->dumping = !process->progress.in_collective && dumps_request(process->record_path);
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

void hang_end_overdue(process_table *processes, double seconds) {
    end_the_stuck(processes, (int64_t)(seconds * G_USEC_PER_SEC), false);
}

bool hang_end_waiting(process_table *processes) {
    processes_poll(processes);
    g_usleep(GLANCE_US);
    processes_poll(processes);
    return end_the_stuck(processes, GLANCE_US, true);
}
