#include "run/processes.h"

#include "base/input.h"
#include "read/process/running.h"
#include "run/folder.h"

/* After a longer gap we were stopped or frozen ourselves, most likely along with the processes. */
enum { LONGEST_GAP_US = 500 * 1000 };

static void free_process(void *data) {
    struct watched_process *process = data;
    g_ptr_array_unref(process->report_paths);
    g_free(process->record_path);
    g_free(process);
}

process_table *processes_new(const char *folder) {
    process_table *self = g_new(process_table, 1);
    *self =
        (process_table){folder, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_process),
                        g_ptr_array_new()};
    return self;
}

void processes_free(process_table *self) {
    g_ptr_array_unref(self->all);
    g_hash_table_unref(self->by_path);
    g_free(self);
}

static struct watched_process *find_or_add(process_table *self, const char *path) {
    struct watched_process *process = g_hash_table_lookup(self->by_path, path);
    if (process)
        return process;
    process = g_new(struct watched_process, 1);
    *process = (struct watched_process){g_strdup(path),
                                        .report_paths = g_ptr_array_new_with_free_func(g_free)};
    g_hash_table_insert(self->by_path, process->record_path, process);
    return process;
}

/* By a signal or a debugger. Its recorder then tells of no progress either. */
static bool is_stopped(int pid) {
    g_autofree char *status = running_read(pid, "status");
    return status &&
           g_regex_match_simple("^State:\\s*[Tt]", status, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static void follow(struct watched_process *process, const struct record_progress *now, int64_t time,
                   int64_t elapsed_us) {
    const struct record_progress *last = &process->progress;
    bool still = last->outstanding && now->outstanding && now->completions == last->completions &&
                 !is_stopped(now->pid);
    process->still_us = still ? process->still_us + elapsed_us : 0;
    process->waiting = now->blocked_since != 0 || now->not_ready != last->not_ready;
    process->is_notebook |= now->awaits_report;
    if (now->errors != last->errors && !process->erred_at)
        process->erred_at = time;
    if (now->launches != last->launches || now->collectives != last->collectives ||
        !process->quiet_since) {
        process->quiet_since = time;
        process->next_saving = 0;
    }
    process->progress = *now;
}

void processes_poll(process_table *self) {
    int64_t now = g_get_monotonic_time();
    int64_t elapsed_us = MIN(now - self->last_poll, LONGEST_GAP_US);
    self->last_poll = now;

    g_ptr_array_set_size(self->all, 0);
    g_autoptr(GPtrArray) paths = input_list(self->folder, RECORD_SUFFIX, NULL);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        struct watched_process *process = find_or_add(self, paths->pdata[i]);
        g_ptr_array_add(self->all, process);
        if (!process->ended_at && running_has_ended(process->record_path))
            process->ended_at = g_get_real_time();
        struct record_progress progress;
        process->runs =
            !process->ended_at && record_read_progress(process->record_path, &progress, NULL);
        if (process->runs)
            follow(process, &progress, now, elapsed_us);
    }
}

void processes_forget(process_table *self, struct watched_process *process) {
    folder_forget_process(process->record_path);
    g_ptr_array_remove(self->all, process);
    g_hash_table_remove(self->by_path, process->record_path);
}
