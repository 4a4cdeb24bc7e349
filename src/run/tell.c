#include "run/tell.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "print/terminal.h"
#include "print/text.h"

enum { SOON_US = 10 * G_USEC_PER_SEC };

struct teller {
    GHashTable *told;      /* by key_of() */
    GHashTable *summaries; /* of those */
    char *first_cause;
    int64_t first_time;
    bool has_ended;
};

teller *teller_new(void) {
    teller *self = g_new(teller, 1);
    *self = (teller){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return self;
}

void teller_free(teller *self) {
    g_hash_table_unref(self->told);
    g_hash_table_unref(self->summaries);
    g_free(self->first_cause);
    g_free(self);
}

/* The same finding is made again when its process ends, and may then be worded better. */
static char *key_of(const struct finding *finding) {
    const struct process *process = finding->process;
    bool is_damage = !finding->name && finding->access;
    return g_strdup_printf("%d %" PRId64 " %s %s", finding->kind, process ? process->pid.value : 0,
                           process && process->host ? process->host : "",
                           is_damage                        ? finding->access->address
                           : finding->kind == FINDING_FAULT ? ""
                                                            : finding->summary);
}

bool teller_has_told(const teller *self, const struct finding *finding) {
    g_autofree char *key = key_of(finding);
    return g_hash_table_contains(self->told, key);
}

/* Later ranks that say the same get a line each. */
static bool is_repeat(const teller *self, const struct finding *finding) {
    return finding->process && finding->process->rank.known &&
           g_hash_table_contains(self->summaries, finding->summary);
}

static void remember(teller *self, const struct finding *finding) {
    if (self->has_ended)
        return;
    g_hash_table_add(self->told, key_of(finding));
    g_hash_table_add(self->summaries, g_strdup(finding->summary));
    if (self->first_cause)
        return;
    self->first_cause = g_strjoin(", in ", finding->summary, finding->test, NULL);
    self->first_time = g_get_monotonic_time();
}

void teller_print(teller *self, const report *findings, bool only_faults, FILE *stream) {
    g_autoptr(report) fresh = report_new();
    for (size_t i = 0; i < findings->findings.count; i++) {
        const struct finding *finding = report_finding(findings, i);
        if (teller_has_told(self, finding) || (only_faults && finding->kind != FINDING_FAULT))
            continue;
        struct finding *copy = arena_adopt(fresh->memory, g_memdup2(finding, sizeof *finding));
        copy->brief |= is_repeat(self, finding);
        report_append(fresh, &fresh->findings, copy);
    }
    for (size_t i = 0; i < fresh->findings.count; i++)
        remember(self, report_finding(fresh, i));
    report_print_text(fresh, stream);
}

/* The kernel reads that pipe, shows its text under the cell, and copies it to its terminal. */
void teller_print_in_notebook(teller *self, const report *findings, int pid) {
    g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", pid, STDERR_FILENO);
    g_autofree char *target = g_file_read_link(path, NULL);
    bool is_pipe = target && g_str_has_prefix(target, "pipe:");
    int pipe = is_pipe ? open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    FILE *stream = pipe < 0 ? NULL : fdopen(pipe, "w");
    teller_print(self, findings, true, stream ? stream : stderr);
    if (stream)
        fclose(stream);
}

void teller_note_end(teller *self) {
    self->has_ended = true;
}

void teller_remind(const teller *self, bool command_failed) {
    if (self->first_cause &&
        (command_failed || g_get_monotonic_time() - self->first_time < SOON_US))
        terminal_complain("reported above: %s", self->first_cause);
}
