#include "run/live.h"

#include "diagnose/job/collectives.h"
#include "diagnose/job/job.h"

/* Most programs die of a fault at once, and their report then comes after their own last words. So
 * one that lives on is diagnosed only after the first time, and reported after the second. */
enum { DIAGNOSE_AFTER_US = 700 * 1000, PRINT_AFTER_US = 1400 * 1000 };

/* A rank's state is saved once it has been quiet this long, and again after twice as long. */
enum { QUIET_US = 2500 * 1000, LONGEST_SAVING_GAP_US = 60 * G_USEC_PER_SEC };

static void print_by(struct live_reports *self, int64_t time) {
    self->due = self->due ? MIN(self->due, time) : time;
}

static void diagnose_error(struct live_reports *self, struct watched_process *process) {
    report *findings = collector_diagnose_running(self->collector, process, false);
    if (process->is_notebook) {
        teller_print_in_notebook(self->teller, findings, process->progress.pid);
        if (process->progress.faulted)
            record_answer(process->record_path);
    }
    self->waiting = self->waiting ? self->waiting : report_new();
    report_take(self->waiting, findings);
    print_by(self, process->erred_at + PRINT_AFTER_US);
    process->erred_at = 0;
}

/* Returns whether there was one. */
static bool diagnose_first_error(struct live_reports *self, int64_t now) {
    const GPtrArray *all = self->collector->processes->all;
    struct watched_process *first = NULL;
    for (guint i = 0; i < all->len; i++) {
        struct watched_process *process = all->pdata[i];
        if (process->runs && process->erred_at &&
            (process->is_notebook || now - process->erred_at >= DIAGNOSE_AFTER_US) &&
            (!first || process->progress.error_time < first->progress.error_time))
            first = process;
    }
    if (first)
        diagnose_error(self, first);
    return first != NULL;
}

static void print_faults(struct live_reports *self) {
    const report *ended = self->collector->findings;
    g_autoptr(report) all = self->waiting ? g_steal_pointer(&self->waiting) : report_new();
    size_t running = all->findings.count;
    for (size_t i = 0; i < ended->findings.count; i++) {
        const struct finding *finding = report_finding(ended, i);
        bool is_known = false;
        for (size_t j = 0; j < running && finding->process; j++) {
            const struct process *other = report_finding(all, j)->process;
            is_known |= other && other->pid.value == finding->process->pid.value;
        }
        if (!is_known && finding->kind == FINDING_FAULT && !teller_has_told(self->teller, finding))
            report_append(all, &all->findings,
                          arena_adopt(all->memory, g_memdup2(finding, sizeof *finding)));
    }
    diagnose_job(all);
    teller_print(self->teller, all, true, stderr);
    self->due = 0;
}

static void notice_concluded(struct live_reports *self) {
    const report *ended = self->collector->findings;
    for (; self->concluded < ended->findings.count; self->concluded++) {
        const struct finding *finding = report_finding(ended, self->concluded);
        if (finding->kind != FINDING_FAULT || !finding->process)
            continue;
        int64_t age = g_get_real_time() - finding->process->failed_at.value;
        print_by(self, g_get_monotonic_time() + PRINT_AFTER_US - CLAMP(age, 0, DIAGNOSE_AFTER_US));
    }
}

/* Python acts on Ctrl-C only when the call that it waits in returns, which may be never. */
static void answer_interruption(struct live_reports *self) {
    const GPtrArray *all = self->collector->processes->all;
    g_autoptr(report) findings = report_new();
    g_autoptr(job_ranks) ranks = job_ranks_new(findings);
    self->interruption = self->collector->child->interrupted_at;
    bool any_is_stuck = false;
    for (guint i = 0; i < all->len; i++) {
        struct watched_process *process = all->pdata[i];
        int64_t since = process->progress.awaits_work_since;
        if (!process->runs || !since || since > self->interruption || process->progress.faulted ||
            !process->progress.outstanding || g_get_real_time() - since < 2 * RECORD_BLOCKED_US)
            continue;
        any_is_stuck = true;
        report_take(findings, collector_diagnose_running(self->collector, process, true));
    }
    if (!any_is_stuck)
        return;
    collector_add_ranks(self->collector, ranks);
    diagnose_job(findings);
    diagnose_collectives(ranks);
    teller_print(self->teller, findings, false, stderr);
}

/* So that other machines can see whom their ranks wait for, even if cure is killed. */
static void save_states(struct live_reports *self, int64_t now) {
    const GPtrArray *all = self->collector->processes->all;
    for (guint i = 0; i < all->len; i++) {
        struct watched_process *process = all->pdata[i];
        int64_t quiet_us = now - process->quiet_since;
        if (process->runs && quiet_us < QUIET_US && process->has_saved_state)
            collector_withdraw_state(process);
        if (!process->runs || quiet_us < QUIET_US || now < process->next_saving)
            continue;
        collector_save_state(self->collector, process);
        process->next_saving = now + MIN(quiet_us, LONGEST_SAVING_GAP_US);
    }
}

void live_attend(struct live_reports *self) {
    int64_t now = g_get_monotonic_time(), interruption = self->collector->child->interrupted_at;
    notice_concluded(self);
    if (self->due && now >= self->due)
        print_faults(self);
    else if (diagnose_first_error(self, now))
        return;
    int64_t since = g_get_real_time() - interruption;
    if (interruption != self->interruption && since >= 2 * RECORD_BLOCKED_US)
        answer_interruption(self);
    save_states(self, now);
}

void live_clear(struct live_reports *self) {
    g_clear_pointer(&self->waiting, report_free);
}
