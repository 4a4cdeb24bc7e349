"""What cure says while the command runs, and when it is interrupted, on the stand-in driver."""

import json
import os
import signal
import time

import pytest
from answers import place
from jobs import Job, run_cells, wait_until
from recording import HERE, Watch, line_of, values

pytestmark = pytest.mark.native
FAULT = "error: kernel `fault` faulted"
FOREVER = "sleep:100000"


def line(mark):
    return f"rank_steps.c:{line_of(HERE / 'rank_steps.c', mark)}"


@pytest.fixture
def start(cure, build, tmp_path):
    def job(*steps, options=()):
        run = [*cure.command, "run", "--no-dump", "--report", tmp_path / "kept", *options, "--"]
        return Job([*run, build / "tests/bin/rank-steps", 1, *steps])

    return job


def test_a_fault_is_reported_and_saved_once_while_the_process_runs(cure, start, tmp_path):
    with start("launch:fault", "wait", "wait", FOREVER) as job:
        job.wait_for("must be restarted")
        (finding,) = cure.findings("explain", tmp_path / "kept")
        assert (finding["kernel"], job.process.poll()) == ("fault", None)
        assert job.end(signal.SIGTERM) == -signal.SIGTERM
        assert job.output().count(FAULT) == 1
    assert len(list((tmp_path / "kept").glob("*.json"))) == 1


def test_a_fault_in_a_child_is_reported_while_the_command_runs(cure, build):
    script = '"$0" 1 launch:fault wait exit:1; sleep 100'
    command = "run", "--no-dump", "--", "sh", "-c", script, build / "tests/bin/rank-steps"
    with Job([*cure.command, *command]) as job:
        job.wait_for(FAULT)
        assert "restarted" not in job.output()


def test_the_report_comes_after_the_last_words_of_a_program_that_dies(start):
    with start("launch:fault", "wait", "sleep:200", "say:Traceback", "exit:1") as job:
        assert job.end() == 1
        assert job.output().startswith(f"Traceback\n{FAULT}")
        assert "reported above" not in job.output()


def test_the_cause_is_repeated_if_the_program_dies_later(start):
    with start("launch:fault", "wait", "sleep:4000", "say:Traceback", "exit:1") as job:
        job.end()
        assert job.output().startswith(FAULT)
        *_, last_words, reminder = job.output().splitlines()
        assert (last_words, reminder[:36]) == ("Traceback", "cure: reported above: kernel `fault`")


@pytest.mark.parametrize("name", ["t.py::test_b[8] (call)", "t.py::test_b[a b] (setup)"])
def test_the_test_that_launched_is_named(cure, start, tmp_path, name):
    steps = "test:t.py::test_a (call)", "launch:fine", "wait", f"test:{name}", "launch:fault"
    with start(*steps, "test:t.py::test_c (call)", "test:t.py::test_d (call)", "wait") as job:
        job.end()
        assert f"in the test {name.removesuffix(' (call)')}\n" in job.output()
    (record,) = (tmp_path / "kept").glob("*.record")
    assert cure.findings("explain", record)[0]["test"] == name.removesuffix(" (call)")


def blocked_for(cure, job, seconds):
    def is_blocked():
        processes = json.loads(cure("status", "--json", job.process.pid).stdout)["processes"]
        return processes and processes[0]["waits_in"] and processes[0]["seconds"] >= seconds

    wait_until(is_blocked)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stuck_process_that_is_ended_gets_a_report(cure, start, tmp_path, number):
    with start("launch:fine", "sleep:200", "launch:hang", "wait") as job:
        blocked_for(cure, job, 1)
        assert job.end(number) == -number
        assert job.output().startswith("error: kernel `hang` has not ended")
    (record,) = (tmp_path / "kept").glob("*.record")
    assert [(f["kind"], f["kernel"]) for f in cure.findings("explain", record)] == [
        ("hang", "hang")
    ]


def test_a_stuck_process_that_outlives_the_signal_gets_one_too(cure, build):
    script = 'trap "" INT; exec "$0" 1 launch:hang wait'
    with Job(
        [*cure.command, "run", "--", "sh", "-c", script, build / "tests/bin/rank-steps"]
    ) as job:
        blocked_for(cure, job, 0)
        job.signal(signal.SIGINT)
        job.wait_for("error: kernel `hang` has not ended")
        assert job.end(signal.SIGTERM) == -signal.SIGTERM
        assert job.output().count("error:") == 1


def test_a_process_that_is_not_stuck_is_ended_in_silence(start):
    with start("launch:fine", "say:ready", FOREVER) as job:
        job.wait_for("ready")
        time.sleep(1.5)
        job.end(signal.SIGINT)
        assert job.output() == "ready\n"


def test_status_finds_a_run_by_pid_by_folder_and_by_itself(cure, start, tmp_path):
    def ours(*operand):
        found = json.loads(cure("status", "--json", *operand).stdout)["processes"]
        return [process for process in found if "say:unique" in process["command"]]

    with start("launch:fine", "say:unique", FOREVER) as job:
        (process,) = wait_until(lambda: [p for p in ours() if p["seconds"] is not None])
        assert (place(process["at"]), process["waits_in"]) == (line("sleeps"), None)
        assert (process["last_launch"]["kernel"], process["state"]) == ("fine", "running")
        for operand in (job.process.pid, process["process"]["pid"], tmp_path / "kept"):
            assert len(ours(operand)) == 1
        assert (ours(os.getppid() + 10**6), job.process.poll()) == ([], None)
    assert cure("status", job.process.pid).returncode == 1
    assert cure("status", tmp_path / "absent").returncode == 2


@pytest.mark.parametrize("version", ["3.10", "3.11", "3.12", "3.13", "3.14", "3.15", "3.14t"])
@pytest.mark.parametrize("idle", ["time.sleep(100)", "while True: pass"])
@pytest.mark.usefixtures("unsanitized")
def test_status_has_pythons_line(cure, build, nvidia, need, tmp_path, version, idle):
    python = need(next(nvidia.glob(f"recorder-python{version}/bin/python3"), None), version)
    (tmp_path / "idle.py").write_text(
        "import ctypes, sys, time\nctypes.CDLL(sys.argv[1]).cuInit(0)\n"
        + "\n" * 300
        + f"def save():\n    {idle}\nsave()\n"
    )
    driver = build / "tests/lib/recorder/libcuda.so.1"
    with Job([*cure.command, "run", "--", python, tmp_path / "idle.py", driver]) as job:
        assert wait_until(lambda: "idle.py:304 in save" in cure("status", job.process.pid).stdout)


def test_a_busy_record_is_read_without_wrong_arguments(cure, build, tmp_path):
    watch = Watch(build, tmp_path / "records")
    command, env = watch.command("recorder-scenes", "many", 2**31 - 1, "never waits")
    with Job(command, env):
        wait_until(
            lambda: (
                watch.paths() and not watch.tool("keep", *watch.paths(), tmp_path / "k").returncode
            )
        )
        launches = [launch for _ in range(5) for launch in watch.read()["launches"]]
    known = [(values(launch)[1], launch["number"]) for launch in launches]
    assert [pair for pair in known if pair[0] not in (None, pair[1])] == []


@pytest.mark.usefixtures("unsanitized")
def test_in_jupyter_the_report_is_under_the_cell(cure, build, nvidia, need):
    python = need(next(nvidia.glob("recorder-jupyter/bin/python3"), None), "ipykernel")
    cells = (
        f"import ctypes; cuda = ctypes.CDLL('{build}/tests/lib/recorder/libcuda.so.1')\n"
        "context, kernel = ctypes.c_void_p(), ctypes.c_void_p(); cuda.cuInit(0)\n"
        "cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0); cuda.cuCtxSetCurrent(context)\n"
        "cuda.cuModuleGetFunction(ctypes.byref(kernel), None, b'fault')",
        "x = 1\ncuda.cuLaunchKernel(kernel, *[1] * 6, 0, None, None, None)  # é\n"
        "cuda.cuCtxSynchronize()",
        "print('next')",
    )
    first, second, third = run_cells([*cure.command, "run", "--no-dump", "--", python], cells)
    assert (first, second.count(FAULT), third) == ("", 1, "next\n")
    assert " 2 | cuda.cuLaunchKernel(kernel, *[1] * 6, 0, None, None, None)  # é\n" in second
    assert "must be restarted" in second
