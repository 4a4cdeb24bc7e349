"""What --guard does with allocations and streams, on the stand-in driver."""

import subprocess
import sys
from pathlib import Path

import pytest
from answers import place
from recording import HERE, line_of

pytestmark = pytest.mark.native
SCENES = HERE / "guard_scenes.c"
ROOT = Path(__file__).resolve().parents[2]


def line(mark):
    return f"guard_scenes.c:{line_of(SCENES, mark)}"


@pytest.fixture
def guard(cure, build, tmp_path):
    def run(*scene, options=("--guard",), env=None):
        command = build / "tests/bin/guard-scenes", *scene
        kept = tmp_path / "kept"
        done = cure("run", *options, "--no-dump", "--report", kept, "--", *command, env=env)
        done.findings = cure.findings("explain", kept)
        done.words = done.stdout.split()
        return done

    return run


@pytest.mark.parametrize(("size", "offset"), [(4000, 0), (4000, 3999), (4001, 4000), (2 << 20, 0)])
def test_a_write_inside_is_no_error(guard, size, offset):
    done = guard("writes", size, offset)
    assert (done.returncode, done.stdout, done.stderr, done.findings) == (0, "0\n", "", [])


@pytest.mark.parametrize(
    ("size", "offset", "options"),
    [
        (4000, 4000, []),
        (4004, 4032, []),
        (2 << 20, -1, []),
        (4004, 4004, ["--guard-align", "1"]),
        (4000, -1, ["--guard-start"]),
    ],
)
def test_an_overrun_faults(guard, size, offset, options):
    done = guard("writes", size, offset, options=["--guard", *options])
    assert (done.returncode, done.stdout) == (1, "700\n")
    assert done.findings[0]["name"] == "cudaErrorIllegalAddress"
    assert "the command exited with 0 after an error under --guard" in done.stderr


@pytest.mark.parametrize(
    ("offset", "side", "option"),
    [(4004, "past the end", "--guard-align 1"), (-1024, "before the start", "--guard-start")],
)
def test_a_write_that_does_not_fault_is_found_later(guard, cure, tmp_path, offset, side, option):
    done = guard("writes", 4004, offset)
    (finding,) = done.findings
    assert (done.returncode, done.stdout) == (1, "0\n")
    assert finding["summary"] == f"something wrote {side} of an allocation of 4,004 bytes"
    assert (finding["cause"], finding["kernel"], finding["launch"]) == ("overrun", None, None)
    assert [place(launch) for launch in finding["candidates"]] == [line("reads"), line("writes")]
    for words in (f"bytes {offset:,} to", line("allocates"), "later", "LAUNCH_BLOCKING=1", option):
        assert words in done.stderr
    (record,) = (tmp_path / "kept").glob("*.record")
    assert cure.findings("explain", record)[0]["candidates"] == finding["candidates"]


def test_blocking_launches_find_the_very_launch(guard):
    (finding,) = guard("writes", 4004, 4004, env={"CUDA_LAUNCH_BLOCKING": "1"}).findings
    assert finding["summary"].startswith("kernel `poke` wrote past the end")
    assert (place(finding["launch"]), finding["candidates"]) == (line("writes"), [])


def test_one_mistake_in_a_loop_is_one_finding(guard):
    done = guard("writes_in_a_loop")
    (finding,) = done.findings
    assert [(place(c), c["count"]) for c in finding["candidates"]] == [(line("writes again"), 1)]
    assert "found 300 times" in done.stderr
    assert line("frees again") in done.stderr


@pytest.mark.parametrize("ordered", [0, 1])
def test_use_after_free(guard, ordered):
    done = guard("after_free", ordered, 1)
    assert done.words[:2] == ["0", "700"]
    argument = done.findings[0]["arguments"][0]
    assert (argument["state"], line("frees") in argument["description"]) == ("freed", True)


def test_a_stale_pointer_that_is_not_used_is_no_error(guard):
    done = guard("after_free", 1, 0)
    assert done.words == ["0", "0", "1"]
    assert [finding["kind"] for finding in done.findings] == ["call"]
    assert "already freed" in done.findings[0]["summary"]


@pytest.mark.parametrize("stream_moves_on", [0, 1])
def test_memory_under_queued_work_goes_only_to_the_same_stream(guard, stream_moves_on):
    assert guard("streams", stream_moves_on).words == ["0", "1", "1"]


def test_a_graph_keeps_what_it_allocated_but_not_what_was_freed_under_it(guard):
    assert guard("graphs").stdout == "1\n0\n0 1\n0\n"


def test_nvidias_kernels_may_read_past_the_end_but_not_write(guard):
    assert guard("vendor", 0).words == ["0", "700"]
    assert guard("vendor", 1).words == ["700", "700"]


@pytest.mark.parametrize(
    ("budget", "guarded"), [(None, 33), ("8M", 5), (" 0.25 gib", 129), ("0", 1)]
)
def test_past_the_budget_allocations_are_counted(guard, budget, guarded):
    done = guard("tiny", 1000, 2, options=["--guard-memory", budget] if budget else ["--guard"])
    assert (done.returncode, done.words, done.findings) == (0, ["1000", "1"], [])
    assert done.stderr == (
        f"cure: guarded {guarded} of 1001 allocations; "
        f"{1001 - guarded} did not fit the budget, which --guard-memory sets\n"
    )


@pytest.mark.parametrize(("mebibytes", "fits"), [(1020, "1"), (1030, "0")])
def test_what_fits_alone_still_fits(guard, mebibytes, fits):
    done = guard("tiny", 30, mebibytes)
    assert done.words == ["30", fits]
    assert ("1 had to lie partly in the host's memory" in done.stderr) == (fits == "1")


def test_cached_memory_is_given_back(guard):
    done = guard("grows")
    assert (done.words, done.stderr) == (["1"], "")


def test_ranges_pitches_and_a_reset(guard):
    assert guard("layout").stdout == "1 4004 4032\n1024 3072\n0\n1\n"


def test_memory_is_shared_with_another_process(guard):
    assert guard("shares").stdout == "0 1\n400\n"


@pytest.mark.parametrize("repeat", range(3))
def test_threads(guard, repeat):
    done = guard("threads")
    assert (done.returncode, done.stdout, done.stderr) == (0, "0\n", "")


def test_an_inner_run_guards_too(cure, build):
    inner = [*cure.command, "run", "--no-dump", "--", build / "tests/bin/guard-scenes"]
    assert cure("run", "--guard-align", "4", "--", *inner, "writes", 4004, 4004).stdout == "700\n"


@pytest.mark.parametrize(
    "option", ["--guard-align=3", "--guard-align=8192", "--guard-memory=lots", "--guard-memory=-1"]
)
def test_a_bad_option(cure, option):
    done = cure("run", option, "--", "true")
    assert (done.returncode, f"{option.partition('=')[0]} takes" in done.stderr) == (2, True)


def test_the_kernel_compiles(nvcc, tmp_path):
    source = (ROOT / "src/recorder/intervene/guard/canary.c").read_text()
    text = source[source.index("kernel_text[] =") : source.index('"}\\n";') + 5]
    (tmp_path / "check.ptx").write_text("".join(text.split('"')[1::2]).replace("\\n", "\n"))
    for architecture in ("sm_75", "sm_120"):
        command = [nvcc, "-cubin", f"-arch={architecture}", "check.ptx"]
        assert subprocess.run(command, cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        (None, "backend:cudaMallocAsync"),
        ("expandable_segments:True", "expandable_segments:True,backend:cudaMallocAsync"),
        ("backend:native", "backend:native"),
    ],
)
@pytest.mark.usefixtures("unsanitized")
def test_python_keeps_its_own_sitecustomize_and_settings(cure, tmp_path, own, expected):
    (tmp_path / "sitecustomize.py").write_text("print('site')")
    (tmp_path / "torch.py").write_text(
        "import os, types\nprint(os.environ['PYTORCH_CUDA_ALLOC_CONF'])\n"
        "version = types.SimpleNamespace(cuda=None)"
    )
    setting = f"os.environ['PYTORCH_CUDA_ALLOC_CONF'] = '{own}'" if own else "pass"
    script = f"import os, sys; {setting}; import torch; print(sys.path)"
    env = {"PYTHONPATH": str(tmp_path), "ASAN_OPTIONS": "detect_leaks=0"}
    done = cure("run", "--guard", "--", sys.executable, "-c", script, env=env)
    assert done.stdout.split("\n")[:2] == ["site", expected]
    assert ("cure/python" in done.stdout, done.stderr) == (False, "")
