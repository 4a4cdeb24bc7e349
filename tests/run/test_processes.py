"""`cure run` and the processes of a job, on the stand-in driver."""

import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("private")


def line(command):
    return shlex.join(map(str, command))


@pytest.fixture
def job(cure):
    """Runs a command or a script, and returns how it ended and the findings that were kept."""

    def run(command, *options, env=None):
        command = ["sh", "-c", command] if isinstance(command, str) else command
        result = cure("run", "--report", "kept", *options, "--", *command, env=env)
        return result, cure.findings("explain", "kept")

    return run


def test_names_an_assertion_by_its_text_when_the_driver_writes_no_dump(job, scene):
    result, (finding,) = job(scene("assertion", "1"), env={"STAND_IN_NO_DUMP": "1"})
    assert result.stdout.startswith("710\n")
    assert (finding["name"], finding["kernel"]) == ("cudaErrorAssert", "assert")
    assert finding["launch"]["function"] == "go_wrong"
    assert (finding["source"]["file"], finding["source"]["line"]) == ("/src/check.cu", 7)
    assert (finding["block"], finding["thread"]) == ([3, 1, 0], [5, 0, 0])
    assert "the driver wrote no dump of it" in finding["evidence"]


def test_says_why_there_is_no_dump_beside_a_profiler(job, scene, build):
    result, _ = job(scene("profiled", build / "tests/lib/librecorder-profiler.so"))
    assert "no dump was taken: a profiler" in result.stderr


def test_reports_a_fault_that_the_program_never_asked_about(job, scene):
    result, (finding,) = job(scene("never_asks"))
    assert (result.returncode, finding["kernel"], finding["value"]) == (0, "fault", 700)
    assert finding["exit"]["status"] == 0


def test_lets_the_driver_abort_on_request(job, scene):
    result, (finding,) = job(scene("fault"), "--abort")
    assert (result.returncode, finding["kernel"]) == (-signal.SIGABRT, "fault")


@pytest.mark.parametrize("flag", ["gzip_compress", "log_only"])
@pytest.mark.parametrize("armed_by_user", [False, True])
def test_the_users_flags_hide_no_fault(job, scene, flag, armed_by_user):
    env = {"CUDA_COREDUMP_GENERATION_FLAGS": flag}
    if armed_by_user:
        env["CUDA_COREDUMP_FILE"] = "mine"
    result, (finding,) = job(scene("never_waits"), env=env)
    assert (result.returncode, result.stdout) == (
        (-signal.SIGABRT, "") if armed_by_user else (0, "700\n")
    )
    assert finding["kind"] == "fault"
    assert bool(list(Path("kept").glob("*.core"))) == (flag != "log_only" or not armed_by_user)


def test_a_child_that_is_not_recorded_is_not_dumped(cure, scene):
    result = cure("run", "--", "env", "CURE_WATCH_FOLDER=/elsewhere", *scene("never_waits"))
    assert (result.returncode, result.stdout) == (0, "700\n")


def test_a_child_that_names_a_file_of_its_own_gets_its_dump(job, scene):
    result, (finding,) = job(f"CUDA_COREDUMP_FILE=mine exec {line(scene('never_waits'))}")
    assert (result.returncode, Path("mine").exists()) == (-signal.SIGABRT, True)
    assert "the program turns dumps on itself, and none was found" in finding["evidence"]


@pytest.mark.parametrize("template", ["shared.core", "%h.%p.core"])
@pytest.mark.parametrize("status", [0, 1])
def test_another_jobs_dump_is_not_ours(job, scene, template, status):
    theirs = template.replace("%h", os.uname().nodename).replace("%p", "1")
    script = f"{line(scene('basic'))}; echo x > {theirs}; exit {status}"
    result, findings = job(script, env={"CUDA_COREDUMP_FILE": template})
    assert (result.returncode, [f for f in findings if f["kind"] == "fault"]) == (status, [])


def test_a_child_that_outlives_cure_runs_as_it_does_alone(cure, scene):
    script = f"(until [ -e go ]; do sleep 0.05; done; {line(scene('fault'))} >out; touch done) &"
    subprocess.run([*cure.command, "run", "--", "sh", "-c", script], stderr=subprocess.DEVNULL)
    Path("go").touch()
    while not Path("done").exists():
        time.sleep(0.05)
    assert Path("out").read_text().startswith("700\n")


def test_a_percent_sign_in_the_temporary_folder(job, scene, tmp_path):
    (tmp_path / "100%h").mkdir()
    result, (finding,) = job(scene("fault"), env={"TMPDIR": str(tmp_path / "100%h")})
    assert (result.stdout[:4], finding["kernel"]) == ("700\n", "fault")
    assert len(list(Path("kept").glob("*.core"))) == 1


def test_nested_runs_act_as_one(cure, job, scene):
    inner = [*cure.command, "run", "--report", "inner", "--", *scene("hang")]
    result, (finding,) = job(inner, "--hang", "0.3", env={"STAND_IN_NO_DUMP": "1"})
    assert (result.returncode, result.stderr.count("error:")) == (-signal.SIGKILL, 1)
    assert [f["summary"] for f in cure.findings("explain", "inner")] == [finding["summary"]]


def test_a_process_that_has_called_exec_is_no_hang(job, scene):
    result, findings = job(scene("leaves", "sleep", "1"), "--hang", "0.2")
    assert (result.returncode, findings) == (0, [])


def test_a_process_that_is_stopped_is_no_hang(cure, scene):
    command = [*cure.command, "run", "--hang", "1", "--", *scene("leaves")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        pid = int(process.stdout.readline())
        os.kill(pid, signal.SIGSTOP)
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(2.5)
        os.kill(pid, signal.SIGTERM)
        os.kill(pid, signal.SIGCONT)
        assert (process.wait(30), process.stderr.read()) == (-signal.SIGTERM, b"")


def test_processes_that_have_ended_well_take_no_room(cure, scene, build):
    script = f"for i in $(seq 300); do {line(scene('basic'))}; done; "
    script += (
        "for i in $(seq 99); do [ $(ls $CURE_WATCH_FOLDER | wc -l) -lt 2 ] || sleep 0.1; done; "
    )
    script += "du -sk $CURE_WATCH_FOLDER; grep VmHWM /proc/$PPID/status"
    disk, _, _, memory, _ = cure("run", "--", "sh", "-c", script).stdout.split()
    assert int(disk) < 2 << 10
    assert int(memory) < 32 << 10 or b"san_init" in (build / "bin/cure").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "severity"), [(["1"], "error"), (["0"], "error"), (["1", "less"], "note")]
)
def test_a_failure_that_was_recovered_from_is_no_error(job, scene, arguments, severity):
    _, (finding,) = job(scene("runs_out", *arguments))
    assert (finding["severity"], finding["exit"]["status"]) == (severity, int(arguments[0]))


def test_a_second_try_is_known_by_its_line(job, scene):
    _, (finding,) = job(scene("falls_back"))
    assert (finding["severity"], finding["exit"]["status"]) == ("note", 1)


@pytest.mark.parametrize(
    ("arguments", "first"), [(["0"], "fault"), (["1", "less"], "fault"), (["1"], "call")]
)
def test_only_a_failure_that_ended_its_process_outranks_a_fault(job, scene, arguments, first):
    script = f"{line(scene('runs_out', *arguments))}; {line(scene('fault'))}; exit 1"
    result, findings = job(script)
    assert [(f["kind"] == first, f["brief"]) for f in findings] == [(True, False), (False, True)]
    assert findings[0]["summary"] in result.stderr.splitlines()[0]


@pytest.mark.parametrize(
    ("pointer", "env", "state", "suspect"),
    [
        ("0", {}, "host", True),
        ("0", {"STAND_IN_HMM": "1"}, "live", False),
        ("1", {}, "unknown", False),
        ("2", {}, "live", False),
    ],
)
def test_blames_only_a_pointer_that_is_known_to_be_bad(job, scene, pointer, env, state, suspect):
    _, (finding,) = job(scene("pointers", pointer), "--no-dump", env=env)
    assert (finding["arguments"][0]["state"], finding["arguments"][0]["suspect"]) == (
        state,
        suspect,
    )


def test_a_reused_folder_shows_only_the_new_run_and_loses_nothing(cure, job, scene):
    _, (fault,) = job(scene("fault"))
    Path("kept/notes.1.json").write_text("{}")
    assert job(scene("basic"))[1] == []
    (earlier,) = Path("kept/earlier").iterdir()
    assert cure.findings("explain", earlier) == [fault]
    assert sorted(path.suffix for path in earlier.iterdir()) == [".core", ".json", ".record"]
    assert Path("kept/notes.1.json").exists()


def test_ranks_with_a_cure_each_share_a_folder_until_one_runs_again(job, scene):
    def ranks_after(rank):
        return [f["process"]["rank"] for f in job(scene("fault"), env={"RANK": rank})[1]]

    assert [ranks_after(rank) for rank in "0110"] == [[0], [0, 1], [1], [1, 0]]
