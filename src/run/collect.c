#include "run/collect.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "diagnose/calls/calls.h"
#include "diagnose/job/collectives.h"
#include "diagnose/job/job.h"
#include "diagnose/job/process.h"
#include "doctor/doctor.h"
#include "print/terminal.h"
#include "run/keep.h"

void collector_start(struct collector *self, const char *folder) {
    self->processes = processes_new(folder);
    self->findings = report_new();
    self->ranks = g_ptr_array_new_with_free_func((GDestroyNotify)record_free);
}

void collector_clear(struct collector *self) {
    processes_free(self->processes);
    report_free(self->findings);
    g_ptr_array_unref(self->ranks);
}

/* Returns the status of the last call that a failed process met an error in, or NULL. */
static const cure_status *last_failed_call(const report *findings) {
    for (size_t i = findings->findings.count; i-- > 0;) {
        const struct finding *finding = report_finding(findings, i);
        if (finding->kind == FINDING_CALL && finding->severity == SEVERITY_ERROR &&
            g_strcmp0(finding->library, cure_library_name(CURE_DRIVER)) == 0)
            return cure_status_find(CURE_DRIVER, (int)finding->value.value);
    }
    return NULL;
}

/* Returns a new array of the libraries that the process had mapped, which ends with NULL. */
static GPtrArray *libraries_of(const record *facts) {
    GPtrArray *paths = g_ptr_array_new();
    for (unsigned i = 0; facts && i < facts->mappings->len; i++) {
        const char *name = g_array_index(facts->mappings, struct record_mapping, i).name;
        if (strstr(name, ".so") &&
            !g_ptr_array_find_with_equal_func(paths, name, g_str_equal, NULL))
            g_ptr_array_add(paths, (void *)name);
    }
    g_ptr_array_add(paths, NULL);
    return paths;
}

static bool was_aborted(const struct child *child) {
    return WIFSIGNALED(child->status) ? WTERMSIG(child->status) == SIGABRT
                                      : WEXITSTATUS(child->status) == 128 + SIGABRT;
}

/* The processes share a machine, so one examination of it serves them all. */
static void examine_machine(struct collector *self, const process_evidence *evidence,
                            report *findings) {
    const cure_status *status = last_failed_call(findings);
    const record *facts = evidence->record;
    bool never_began = !evidence->dump_path && (!facts || facts->process.launches == 0);
    bool was_killed = WIFSIGNALED(self->child->status) && !was_aborted(self->child);
    if (!evidence->failed || was_killed || self->has_examined_machine || !self->program ||
        !(status || never_began))
        return;
    g_autoptr(GPtrArray) libraries = libraries_of(facts);
    doctor_explain_failure(findings, self->program, (const char *const *)libraries->pdata, status);
    self->has_examined_machine = true;
}

static void complain_unless(bool kept, GError **error) {
    if (!kept)
        terminal_complain("cannot keep the report: %s", (*error)->message);
    g_clear_error(error);
}

/* A process is saved under the same names each time. */
static void choose_paths(const struct collector *self, GPtrArray *paths, const record *facts,
                         int pid) {
    while (paths->len < self->report_folders->len)
        g_ptr_array_add(paths,
                        keep_choose_path(self->report_folders->pdata[paths->len], facts, pid));
}

/* Returns a new report, which is also saved. */
static report *diagnose(struct collector *self, process_evidence *evidence, GPtrArray *paths,
                        int pid) {
    const record *facts = evidence->record;
    /* Somebody else asked the driver for this one. */
    if (evidence->dump && !dump_has_fault(evidence->dump) && facts && !facts->process.stuck &&
        !record_has_fault(facts))
        process_drop_dump(evidence);

    report *findings = report_new();
    bool matters = evidence_may_matter(evidence);
    if (matters)
        process_resolve(evidence);
    diagnose_evidence(findings, evidence);
    examine_machine(self, evidence, findings);
    if (!matters && findings->findings.count > 0)
        process_resolve(evidence); /* its record is kept after all */
    choose_paths(self, paths, facts, pid);
    GError *error = NULL;
    for (unsigned i = 0; i < paths->len; i++)
        complain_unless(keep_process(paths->pdata[i], evidence, findings, &error), &error);
    return findings;
}

static void conclude(struct collector *self, process_evidence *evidence, GPtrArray *paths,
                     int pid) {
    g_autoptr(report) findings = diagnose(self, evidence, paths, pid);
    self->has_processes = true;
    self->has_command |= pid == self->child->pid;
    self->has_unwatched_fault |=
        !evidence->record && evidence->dump && dump_has_fault(evidence->dump);
    if (findings->findings.count > 0)
        report_take(self->findings, g_steal_pointer(&findings));
}

/* Adds what cure has seen of a process to what its recorder has. */
static void complete(const struct collector *self, const struct watched_process *process,
                     record *facts) {
    struct record_process *its = &facts->process;
    int64_t interruption = self->child->interrupted_at;
    its->running = !process->ended_at && !its->exited;
    its->observed = process->ended_at ? process->ended_at : its->observed;
    its->interrupted = interruption && (!its->exited || its->exited > interruption) &&
                       its->observed >= interruption;
    bool was_ended_waiting = !its->running && !record_has_succeeded(facts) &&
                             record_is_blocked(facts) && process->progress.outstanding;
    its->stuck = process->stuck || (was_ended_waiting && !process->progress.faulted);
}

static bool read_process(const struct collector *self, const struct watched_process *process,
                         process_evidence *evidence) {
    if (!process_read(evidence, process->record_path, NULL) || !evidence->record)
        return false;
    record *facts = evidence->record;
    complete(self, process, facts);
    evidence->failed =
        self->child->ended && self->child->status != 0 && !record_has_succeeded(facts);
    g_autofree char *users_dump =
        evidence->dump_path || facts->dump.armed || !(self->dumps->users || facts->dump.began)
            ? NULL
            : dumps_find(self->dumps, facts->process.host, facts->process.pid, facts->dump.began);
    if (users_dump)
        process_read_dump(evidence, users_dump);
    return true;
}

report *collector_diagnose_running(struct collector *self, struct watched_process *process,
                                   bool is_stuck) {
    g_auto(process_evidence) evidence = {0};
    if (!read_process(self, process, &evidence))
        return report_new();
    evidence.record->process.stuck |= is_stuck;
    return diagnose(self, &evidence, process->report_paths, evidence.record->process.pid);
}

/* Returns a new brief record, or NULL if the process is no rank of a job. */
static record *read_rank(const struct collector *self, const struct watched_process *process) {
    struct record_progress progress;
    if (!record_read_progress(process->record_path, &progress, NULL) || !progress.is_rank)
        return NULL;
    record *brief = record_open_brief(process->record_path, NULL);
    if (brief)
        complete(self, process, brief);
    return brief;
}

static void save_state(struct collector *self, struct watched_process *process,
                       const record *brief) {
    choose_paths(self, process->report_paths, brief, brief->process.pid);
    GError *error = NULL;
    for (unsigned i = 0; i < process->report_paths->len; i++)
        complain_unless(keep_state(process->report_paths->pdata[i], brief, &error), &error);
    process->has_saved_state = true;
}

void collector_save_state(struct collector *self, struct watched_process *process) {
    g_autoptr(record) brief = self->report_folders->len > 0 ? read_rank(self, process) : NULL;
    if (brief)
        save_state(self, process, brief);
}

void collector_withdraw_state(struct watched_process *process) {
    for (unsigned i = 0; i < process->report_paths->len; i++) {
        g_autofree char *path = process_file_name(process->report_paths->pdata[i], STATE_SUFFIX);
        unlink(path);
    }
    process->has_saved_state = false;
}

/* Many short processes may inherit a rank's number, and must not add up. */
static void conclude_rank(struct collector *self, struct watched_process *process) {
    g_autoptr(record) brief = read_rank(self, process);
    bool is_idle = brief && brief->communicators->len == 0 && record_has_succeeded(brief);
    if (brief && !is_idle) {
        save_state(self, process, brief);
        g_ptr_array_add(self->ranks, g_steal_pointer(&brief));
    } else if (process->has_saved_state) {
        collector_withdraw_state(process);
    }
}

void collector_add_ranks(struct collector *self, job_ranks *ranks) {
    for (unsigned i = 0; i < self->ranks->len; i++)
        job_ranks_add(ranks, self->ranks->pdata[i]);
    for (unsigned i = 0; i < self->processes->all->len; i++) {
        g_autoptr(record) brief = read_rank(self, self->processes->all->pdata[i]);
        if (brief)
            job_ranks_add(ranks, brief);
    }
}

static void conclude_recorded(struct collector *self, struct watched_process *process,
                              process_evidence *evidence) {
    guard_count(&self->guard, evidence->record);
    conclude(self, evidence, process->report_paths, evidence->record->process.pid);
    conclude_rank(self, process);
    processes_forget(self->processes, process);
}

/* Whether a process's failure matters, and is worth a look at the machine, depends on whether the
 * command then fails too. */
static bool must_wait_for_command(struct collector *self, const record *facts) {
    if (record_has_succeeded(facts) || record_has_fault(facts) || facts->damages->len > 0)
        return false;
    bool first_idle = facts->process.launches == 0 && !self->has_idle;
    self->has_idle |= first_idle;
    return first_idle || calls_may_matter(facts);
}

void collector_sweep(struct collector *self) {
    g_autoptr(GPtrArray) all = g_ptr_array_copy(self->processes->all, NULL, NULL);
    for (unsigned i = 0; i < all->len; i++) {
        struct watched_process *process = all->pdata[i];
        g_auto(process_evidence) evidence = {0};
        /* Another machine's locks may not show here. */
        if (process->is_put_off || !process->ended_at || !read_process(self, process, &evidence) ||
            strcmp(evidence.record->process.host, g_get_host_name()) != 0)
            continue;
        process->is_put_off = must_wait_for_command(self, evidence.record);
        if (!process->is_put_off)
            conclude_recorded(self, process, &evidence);
    }
}

/* A command without a record may still have a dump, or a reason for not getting as far as CUDA. */
static void conclude_command(struct collector *self) {
    g_auto(process_evidence) evidence = {.failed = self->child->status != 0};
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    bool dumped = !self->has_processes && was_aborted(self->child);
    g_autofree char *path = dumps_find(self->dumps, g_get_host_name(), self->child->pid, dumped);
    if (path)
        process_read_dump(&evidence, path);
    if (path || !self->has_processes)
        conclude(self, &evidence, paths, self->child->pid);
}

void collector_finish(struct collector *self) {
    processes_poll(self->processes);
    g_autoptr(GPtrArray) all = g_ptr_array_copy(self->processes->all, NULL, NULL);
    for (unsigned i = 0; i < all->len && !child_interrupted(); i++) {
        /* One that cannot be read is of a process that died before it had done anything. */
        g_auto(process_evidence) evidence = {0};
        if (read_process(self, all->pdata[i], &evidence))
            conclude_recorded(self, all->pdata[i], &evidence);
    }
    if (!self->has_command && !child_interrupted())
        conclude_command(self);
    diagnose_job(self->findings);

    g_autoptr(job_ranks) ranks = job_ranks_new(self->findings);
    collector_add_ranks(self, ranks);
    diagnose_collectives(ranks);
}
