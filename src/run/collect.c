#include "run/collect.h"

#include <string.h>
#include <sys/wait.h>

#include "base/input.h"
#include "diagnose/calls/calls.h"
#include "diagnose/job/job.h"
#include "diagnose/job/process.h"
#include "doctor/doctor.h"
#include "print/terminal.h"
#include "run/folder.h"
#include "run/keep.h"

void collector_start(struct collector *self) {
    self->findings = report_new();
    self->put_off = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void collector_clear(struct collector *self) {
    report_free(self->findings);
    g_hash_table_unref(self->put_off);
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

static void conclude(struct collector *self, process_evidence *evidence, int pid) {
    const record *facts = evidence->record;
    /* Somebody else asked the driver for this one. */
    if (evidence->dump && !dump_has_fault(evidence->dump) && facts && !facts->process.stuck &&
        !record_has_fault(facts))
        process_drop_dump(evidence);

    g_autoptr(report) findings = report_new();
    bool matters = evidence_may_matter(evidence);
    if (matters)
        process_resolve(evidence);
    diagnose_evidence(findings, evidence);
    examine_machine(self, evidence, findings);
    if (!matters && findings->findings.count > 0)
        process_resolve(evidence); /* its record is kept after all */
    for (unsigned i = 0; i < self->report_folders->len; i++) {
        g_autoptr(GError) error = NULL;
        if (!keep_process(self->report_folders->pdata[i], evidence, pid, findings, &error))
            terminal_complain("cannot keep the report: %s", error->message);
    }
    self->has_processes = true;
    self->has_command |= pid == self->child->pid;
    self->has_unwatched_fault |= !facts && evidence->dump && dump_has_fault(evidence->dump);
    if (findings->findings.count > 0)
        report_take(self->findings, g_steal_pointer(&findings));
}

static void conclude_recorded(struct collector *self, process_evidence *evidence,
                              const char *path) {
    record *facts = evidence->record;
    guard_count(&self->guard, facts);
    facts->process.stuck = hang_watch_forget(self->hangs, path);
    evidence->failed =
        self->child->ended && self->child->status != 0 && !record_has_succeeded(facts);
    g_autofree char *users_dump =
        evidence->dump_path || facts->dump.armed || !(self->dumps->users || facts->dump.began)
            ? NULL
            : dumps_find(self->dumps, facts->process.host, facts->process.pid, facts->dump.began);
    if (users_dump)
        process_read_dump(evidence, users_dump);
    conclude(self, evidence, facts->process.pid);
    folder_forget_process(path);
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
    g_autoptr(GPtrArray) paths = input_list(self->folder, RECORD_SUFFIX, NULL);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_auto(process_evidence) evidence = {0};
        /* Another machine's locks may not show here. */
        if (g_hash_table_contains(self->put_off, path) || !folder_process_has_ended(path) ||
            !process_read(&evidence, path, NULL) || !evidence.record ||
            strcmp(evidence.record->process.host, g_get_host_name()) != 0)
            continue;
        if (must_wait_for_command(self, evidence.record))
            g_hash_table_add(self->put_off, g_strdup(path));
        else
            conclude_recorded(self, &evidence, path);
    }
}

/* A command without a record may still have a dump, or a reason for not getting as far as CUDA. */
static void conclude_command(struct collector *self) {
    g_auto(process_evidence) evidence = {.failed = self->child->status != 0};
    bool dumped = !self->has_processes && was_aborted(self->child);
    g_autofree char *path = dumps_find(self->dumps, g_get_host_name(), self->child->pid, dumped);
    if (path)
        process_read_dump(&evidence, path);
    if (path || !self->has_processes)
        conclude(self, &evidence, self->child->pid);
}

void collector_finish(struct collector *self) {
    g_autoptr(GPtrArray) paths = input_list(self->folder, RECORD_SUFFIX, NULL);
    for (unsigned i = 0; paths && i < paths->len && !child_interrupted(); i++) {
        /* One that cannot be read is of a process that died before it had done anything. */
        g_auto(process_evidence) evidence = {0};
        if (process_read(&evidence, paths->pdata[i], NULL) && evidence.record)
            conclude_recorded(self, &evidence, paths->pdata[i]);
    }
    if (!self->has_command && !child_interrupted())
        conclude_command(self);
    diagnose_job(self->findings);
}
