#include "run/run.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "print/terminal.h"
#include "run/folder.h"
#include "run/hang.h"
#include "run/keep.h"
#include "run/live.h"
#include "run/setup.h"
#include "run/swap.h"

enum { POLL_MS = 100, IDLE_POLL_MS = 1000 };

struct run {
    const struct run_options *options;
    char *program; /* the command's file, if there is one */
    char *folder;  /* NULL if it could not be made */
    char **environment;
    struct dumps dumps;
    GPtrArray *report_folders; /* absolute */
};

static void clear(struct run *self) {
    if (self->folder)
        folder_remove(self->folder);
    g_ptr_array_unref(self->report_folders);
    g_strfreev(self->environment);
    g_free(self->folder);
    g_free(self->program);
}

/* Returns the folder of the recorder and the open runtime, or a link to it in our own folder if its
 * path cannot be preloaded. */
static char *private_libraries(const struct run *self) {
    g_autofree char *cure = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *bin = g_path_get_dirname(cure ? cure : ".");
    g_autofree char *libraries = g_canonicalize_filename(CURE_PRIVATE_LIBDIR, bin);
    g_autofree char *link = self->folder ? g_build_filename(self->folder, "lib", NULL) : NULL;
    bool linked = link && strpbrk(libraries, PRELOAD_SEPARATORS) && symlink(libraries, link) == 0;
    return linked ? g_steal_pointer(&link) : g_steal_pointer(&libraries);
}

/* Returns whether dumps are to be taken. */
static bool prepare_dumps(struct run *self) {
    dumps_start(&self->dumps);
    const char *obstacle = self->options->no_dump ? NULL : dumps_obstacle(&self->dumps);
    if (obstacle)
        terminal_complain("running without GPU core dumps: %s", obstacle);
    return !self->options->no_dump && !obstacle;
}

/* Returns false for a wrong command line. Trouble of any other kind must not keep the command from
 * running, so it is only told. */
static bool prepare_recorder(struct run *self, const char *libraries, bool dumps) {
    g_autofree char *recorder = g_build_filename(libraries, "libcure-watch.so", NULL);
    const struct recorder_setup setup = {
        .recorder = recorder,
        .folder = self->folder,
        .trace = self->options->trace,
        .progress = !isnan(self->options->hang_seconds),
        .dumps = dumps,
        .aborts = self->options->abort,
        .fail_rules = (const char *const *)self->options->fail_rules,
    };
    g_autoptr(GError) error = NULL;
    if (setup_recorder(&setup, &self->environment, &error)) {
        guard_set_up(&self->options->guard, libraries, &self->environment);
        return true;
    }
    bool bad_rule = g_error_matches(error, RECORD_ERROR, RECORD_ERROR_RULE);
    terminal_complain("%s%s", bad_rule ? "" : "running without the recorder: ", error->message);
    return !bad_rule;
}

static void prepare_report_folders(struct run *self) {
    for (char **outer = self->options->outer_report_folders; outer && *outer; outer++)
        if (access(*outer, W_OK) == 0)
            g_ptr_array_add(self->report_folders, g_strdup(*outer));

    const char *own = self->options->report_folder;
    g_autofree char *absolute = own ? realpath(own, NULL) : NULL;
    g_autoptr(GError) error = NULL;
    if (!own || (absolute && g_ptr_array_find_with_equal_func(self->report_folders, absolute,
                                                              g_str_equal, NULL)))
        return;
    char *made = keep_prepare(own, &error);
    if (!made) {
        terminal_complain("no report will be kept in %s: %s", own, error->message);
        return;
    }
    g_ptr_array_add(self->report_folders, made);
    g_autofree char *link = g_build_filename(self->folder, REPORT_LINK, NULL);
    if (symlink(made, link) != 0)
        terminal_complain("`cure status %s` will not find this run: %s", own, g_strerror(errno));
}

static void add_option(GString *options, const char *name, const char *value) {
    g_autofree char *quoted = g_shell_quote(value);
    g_string_append_printf(options, " %s %s", name, quoted);
}

/* An inner run takes over its part of the job, so it has to do what was asked of this one. */
static void pass_on_options(struct run *self) {
    const struct run_options *given = self->options;
    g_autoptr(GString) options = g_string_new(NULL);
    g_string_printf(options, "%s%s%s", given->no_dump ? " --no-dump" : "",
                    given->abort ? " --abort" : "", given->trace ? " --trace" : "");
    guard_spell_options(&given->guard, options);
    if (!isnan(given->hang_seconds))
        g_string_append_printf(options, " --hang %g", given->hang_seconds);
    for (char **rule = given->fail_rules; rule && *rule; rule++)
        add_option(options, "--fail", *rule);
    for (unsigned i = 0; i < self->report_folders->len; i++)
        add_option(options, "--outer-report", self->report_folders->pdata[i]);
    self->environment =
        g_environ_setenv(self->environment, RUN_INHERITED_OPTIONS, options->str, true);
}

static bool prepare(struct run *self) {
    g_autoptr(GError) error = NULL;
    self->folder = folder_make(&error);
    if (!self->folder)
        terminal_complain("running the command unwatched: %s", error->message);
    g_clear_error(&error);

    g_autofree char *libraries = private_libraries(self);
    self->program = g_find_program_in_path(self->options->command[0]);
    if (self->options->runtime &&
        !swap_runtime(self->program, libraries, &self->environment, &error))
        terminal_complain("%s", error->message);
    if (!self->folder)
        return true;
    if (!prepare_recorder(self, libraries, prepare_dumps(self)))
        return false;
    prepare_report_folders(self);
    pass_on_options(self);
    return true;
}

static bool is_cure(pid_t pid) {
    g_autofree char *link = g_strdup_printf("/proc/%d/exe", pid);
    g_autofree char *its = g_file_read_link(link, NULL);
    g_autofree char *ours = g_file_read_link("/proc/self/exe", NULL);
    return its && g_strcmp0(its, ours) == 0;
}

static void answer_query(const struct child *child, process_table *processes) {
    if (is_cure(child->pid))
        kill(child->pid, CHILD_QUERY_SIGNAL);
    else if (!processes || !hang_end_waiting(processes))
        terminal_complain("no process is waiting for the GPU");
}

static void attend_processes(const struct run *self, struct live_reports *live) {
    processes_poll(live->collector->processes);
    if (!isnan(self->options->hang_seconds))
        hang_end_overdue(live->collector->processes, self->options->hang_seconds);
    collector_sweep(live->collector);
    live_attend(live);
}

/* The one event loop. Without a folder, `live` is NULL. */
static void wait_for_end(const struct run *self, struct child *child, struct live_reports *live) {
    process_table *processes = live ? live->collector->processes : NULL;
    int changes = live ? folder_listen(self->folder) : -1;
    struct pollfd sources[] = {{child->signals, POLLIN}, {changes, POLLIN}};
    for (;;) {
        if (child_attend(child))
            answer_query(child, processes);
        if (child->ended)
            break;
        if (live)
            attend_processes(self, live);
        bool is_busy = live && (processes->all->len > 0 || live->due);
        poll(sources, G_N_ELEMENTS(sources), is_busy ? POLL_MS : IDLE_POLL_MS);
        for (char events[1 << 12]; read(changes, events, sizeof events) > 0;) {
        }
    }
    close(changes);
}

/* Returns what makes a command that succeeded a failure all the same, or NULL. */
static const char *find_unseen_fault(const struct run *self, const struct collector *collector) {
    for (size_t i = 0; self->options->guard.is_on && i < collector->findings->findings.count; i++)
        if (report_finding(collector->findings, i)->kind == FINDING_FAULT)
            return "an error under --guard";
    /* Nothing saw to it that such a process was told of its fault. */
    return collector->has_unwatched_fault ? "a fault that it never saw" : NULL;
}

static void watch(const struct run *self, struct child *child) {
    struct collector collector = {.child = child,
                                  .program = self->program,
                                  .dumps = &self->dumps,
                                  .report_folders = self->report_folders};
    collector_start(&collector, self->folder);
    struct live_reports live = {&collector, teller_new()};
    wait_for_end(self, child, &live);
    collector_finish(&collector);

    const char *unseen = child->status == 0 ? find_unseen_fault(self, &collector) : NULL;
    guard_tell_counts(&collector.guard);
    teller_note_end(live.teller);
    teller_print(live.teller, collector.findings, false, stderr);
    if (child->status != 0 || !child->interrupted_at)
        teller_remind(live.teller, child->status != 0 || unseen);
    if (unseen) {
        terminal_complain("the command exited with 0 after %s; exiting with 1", unseen);
        child->status = W_EXITCODE(EXIT_FAILURE, 0);
    }
    teller_free(live.teller);
    live_clear(&live);
    collector_clear(&collector);
}

bool run_command(const struct run_options *options, struct child *child) {
    struct run self = {.options = options,
                       .environment = g_get_environ(),
                       .report_folders = g_ptr_array_new_with_free_func(g_free)};
    bool started = prepare(&self);
    if (started && !child_start(child, options->command, self.environment)) {
        terminal_complain("cannot start a process: %s", g_strerror(errno));
        started = false;
    }
    if (started && self.folder)
        watch(&self, child);
    else if (started)
        wait_for_end(&self, child, NULL);
    clear(&self);
    return started;
}
