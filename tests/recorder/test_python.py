"""Python's stacks, in each version of CPython, on the stand-in driver."""

import pytest
from recording import HERE, line_of

pytestmark = pytest.mark.native
SCRIPT = HERE / "stacks.py"
VERSIONS = ["3.10", "3.11", "3.12", "3.13", "3.14", "3.15", "3.13t", "3.14t"]
every_version = pytest.mark.parametrize("version", VERSIONS)


@pytest.fixture
def play(watch, build, nvidia, need, unsanitized, version):
    python = nvidia / f"recorder-python{version}/bin/python3"
    need(python.exists(), f"CPython {version} in $CURE_NVIDIA")
    return lambda scene: watch.record(
        python, SCRIPT, build / "tests/lib/librecorder-plugin.so", scene
    )


def python_frames(record, launch):
    return [(f["function"], f["line"]) for f in record.frames(launch) if "python" in f]


NESTED = [
    ("__init__", line_of(SCRIPT, "innermost")),
    ("générateur", line_of(SCRIPT, "generator")),
    ("<lambda>", line_of(SCRIPT, "through C")),
    ("nested", line_of(SCRIPT, "through C")),
]


@every_version
def test_native_frames_are_followed_by_pythons(play):
    record = play("nested")
    for launch in record["launches"]:
        assert python_frames(record, launch) == [*NESTED, ("<module>", line_of(SCRIPT, "scene"))]
    frames = record.frames(record["launches"][0])
    assert (frames[0]["function"], frames[-1]["file"]) == ("plugin_launch", str(SCRIPT))
    assert not any("PyEval" in frame.get("function", "") for frame in frames)
    assert record["omissions"] == []


@every_version
def test_code_that_takes_the_place_of_other_code(play):
    record = play("recycled")
    innermost = [next(f for f in record.frames(k) if "python" in f) for k in record["launches"]]
    assert [(f["file"], f["line"]) for f in innermost] == [
        (f"/données/格{i}😀.py", i % 7 + 1) for i in range(200)
    ]


@every_version
def test_each_thread_has_its_own_frames(play):
    record = play("threads")
    assert len(record["launches"]) == 1200
    assert all(python_frames(record, launch)[:4] == NESTED for launch in record["launches"])


@every_version
def test_an_interpreter_may_end_while_a_thread_launches(play):
    assert play("daemon")["process"]["launches"] >= 300


@pytest.mark.parametrize("version", ["3.12"])
def test_a_deep_stack_keeps_its_inner_frames(play):
    record = play("deep")
    frames = python_frames(record, record["launches"][0])
    assert (frames[0], len(frames)) == (NESTED[0], 256)


@pytest.mark.parametrize("version", ["3.12"])
def test_a_backward_pass_has_the_line_that_waits_for_it(play):
    record = play("backward")
    first, second, unrelated = record["launches"]
    assert record.lines(first, "stacks.py")[0] == line_of(SCRIPT, "first backward")
    assert record.lines(second, "stacks.py")[0] == line_of(SCRIPT, "second backward")
    assert all(("python" in f) == ("waiting" in f) for f in record.frames(first))
    assert python_frames(record, unrelated) == []


@pytest.mark.parametrize("version", ["3.9"])
def test_other_interpreters_are_left_alone(play):
    record = play("nested")
    assert python_frames(record, record["launches"][0]) == []
    assert "CPython 3.10 to 3.15" in record["omissions"][0]
