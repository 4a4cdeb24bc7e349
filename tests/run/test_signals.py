"""Signals, terminals and pipes work through `cure run` as they do without it."""

import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("private")

# Counts deliveries, which Python's own handlers would merge. Prints the count when its input ends.
COUNTER = """
import os, signal, sys
reader, writer = os.pipe2(os.O_NONBLOCK)
signal.set_wakeup_fd(writer)
signal.signal({}, lambda *_: None)
print(os.getpid())
sys.stdin.read()
os.write(writer, b"!")
print(len(os.read(reader, 1000)) - 1)
"""


def start(cure, script, *, within=(), **options):
    """Starts a Python program under cure, and returns once it has printed a line."""
    command = [*within, *cure.command, "run", "--", sys.executable, "-u", "-c", script]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)
    return process, process.stdout.readline()


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_stopped(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "T"


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"])
def test_passes_signals_on(cure, name):
    script = f"import signal,time; signal.signal(signal.{name}, lambda *_: exit(42)); print()"
    # Python puts off a handler until the end of a sleep that the signal just missed.
    process, _ = start(cure, script + "\nwhile True: time.sleep(0.1)")
    process.send_signal(getattr(signal, name))
    assert process.wait(30) == 42


@pytest.mark.native
def test_ctrl_c_reaches_the_command_once_on_its_terminal(cure):
    script = (
        "import os,signal,time; seen = []\n"
        "signal.signal(signal.SIGINT, lambda *_: seen.append(1))\n"
        "print(os.tcgetpgrp(0) == os.getpgrp(), flush=True)\n"
        "while not seen: time.sleep(0.01)\n"
        "time.sleep(0.3); exit(40 + len(seen))"
    )
    pid, terminal = pty.fork()
    if pid == 0:
        os.execvp(cure.command[0], [*cure.command, "run", "--", sys.executable, "-c", script])
    assert os.read(terminal, 100).startswith(b"True")
    os.write(terminal, b"\x03")
    assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == 41


def test_killing_cure_kills_the_command(cure, tmp_path):
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    process, _ = start(cure, "import time; print(); time.sleep(600)", env=environment)
    process.kill()
    assert process.communicate(timeout=30)[0] == ""


@pytest.mark.native
def test_answers_a_query_and_runs_on(cure):
    script = "import sys; print(); sys.stdin.read()"
    process, _ = start(cure, script, stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    process.send_signal(signal.SIGRTMIN)
    assert process.stderr.readline() == "cure: no process is waiting for the GPU\n"
    process.stdin.close()
    assert process.wait(30) == 0


@pytest.mark.native
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGRTMIN + 3])
@pytest.mark.parametrize("nested", [False, True])
def test_a_signal_comes_once_whether_sent_to_the_group_or_to_cure(cure, number, nested):
    process, _ = start(
        cure,
        COUNTER.format(int(number)),
        within=[*cure.command, "run", "--"] * nested,
        stdin=subprocess.PIPE,
        start_new_session=True,
    )
    for send in [os.killpg, os.killpg, os.kill] * 2:
        send(process.pid, number)
        time.sleep(0.25)
    assert process.communicate(timeout=30)[0] == "6\n"


@pytest.mark.native
def test_a_signal_to_the_group_reaches_a_command_that_has_left_it(cure):
    script = "import os; os.setpgid(0, 0)" + COUNTER.format(int(signal.SIGTERM))
    process, _ = start(cure, script, stdin=subprocess.PIPE, start_new_session=True)
    os.killpg(process.pid, signal.SIGTERM)
    time.sleep(0.5)
    assert process.communicate(timeout=30)[0] == "1\n"


@pytest.mark.native
@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_stops_and_continues_with_the_command(cure, send):
    script = "import os, sys; print(os.getpid()); sys.stdin.read()"
    process, line = start(cure, script, stdin=subprocess.PIPE, preexec_fn=os.setpgrp)
    send(process.pid, signal.SIGTSTP)
    eventually(lambda: is_stopped(process.pid) and is_stopped(int(line)))
    send(process.pid, signal.SIGCONT)
    process.communicate(timeout=30)
    assert process.returncode == 0


@pytest.mark.native
def test_does_not_stop_when_the_command_does_not(cure):
    script = COUNTER.format(int(signal.SIGTSTP))
    process, _ = start(cure, script, stdin=subprocess.PIPE, preexec_fn=os.setpgrp)
    process.send_signal(signal.SIGTSTP)
    time.sleep(0.5)
    assert process.communicate(timeout=30)[0] == "1\n"


@pytest.mark.native
def test_what_the_command_closes_is_closed(cure):
    reader, writer = os.pipe()
    script = (
        f"import os, time; print(); os.close(0); os.close(1); os.close({writer}); time.sleep(600)"
    )
    process, _ = start(cure, script, stdin=subprocess.PIPE, pass_fds=[writer])
    os.close(writer)
    assert (process.stdout.read(), os.read(reader, 1)) == ("", b"")
    with pytest.raises(BrokenPipeError):
        os.write(process.stdin.fileno(), b"x")
    process.terminate()
    assert process.wait(30) == -signal.SIGTERM


@pytest.mark.native
def test_reaps_the_orphans_that_it_inherits(cure):
    """A subreaper inherits them as the first process of a container does, and needs no rights."""
    become_reaper = "import ctypes, os, sys; ctypes.CDLL(None).prctl(36, 1, 0, 0, 0)\n"
    become_reaper += "os.execv(sys.argv[1], sys.argv[1:])"
    script = "import os, sys; os.system('sleep 0.1 & echo $!'); sys.stdin.read()"
    within = [sys.executable, "-c", become_reaper]
    process, orphan = start(cure, script, within=within, stdin=subprocess.PIPE)
    eventually(lambda: not Path(f"/proc/{int(orphan)}").exists())
    process.communicate(timeout=30)
    assert process.returncode == 0
