"""The recorder on a real driver."""

import json
import shutil
import subprocess
import sys

import pytest
from recording import HERE, line_of, values

pytestmark = pytest.mark.gpu
FAULTS = HERE.parent / "faults"


@pytest.mark.parametrize("option", ["-cudart=shared", "-default-stream=per-thread"])
def test_the_launches_of_either_runtime(watch, compiled, option):
    record = watch.record(compiled("faults", option))
    assert record["process"]["launches"] == 40
    last = record["launches"][-1]
    assert (last["kernel"], last["complete"]) == ("_Z8innocentPfi", True)
    assert values(last) == [record["allocations"][0]["address"], 1024]
    assert len(record.lines(last, "faults.cu")) >= 2
    assert (record["failures"], record["omissions"]) == ([], [])


def test_refused_calls_have_reasons(watch, compiled):
    for case, reason in [
        ("unchecked_launch", "2048 threads a block, the limit is 1024"),
        ("long_copy", "8192 bytes into a 4096-byte allocation"),
    ]:
        record = watch.record(compiled("faults"), case)
        watch.paths()[0].unlink()
        (failure,) = record["failures"]
        assert failure["reason"] == reason
        assert line_of(FAULTS / "faults.cu", f"launch: {case}") in record.lines(
            failure, "faults.cu"
        )
        assert "log" in failure or record["process"]["driver_version"] < 12090


@pytest.mark.parametrize(
    ("source", "cases"),
    [
        ("faults", ["wild_index", "after_free", "misaligned", "assertion", "graph"]),
        ("more_faults", ["trapped", "deep", "wild_call"]),
    ],
)
def test_a_dump_changes_nothing_that_the_program_sees(watch, compiled, source, cases):
    program = compiled(source)
    for case in cases:
        plain = watch.run(program, case, env={"LD_PRELOAD": ""})
        watched = watch.run(program, case, dumps=True)
        assert plain.returncode == 1
        assert (watched.returncode, watched.stdout) == (1, plain.stdout), case
    assert len(list(watch.folder.glob("*.core"))) == len(cases)


@pytest.mark.alone
def test_marks_show_progress_through_a_long_queue(watch, compiled):
    variables = {"CURE_WATCH_PROGRESS": "1"}
    command, env = watch.command(compiled("more_faults"), "long_queue", env=variables)
    readings = []
    with subprocess.Popen(command, env=env) as process:
        while process.poll() is None:
            readings += [
                json.loads(watch.tool("progress", p).stdout or "{}") for p in watch.paths()
            ]
    waiting = [
        progress
        for progress in readings
        if progress.get("launches") == 61 and progress["blocked_since"]
    ]
    assert all(progress["exact"] for progress in waiting)
    assert len({progress["completions"] for progress in waiting}) > 5


def record_framework(watch, name):
    pytest.importorskip({"pytorch": "torch"}.get(name, name))
    variables = {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
    done = watch.run(sys.executable, HERE / "frameworks.py", name, env=variables)
    assert done.returncode == 0, done.stderr
    return max(map(watch.read, watch.paths()), key=lambda record: len(record["launches"]))


def comes_from(record, launch, mark):
    return record.lines(launch, "frameworks.py")[:1] == [line_of(HERE / "frameworks.py", mark)]


@pytest.mark.parametrize("name", ["cupy", "jax"])
def test_python_lines(watch, name):
    record = record_framework(watch, name)
    assert comes_from(record, record["launches"][-1], name)


def test_pytorch_with_its_profiler_a_graph_and_a_backward_pass(watch):
    record = record_framework(watch, "pytorch")
    launches = record["launches"]
    assert sum(comes_from(record, launch, "pytorch") for launch in launches) >= 2
    (replay,) = (launch for launch in launches if "replay" in launch)
    assert comes_from(record, record.kernels(replay)[0], "captured")
    assert launches[-1]["thread"] != record["process"]["pid"]
    assert comes_from(record, launches[-1], "backward")


@pytest.mark.alone
@pytest.mark.parametrize(
    ("tool", "words", "launches"),
    [
        (["ncu", "--clock-control", "none", "-c", "1"], "innocent", 0),  # its hooks come first
        (["compute-sanitizer"], "SUMMARY", 40),
    ],
)
def test_nvidias_tools_work_inside(watch, compiled, need, tool, words, launches):
    done = watch.run(need(shutil.which(tool[0]), tool[0]), *tool[1:], compiled("faults"))
    assert words in done.stdout
    assert "cudaSuccess" in done.stdout
    assert sum(watch.read(path)["process"].get("launches", 0) for path in watch.paths()) == launches
