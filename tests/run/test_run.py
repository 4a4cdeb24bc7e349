"""`cure run` without a GPU. A shell script plays the driver, and leaves a real dump."""

import json
import lzma
import os
import signal
import stat
import subprocess
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("private")

DUMPS = Path(__file__).parent.parent / "dump/dumps"
WRITE_DUMP = 'cp "$0" "$(echo "$CUDA_COREDUMP_FILE" | sed "s/%h/$(uname -n)/; s/%p/$$/; s/%t/17/")"'


@pytest.fixture
def faulting(tmp_path, monkeypatch):
    """Returns a command that leaves a dump where the user has asked, then does `ending`."""
    monkeypatch.setenv("CUDA_COREDUMP_FILE", str(tmp_path / "%h.%p.gpu"))

    def command(ending="kill -ABRT $$", name="wild_index", size=None):
        dump = tmp_path / f"{name}.source"
        dump.write_bytes(lzma.decompress((DUMPS / f"{name}.core.xz").read_bytes())[:size])
        return ["sh", "-c", f"{WRITE_DUMP}; {ending}", dump]

    return command


def environment_under(cure, *options, env=None):
    lines = cure("run", *options, "--", "env", env=env).stdout.splitlines()
    return dict(line.split("=", 1) for line in lines if line.startswith(("CUDA_", "CURE_")))


@pytest.mark.native
def test_adds_nothing_to_a_healthy_run(cure):
    result = cure("run", "--", "sh", "-c", "cat; echo err >&2", input="in\n")
    assert (result.returncode, result.stdout, result.stderr) == (0, "in\n", "err\n")


@pytest.mark.parametrize("dashes", [["--"], []])
def test_leaves_the_commands_arguments_alone(cure, dashes):
    arguments = ["--help", "--", "--report", "", "-h", "\udcff"]
    result = cure("run", *dashes, "printf", "[%s]", *arguments, errors="surrogateescape")
    assert result.stdout == "".join(f"[{argument}]" for argument in arguments)


@pytest.mark.parametrize(("script", "status"), [("exit 7", 7), ("kill -TERM $$", -signal.SIGTERM)])
@pytest.mark.native
def test_ends_as_the_command_did(cure, script, status):
    result = cure("run", "--", "sh", "-c", script)
    assert (result.returncode, result.stderr) == (status, "")


@pytest.mark.parametrize(("command", "status"), [("no-such-command", 127), ("/dev/null", 126)])
def test_a_command_that_cannot_run(cure, command, status):
    result = cure("run", "--", command)
    assert result.returncode == status
    assert f"cannot run {command}" in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["--hang", "0", "true"],
        ["--hang", "x", "true"],
        ["--fail", "x", "true"],
        ["--x", "true"],
    ],
)
def test_refuses_a_wrong_command_line(cure, arguments):
    result = cure("run", *arguments)
    assert result.returncode == 2
    assert result.stderr.startswith("cure: ")


@pytest.mark.native
def test_an_idle_process_is_no_hang(cure):
    result = cure("run", "--hang", "0.1", "--", "sleep", "0.6")
    assert (result.returncode, result.stderr) == (0, "")


def test_reports_a_dump(cure, faulting):
    result = cure("run", "--", *faulting())
    assert (result.returncode, result.stdout) == (-signal.SIGABRT, "")
    assert "kernel `gather`" in result.stderr
    assert "faults.cu:16" in result.stderr


def test_never_exits_with_0_after_a_swallowed_fault(cure, faulting):
    assert cure("run", "--", *faulting("exit 0")).returncode == 1


def test_a_dump_cut_short_still_shows_a_fault(cure, faulting):
    result = cure("run", "--", *faulting(size=5000))
    assert "a kernel faulted" in result.stderr
    assert "truncated" in result.stderr


@pytest.mark.native
def test_a_closed_pipe_changes_no_status(cure, faulting):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*cure.command, "run", "--", *faulting("exit 5")]
    assert subprocess.run(command, stderr=writer).returncode == 5


@pytest.mark.native
def test_keeps_private_reports_that_open_again(cure, faulting):
    result = cure("run", "--report", "a/b", "--", *faulting())
    core, report = sorted(Path("a/b").iterdir())
    assert (core.suffix, report.suffix) == (".core", ".json")
    assert {stat.S_IMODE(path.stat().st_mode) for path in (core, report)} == {0o600}
    assert cure("explain", "a/b").stdout == result.stderr
    assert cure.findings("explain", report) == json.loads(report.read_text())["findings"]


def test_a_healthy_run_keeps_an_empty_report(cure):
    cure("run", "--report", "kept", "--", "true")
    (report,) = Path("kept").iterdir()
    assert json.loads(report.read_text()) == {"schema": 1, "findings": []}


def test_runs_though_the_report_cannot_be_kept(cure, faulting):
    result = cure("run", "--report", "/dev/null/kept", "--", *faulting("exit 3"))
    assert result.returncode == 3
    assert "no report will be kept" in result.stderr
    assert "kernel `gather`" in result.stderr


def test_reports_though_the_disk_fills(cure, faulting):
    limit = "prlimit --pid $PPID --fsize=100; exit 3"
    result = cure("run", "--report", "kept", "--", *faulting(limit))
    assert result.returncode == 3
    assert "cannot keep the report" in result.stderr
    assert "kernel `gather`" in result.stderr
    assert not list(Path("kept").iterdir())


def test_runs_without_a_temporary_folder(cure):
    result = cure("run", "--", "echo", "ran", env={"TMPDIR": "/dev/null"})
    assert (result.returncode, result.stdout) == (0, "ran\n")
    assert "unwatched" in result.stderr


def test_sets_none_of_the_drivers_variables_since_they_arm_dumps_in_every_child(cure):
    assert [name for name in environment_under(cure) if "COREDUMP" in name] == []


def test_the_folder_is_private(cure):
    script = 'stat -c %a "$CURE_WATCH_FOLDER"'
    assert cure("run", "--", "sh", "-c", script).stdout == "700\n"


@pytest.mark.parametrize(
    "setting",
    [
        {"CUDA_ENABLE_COREDUMP_ON_EXCEPTION": "0"},
        {"CUDA_COREDUMP_GENERATION_FLAGS": "skip_local_memory"},
        {"CUDA_COREDUMP_FILE": "mine"},
    ],
)
def test_respects_the_users_settings(cure, setting):
    assert setting.items() <= environment_under(cure, env=setting).items()


@pytest.mark.parametrize("template", ["mine", "[a]_%t_%h_%p.gpu"])
@pytest.mark.native
def test_finds_the_users_dump_and_leaves_it(cure, faulting, template):
    Path("dumps").mkdir()
    setting = {"CUDA_COREDUMP_FILE": f"dumps/{template}"}
    assert "kernel `gather`" in cure("run", "--", *faulting(), env=setting).stderr
    assert len(list(Path("dumps").iterdir())) == 1
    time.sleep(0.05)
    assert cure("run", "--", "true", env=setting).stderr == ""


def test_takes_no_dump_when_asked_or_under_mps(cure, tmp_path):
    mps = {"CUDA_MPS_PIPE_DIRECTORY": str(tmp_path)}
    assert "CURE_WATCH_DUMPS" not in environment_under(cure, "--no-dump")
    assert "CURE_WATCH_DUMPS" in environment_under(cure, env=mps)
    os.mkfifo("control")
    assert "CURE_WATCH_DUMPS" not in environment_under(cure, env=mps)
    assert "MPS" in cure("run", "--", "true", env=mps).stderr


@pytest.mark.native
def test_takes_no_dump_with_an_old_driver(cure, tmp_path):
    source = "int cuDriverGetVersion(int *version) { *version = 11080; return 0; }\n"
    source += "int cuInit(unsigned flags) { return 0; }"
    build = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", "libcuda.so.1"]
    subprocess.run(build, input=source, text=True, check=True)
    old = {"LD_LIBRARY_PATH": str(tmp_path)}
    assert "CURE_WATCH_DUMPS" not in environment_under(cure, env=old)
    assert cure("run", "--", "true", env=old).stderr.count("driver 525") == 1


def test_ends_a_process_that_hangs(cure, scene):
    result = cure("run", "--hang", "0.3", "--report", "kept", "--", *scene("hang"))
    (finding,) = cure.findings("explain", "kept")
    assert result.returncode == -signal.SIGKILL
    assert (finding["kind"], finding["kernel"]) == ("hang", "hang")
    assert Path(finding["launch"]["file"]).name == "scenes.c"


def test_compiling_a_kernel_is_no_hang(cure, scene):
    result = cure("run", "--hang", "0.3", "--", *scene("compiles"))
    assert (result.returncode, result.stderr) == (0, "")


def test_ends_a_process_that_it_cannot_follow_only_on_demand(cure, scene):
    command = [*cure.command, "run", "--hang", "0.1", "--", *scene("hang")]
    environment = {**os.environ, "STAND_IN_REFUSES_MARKS": "1"}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        assert "will not end it" in process.stderr.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(1)
        process.send_signal(signal.SIGRTMIN)
        assert "kernel `hang`" in process.stderr.read()


def test_a_kept_record_is_private(cure, scene):
    cure("run", "--report", "kept", "--no-dump", "--", *scene("fault"), umask=0)
    modes = {path.suffix: stat.S_IMODE(path.stat().st_mode) for path in Path("kept").iterdir()}
    assert modes == {".json": 0o600, ".record": 0o600}


def test_names_reports_by_host_rank_and_pid(cure, scene):
    cure("run", "--report", "kept", "--no-dump", "--", *scene("fault"), env={"RANK": "3"})
    (finding,) = cure.findings("explain", "kept")
    process = finding["process"]
    assert Path(f"kept/{process['host']}.rank3.{process['pid']}.json").exists()


def test_a_failure_that_was_asked_for_is_a_note(cure, scene):
    rule = "cuMemAlloc:1=OUT_OF_MEMORY"
    cure("run", "--fail", rule, "--report", "kept", "--", *scene("basic"))
    first = cure.findings("explain", "kept")[0]
    assert (first["severity"], first["name"]) == ("note", "CUDA_ERROR_OUT_OF_MEMORY")


@pytest.mark.usefixtures("scene")
def test_swaps_the_runtime(cure, nvcc, cuda_13):
    Path("main.cu").write_text(
        "#include <dlfcn.h>\n"
        'int main() { cudaGetLastError(); return !dlsym(RTLD_DEFAULT, "cure_runtime_reason"); }'
    )
    for linkage in ("shared", "static"):
        subprocess.run([nvcc, "--cudart", linkage, "main.cu", "-o", linkage], check=True)
    assert cure("run", "--runtime", "--", "./shared").returncode == 0
    assert (
        cure("run", "--", "./shared", env={"LD_LIBRARY_PATH": str(cuda_13 / "lib")}).returncode == 1
    )
    assert "--cudart shared" in cure("run", "--runtime", "--", "./static").stderr
