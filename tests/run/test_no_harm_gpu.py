"""A program that faults on a real GPU ends under `cure run` as it does alone, and is reported."""

import functools
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from answers import FAULTS, marked, place

pytestmark = pytest.mark.gpu

KINDS = ["store", "load", "atomic", "trap", "assert", "asserts", "misaligned", "shared", "stack"]
POSITIONS = ["only", "followed", "graph", "busy", "threads"]
ASKS = ["device", "stream", "event", "query", "copy", "free", "exit"]

# Each kind meets each way of asking, and the position moves on with both, so every pair occurs.
MATRIX = [
    (kind, POSITIONS[(i + j) % len(POSITIONS)], ask)
    for i, kind in enumerate(KINDS)
    for j, ask in enumerate(ASKS)
]
REPEATS = int(os.environ.get("CURE_REPEATS", "50"))


@functools.cache
def alone(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def line_with(file, words):
    lines = (FAULTS / file).read_text().splitlines()
    (number,) = (n for n, line in enumerate(lines, 1) if words in line)
    return f"{Path(file).name}:{number}"


@pytest.fixture
def as_alone(watch):
    """Runs a command under cure, checks that it ends as it does alone, and returns its findings."""

    def run(*command):
        expected, outcome = alone(*command), watch(*command)
        # Beside another test's dump, a program alone can miss its own fault.
        if "cudaSuccess" in expected.stdout and expected.stdout != outcome.stdout:
            alone.cache_clear()
            expected = alone(*command)
        assert (outcome.status, outcome.stdout) == (expected.returncode, expected.stdout)
        return outcome.findings

    return run


@pytest.mark.parametrize(("kind", "position", "ask"), MATRIX)
def test_matrix(as_alone, compiled, kind, position, ask):
    (finding,) = as_alone(compiled("matrix"), kind, position, ask)
    assert (finding["kind"], finding["kernel"]) == ("fault", f"bad_{kind}")
    assert place(finding["launch"]) == marked("matrix.cu", "launch", "all")
    assert kind == "stack" or place(finding["source"]) == marked("matrix.cu", "fault", kind)


@pytest.mark.parametrize("repeat", range(REPEATS))
@pytest.mark.parametrize("case", ["store", "trap", "assert"])
def test_a_fault_in_the_only_kernel(as_alone, compiled, case, repeat):
    command = compiled("last"), case
    (finding,) = as_alone(*command)
    assert (finding["name"], finding["kernel"]) == (alone(*command).stdout.strip(), "fail")
    assert place(finding["launch"]) == line_with("last.cu", "<<<")


@pytest.mark.parametrize("repeat", range(REPEATS))
def test_one_bad_launch_among_threads(as_alone, compiled, repeat):
    (finding,) = as_alone(compiled("threads"))
    assert (finding["name"], finding["kernel"]) == ("cudaErrorIllegalAddress", "copy_one")
    assert place(finding["launch"]) == line_with("threads.cu", "<<<")


def cuda_errors(stderr):
    return re.findall(
        r"^[\w.]+: (?:Triton Error \[CUDA\]|CUDA (?:driver )?error): (.*)", stderr, re.M
    )[:1]


@pytest.mark.parametrize("repeat", range(REPEATS // 10))
@pytest.mark.parametrize(
    ("file", "kernel", "launch"),
    [
        ("mistakes/inductor.py", "triton_", "out = net("),
        ("mistakes/stream_race.py", "_kernel", "# LAUNCH"),
    ],
)
def test_an_assertion_in_pytorch(watch, python, file, kernel, launch, repeat):
    expected, outcome = alone(*python(file)), watch(*python(file))
    assert outcome.status == expected.returncode
    assert cuda_errors(outcome.stderr) == ["device-side assert triggered"]
    assert cuda_errors(expected.stderr) == ["device-side assert triggered"]
    finding = outcome.findings[0]
    assert (finding["name"], kernel in finding["kernel"]) == ("cudaErrorAssert", True)
    assert line_with(file, launch) in map(place, finding["launch"]["stack"])


@pytest.mark.parametrize("repeat", range(REPEATS // 25))
def test_a_fault_under_a_profiler(watch, python, monkeypatch, repeat):
    monkeypatch.setenv("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    command = python("mistakes/healthy.py", "prof", "bad")
    expected, outcome = alone(*command), watch(*command)
    assert (outcome.status, outcome.stdout) == (expected.returncode, expected.stdout)
    assert outcome.findings[0]["name"] == "cudaErrorAssert"
    assert "no dump was taken: a profiler" in outcome.stderr


def test_training_gives_the_same_bits(as_alone, python, monkeypatch):
    monkeypatch.setenv("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    assert as_alone(*python("mistakes/healthy.py", "prof")) == []


def test_memory_that_was_done_without_is_not_blamed_for_a_typo(as_alone, python):
    assert as_alone(*python("mistakes/oom_retry.py", "typo")) == []


def test_a_second_fault_after_a_reset(as_alone, compiled):
    findings = as_alone(compiled("no_harm"), "reset")
    assert findings[0]["kernel"] == "poke"


@pytest.mark.parametrize("case", ["variable", "heap"])
def test_a_valid_pointer_that_was_never_allocated_is_not_blamed(as_alone, compiled, case):
    (finding,) = as_alone(compiled("no_harm"), case)
    assert [argument["suspect"] for argument in finding["arguments"]] == [False, False]


def test_a_kernel_that_waits_for_the_host_is_not_held_up(as_alone, compiled):
    assert as_alone(compiled("no_harm"), "persistent") == []


def test_a_child_that_outlives_cure(cure, compiled):
    script = '(while [ -d "$CURE_WATCH_FOLDER" ]; do sleep 0.1; done; "$0" store) &'
    result = cure("run", "--", "sh", "-c", script, compiled("last"))
    assert result.stdout == "cudaErrorIllegalAddress\n"


def test_a_child_that_cannot_see_the_folder(cure, compiled):
    script = 'CURE_WATCH_FOLDER=/elsewhere "$0" store'
    result = cure("run", "--", "sh", "-c", script, compiled("last"))
    assert result.stdout == "cudaErrorIllegalAddress\n"


def test_a_child_of_another_user(cure, compiled):
    if os.getuid() != 0:
        pytest.skip("only root can become another user")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        program = shutil.copy(compiled("last"), folder)
        as_nobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
        assert cure("run", "--", *as_nobody, program, "store").stdout == "cudaErrorIllegalAddress\n"


def test_a_percent_sign_in_the_temporary_folder(as_alone, compiled, monkeypatch, tmp_path):
    program = compiled("last")
    (tmp_path / "50%p").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "50%p"))
    assert as_alone(program, "store")[0]["source"]


@pytest.mark.parametrize("flags", ["gzip_compress", "log_only"])
def test_the_users_flags(as_alone, compiled, monkeypatch, flags):
    monkeypatch.setenv("CUDA_COREDUMP_GENERATION_FLAGS", f"{flags},skip_global_memory")
    assert as_alone(compiled("last"), "store")[0]["source"]


def test_the_driver_aborts_on_request(watch, compiled):
    outcome = watch(compiled("last"), "store", options=["--abort"])
    assert (outcome.status, outcome.stdout, outcome.findings[0]["kernel"]) == (-6, "", "fail")
