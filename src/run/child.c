#include "run/child.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/input.h"
#include "print/terminal.h"

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL = 128 };

static _Noreturn void exec_command(char **command, char **environment, pid_t parent) {
    /* SIGKILL is the one signal that we cannot pass on ourselves. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        raise(SIGKILL);

    execvpe(command[0], command, environment);
    int code = errno;
    terminal_complain("cannot run %s: %s", command[0], g_strerror(code));
    _exit(code == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

/* The other end of a pipe must see it close when the command closes it. */
static void close_inherited_files(void) {
    g_autoptr(GPtrArray) files = input_list("/proc/self/fd", "", NULL);
    for (unsigned i = 0; files && i < files->len; i++) {
        int file = (int)strtol(strrchr(files->pdata[i], '/') + 1, NULL, 10);
        if (file != STDERR_FILENO)
            close(file);
    }
    int null;
    do
        null = open("/dev/null", O_RDWR);
    while (null >= 0 && null <= STDERR_FILENO);
    close(null);
}

bool child_start(struct child *self, char **command, char **environment) {
    sigset_t all, inherited_mask;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &inherited_mask);
    sighandler_t inherited_action = signal(SIGCHLD, SIG_DFL);

    pid_t parent = getpid();
    *self = (struct child){.pid = fork()};
    if (self->pid == 0) {
        signal(SIGCHLD, inherited_action);
        sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
        exec_command(command, environment, parent);
    }
    if (self->pid < 0)
        return false;
    close_inherited_files();
    listener_start(&self->listener, command[0]);
    self->signals = signalfd(-1, &all, SFD_CLOEXEC);
    return true;
}

static sigset_t set_of(int number) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    return set;
}

/* Takes a pending signal of a set. Returns its number, or -1. */
static int take_signal(sigset_t set, siginfo_t *received) {
    return sigtimedwait(&set, received, &(struct timespec){0});
}

/* Does to us what the signal does by default. */
static void take_default_action(int number) {
    sigset_t only = set_of(number);
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    sigprocmask(SIG_BLOCK, &only, NULL);
}

static bool command_has_had(struct child *self, siginfo_t received) {
    int number = received.si_signo;
    if (!listener_has_had(&self->listener, number, received.si_pid) ||
        getpgid(self->pid) != getpgrp())
        return false;
    /* Two that come close together may have become one for the listener, and not for us. */
    while (take_signal(set_of(number), &received) > 0)
        listener_has_had(&self->listener, number, received.si_pid);
    return true;
}

static void pass_on(struct child *self, siginfo_t received) {
    int number = received.si_signo;
    if (number == SIGTSTP || number == SIGTTIN || number == SIGTTOU || number == SIGCONT)
        self->stop_asked = number != SIGCONT;
    if (number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT)
        self->interrupted_at = g_get_real_time();
    if (number == SIGCONT)
        self->stopped_by = 0;
    if (number != SIGCHLD && received.si_pid != getpid() && !command_has_had(self, received))
        kill(self->pid, number);
}

/* The first process of a container also inherits every orphan. */
static void reap(struct child *self) {
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG | WUNTRACED | WCONTINUED)) > 0;) {
        bool ended = WIFEXITED(status) || WIFSIGNALED(status);
        if (pid == self->listener.pid && ended)
            self->listener.pid = 0;
        if (pid != self->pid)
            continue;
        self->stopped_by = WIFSTOPPED(status) ? WSTOPSIG(status) : 0;
        self->ended = ended;
        self->status = status;
    }
}

bool child_attend(struct child *self) {
    sigset_t all;
    sigfillset(&all);
    bool queried = false;
    for (siginfo_t received; take_signal(all, &received) > 0;) {
        if (received.si_signo == CHILD_QUERY_SIGNAL)
            queried = true;
        else
            pass_on(self, received);
    }
    reap(self);

    /* A shell waits for us to stop. But if only the command was stopped, then only the command will
     * be continued. */
    if (self->stopped_by && self->stop_asked) {
        self->stop_asked = false;
        take_default_action(self->stopped_by);
    }
    if (!self->ended)
        return queried;

    listener_stop(&self->listener);
    close(self->signals);
    /* What is still pending came with the command's end, and is no request to skip the report. */
    while (take_signal(all, NULL) > 0) {
    }
    return false;
}

bool child_interrupted(void) {
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGINT) == 1;
}

int child_imitate(const struct child *self) {
    if (!WIFSIGNALED(self->status))
        return WEXITSTATUS(self->status);

    int number = WTERMSIG(self->status);
    prctl(PR_SET_DUMPABLE, 0); /* a core of ours would replace the command's */
    take_default_action(number);
    return EXIT_SIGNAL + number; /* the first process of a container cannot kill itself */
}
