"""`cure run` on programs that go wrong on a real GPU, and on some that do not."""

import json
import shutil
import signal
import subprocess
import time

import pytest
from answers import answers, marked, place

pytestmark = pytest.mark.gpu

PYTHON_CASES = ("triton_store", "embedding")


@pytest.fixture
def command_of(compiled, python):
    def command(case):
        if case in PYTHON_CASES:
            return python("faults.py", case)
        if case.endswith("-no-lines"):
            return [compiled("faults", lines=False), case.removesuffix("-no-lines")]
        return [compiled("faults"), case]

    return command


ADDITIONS = {
    "wild_index": ["load through argument 1 (`table`)", "live 4 KiB allocation", "check the index"],
    "wild_index-no-lines": ["at offset 0x", "-lineinfo"],
    "after_free": ["is a 64 MiB allocation made at", "faults.cu:51", "faults.cu:52"],
    "host_pointer": ["is host memory that the GPU cannot reach"],
    "misaligned": ["is 2 bytes into a 4 KiB allocation"],
    "shared_overrun": ["outside its block's shared memory"],
    "assertion": ["< classes"],
    "graph": ["faults.cu:73"],
    "unchecked_launch": ["2048 threads", "1024"],
    "long_copy": ["8192", "4096"],
    "embedding": ["srcIndex < srcSelectDimSize", "an embedding table of 100 rows"],
}


@pytest.mark.parametrize("case", answers())
def test_gives_the_right_answer(watch, command_of, case):
    answer = answers()[case]
    outcome = watch(*command_of(case), options=["--hang", "2"] if case == "hang" else [])
    (finding,) = outcome.findings
    assert finding["kernel"] is answer.kernel or answer.kernel in finding["kernel"]
    assert place(finding["launch"]) == answer.launch_line
    for words in ADDITIONS.get(case, []):
        assert words in outcome.stderr
    if answer.status == "cudaSuccess":
        assert (finding["kind"], outcome.status) == ("call", 0)
        return

    assert finding["name"] == answer.status
    assert place(finding["source"]) == answer.device_line
    assert answer.block in (None, finding["block"])
    assert None in (answer.thread, finding["thread"]) or finding["thread"] == answer.thread
    assert outcome.status == (-signal.SIGKILL if case == "hang" else 1)
    if answer.status:
        assert answer.status in outcome.stdout or "Traceback" in outcome.stderr


@pytest.mark.parametrize(
    "case", ["called", "trapped", "asserts", "everywhere", "local_overrun", "null_pointer"]
)
def test_other_faults_are_what_the_program_sees_alone(watch, compiled, case):
    command = [compiled("more_faults"), case]
    alone = subprocess.run(command, capture_output=True, text=True)
    outcome = watch(*command)
    (finding,) = outcome.findings
    assert (outcome.status, outcome.stdout) == (alone.returncode, alone.stdout)
    assert finding["name"] == alone.stdout.strip()
    assert place(finding["source"]) == marked("more_faults.cu", "fault", case)
    assert place(finding["launch"]) == marked("more_faults.cu", "launch", case)


@pytest.mark.parametrize("case", ["deep", "wild_call"])
def test_a_broken_stack_still_names_the_launch(watch, compiled, case):
    outcome = watch(compiled("more_faults"), case)
    (finding,) = outcome.findings
    assert outcome.status != 0
    assert place(finding["launch"]) == marked("more_faults.cu", "launch", case)


@pytest.mark.parametrize("case", ["one_of_many", "two_streams", "same_arguments", "freed_among"])
def test_finds_the_very_launch(watch, compiled, case):
    (finding,) = watch(compiled("more_faults"), case).findings
    assert place(finding["launch"]) == marked("more_faults.cu", "launch", case)


@pytest.mark.parametrize("case", ["in_cublas", "in_a_thread", "twice_in_a_graph", "never_waits"])
def test_finds_the_launch_wherever_it_was_made(watch, compiled, case):
    outcome = watch(compiled("far_launches", "-lcublas"), case)
    assert outcome.stdout == "cudaErrorIllegalAddress\n"
    assert place(outcome.findings[0]["launch"]) == marked("far_launches.cu", "launch", case)
    assert ("cublasSaxpy" in str(outcome.findings[0]["launch"]["through"])) == (case == "in_cublas")


def test_finds_the_launch_on_the_open_runtime(watch, compiled):
    program = compiled("faults", "--cudart=shared")
    (finding,) = watch(program, "wild_index", options=["--runtime"]).findings
    assert place(finding["launch"]) == answers()["wild_index"].launch_line


@pytest.mark.parametrize("version", [12000, 12020])
@pytest.mark.parametrize("case", ["wild_index", "after_free", *PYTHON_CASES])
def test_the_ways_of_old_drivers_give_the_same_answer(watch, command_of, build, version, case):
    """This driver still has the old variables and attributes. That shows no more than that."""
    library = build / "tests/lib/librecorder-old-version.so"
    preload = f'LD_PRELOAD="$LD_PRELOAD:{library}" OLD_VERSION={version} exec "$@"'
    outcome = watch("sh", "-c", preload, "sh", *command_of(case))
    (finding,) = outcome.findings
    answer = answers()[case]
    assert finding["name"] == answer.status and answer.kernel in finding["kernel"]
    assert place(finding["launch"]) == answer.launch_line
    assert place(finding["source"]) == answer.device_line
    # PyTorch for CUDA 13 packs its cubins with zstd, which no such driver reads.
    for words in ["no cubin"] if case == "embedding" else ADDITIONS.get(case, []):
        assert words in outcome.stderr


@pytest.mark.parametrize("wait", ["stream", "device", "green"])
@pytest.mark.parametrize("options", [[], ["--guard"]])
def test_a_fault_in_a_green_context(watch, compiled, wait, options):
    program = compiled("green", "-lcuda")
    outcome = watch(program, wait, options=options)
    assert outcome.stdout.split()[:2] == ["cudaSuccess", "cudaErrorIllegalAddress"]
    (finding,) = outcome.findings
    assert "store" in finding["kernel"] and finding["launch"]["file"].endswith("green.cu")


def test_a_program_meets_the_failure_that_was_asked_for(watch, compiled):
    options = ["--fail", "cuMemAlloc:1=OUT_OF_MEMORY", "--trace"]
    outcome = watch(compiled("more_faults"), options=options)
    assert "size=4096) = CUDA_ERROR_OUT_OF_MEMORY (injected)" in outcome.stderr
    assert [finding["kind"] for finding in outcome.findings] == ["fault", "call"]


def test_lists_candidates_without_a_dump(watch, command_of):
    outcome = watch(*command_of("wild_index"), options=["--no-dump"])
    (finding,) = outcome.findings
    assert (outcome.stdout, finding["launch"]) == ("cudaErrorIllegalAddress\n", None)
    assert "faults.cu:48" in map(place, finding["candidates"])


def test_shows_where_the_memory_went(watch, compiled):
    (finding,) = watch(compiled("more_faults"), "out_of_memory").findings
    assert place(finding["launch"]) == marked("more_faults.cu", "launch", "out_of_memory")
    assert any("3 GiB in 3 allocations" in line for line in finding["evidence"])


@pytest.mark.parametrize(
    ("case", "module"),
    [
        ("cupy_kernel", "cupy"),
        ("jax_kernel", "jax"),
        ("backward", "torch"),
        ("compiled", "torch"),
        ("explicit_gradient", "torch"),
        ("replayed", "torch"),
    ],
)
def test_names_the_line_in_other_frameworks(watch, python, case, module):
    outcome = watch(*python("more_faults.py", case, module=module))
    assert outcome.status != 0
    assert outcome.findings[0]["kernel"]
    assert place(outcome.findings[0]["launch"]) == marked("more_faults.py", "launch", case)


@pytest.mark.parametrize(
    ("case", "module"),
    [("healthy_torch", "torch"), ("healthy_cupy", "cupy"), ("healthy_jax", "jax")],
)
def test_finds_nothing_in_a_healthy_framework(watch, python, case, module):
    outcome = watch(*python("more_faults.py", case, module=module))
    assert (outcome.status, outcome.findings) == (0, [])


def test_adds_nothing_to_a_healthy_program(watch, command_of):
    outcome = watch(*command_of("none"))
    assert (outcome.status, outcome.stdout, outcome.stderr) == (0, "cudaSuccess\n", "")


@pytest.mark.alone
def test_a_long_queue_is_no_hang(watch, compiled):
    program = compiled("more_faults")
    outcome = watch(program, "long_queue", options=["--hang", "1"])
    assert (outcome.status, outcome.findings) == (0, [])


def test_reports_on_demand(cure, command_of):
    command = [*cure.command, "run", "--", *command_of("hang")]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        for _ in range(60):
            time.sleep(1)
            process.send_signal(signal.SIGRTMIN)
            if process.poll() is not None:
                break
        process.kill()
        report = process.stderr.read()
    assert "kernel `wait_for`" in report
    assert "faults.cu:63" in report


LAUNCHERS = {
    "torchrun": ["torchrun", "--standalone", "--nproc-per-node", "2", "--no-python"],
    "mpirun": ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "2"],
}


@pytest.mark.parametrize("launcher", LAUNCHERS)
@pytest.mark.parametrize("side", ["outside", "inside"])
def test_leads_with_the_rank_that_failed_first(cure, compiled, need, tmp_path, launcher, side):
    need(shutil.which(launcher), launcher)
    # Rank 1 fails at once and lingers, so that the launcher lets rank 0 fail too.
    script = 'r=${RANK:-$OMPI_COMM_WORLD_RANK}; if [ $r = 1 ]; then "$0" assertion; touch done; '
    script += 'else until [ -e done ]; do sleep 0.1; done; "$0" wild_index; fi; true'
    ranks = ["sh", "-c", script, compiled("faults")]
    watcher = [*cure.command, "run", "--report", "kept", "--"]
    layers = [watcher, LAUNCHERS[launcher]]
    outer, inner = layers if side == "outside" else reversed(layers)
    subprocess.run([*outer, *inner, *ranks], cwd=tmp_path, timeout=120)

    assert len(list(tmp_path.glob("kept/*.rank[01].*.json"))) == 2
    findings = json.loads(cure("explain", "--json", tmp_path / "kept").stdout)["findings"]
    assert [(f["process"]["rank"], f["kernel"], f["brief"]) for f in findings] == [
        (1, "check_label", False),
        (0, "gather", True),
    ]
