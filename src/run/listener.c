#include "run/listener.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define NAME "signals"

/* A scheduler signals the processes of a job one by one, so the listener may be a little late. */
enum { LATE_NS = 30 * 1000 * 1000, ANSWER_SECONDS = 5, NO_SENDER = -1 };

/* `pkill cure` must miss the listener, as it misses the command. `pkill -f train.py` must hit both.
 */
static void take_name(const char *command) {
    prctl(PR_SET_NAME, NAME);
    int room = (int)(command - program_invocation_name) - 1;
    snprintf(program_invocation_name, (size_t)room + 1, "%-*s", room, NAME);
}

static _Noreturn void answer(int socket) {
    for (int number; recv(socket, &number, sizeof number, 0) == sizeof number;) {
        sigset_t only;
        sigemptyset(&only);
        sigaddset(&only, number);
        siginfo_t received;
        bool had = sigtimedwait(&only, &received, &(struct timespec){.tv_nsec = LATE_NS}) > 0;
        send(socket, &(pid_t){had ? received.si_pid : NO_SENDER}, sizeof(pid_t), MSG_NOSIGNAL);
    }
    _exit(0);
}

void listener_start(struct listener *self, const char *command) {
    int ends[2];
    *self = (struct listener){.socket = -1};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    self->pid = fork();
    if (self->pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        close(ends[0]);
        close(STDERR_FILENO);
        take_name(command);
        answer(ends[1]);
    }
    close(ends[1]);
    self->socket = ends[0];
    const struct timeval limit = {.tv_sec = ANSWER_SECONDS};
    setsockopt(self->socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
}

void listener_stop(struct listener *self) {
    if (self->pid > 0 && kill(self->pid, SIGKILL) == 0)
        waitpid(self->pid, NULL, 0);
    if (self->socket >= 0)
        close(self->socket);
    *self = (struct listener){.socket = -1};
}

bool listener_has_had(struct listener *self, int number, pid_t sender) {
    pid_t its_sender = NO_SENDER;
    if (send(self->socket, &number, sizeof number, MSG_NOSIGNAL) != sizeof number ||
        TEMP_FAILURE_RETRY(recv(self->socket, &its_sender, sizeof its_sender, 0)) <= 0)
        listener_stop(self); /* somebody has killed or stopped it */
    return its_sender == sender;
}
