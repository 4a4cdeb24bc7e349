"""--guard finds the errors that do not fault, and leaves correct programs alone, on a real GPU."""

import subprocess
import sys

import pytest
from answers import FAULTS, marked, place

pytestmark = pytest.mark.gpu
GUARD = ["--guard"]
FREED = "use-after-free"


@pytest.fixture
def silent(compiled):
    return compiled("silent")


@pytest.mark.parametrize(
    ("case", "cause", "options"),
    [
        *((case, "overrun", []) for case in ("one_past", "read_past", "in_struct", "victim")),
        ("after_free", FREED, []),
        ("async_free", FREED, []),
        ("odd_size", "overrun", ["--guard-align", "1"]),
        ("before", "overrun", ["--guard-start"]),
    ],
)
def test_a_fault_in_cuda(watch, silent, case, cause, options):
    outcome = watch(silent, case, options=GUARD + options)
    (finding,) = outcome.findings
    assert (outcome.status, finding["cause"]) == (1, cause)
    assert place(finding["source"]) == marked("silent.cu", "fault", case)
    assert place(finding["launch"]) == marked("silent.cu", "launch", case)
    assert ("made at" in outcome.stderr, "freed at" in outcome.stderr) == (True, cause == FREED)


@pytest.mark.parametrize("case", ["odd_size", "before"])
def test_a_damaged_canary(watch, silent, monkeypatch, case):
    outcome = watch(silent, case, options=GUARD)
    (finding,) = outcome.findings
    assert (outcome.status, outcome.stdout, finding["cause"]) == (1, "cudaSuccess\n", "overrun")
    assert place(finding["candidates"][0]) == marked("silent.cu", "launch", case)

    monkeypatch.setenv("CUDA_LAUNCH_BLOCKING", "1")
    (finding,) = watch(silent, case, options=GUARD).findings
    assert place(finding["launch"]) == marked("silent.cu", "launch", case)


@pytest.mark.parametrize(
    "case", ["store_mask", "load_mask", "half_size", "stale_graph", "cupy_overrun"]
)
def test_a_fault_in_a_framework(watch, python, case):
    outcome = watch(*python("silent.py", case), options=GUARD)
    (finding,) = outcome.findings
    assert (outcome.status, finding["cause"]) == (1, FREED if case == "stale_graph" else "overrun")
    assert place(finding["launch"]) == marked("silent.py", "launch", case)
    if case != "cupy_overrun":
        assert place(finding["source"]) == marked("silent.py", "fault", case)
        assert "a tensor of" in outcome.stderr


@pytest.mark.alone
def test_a_graph_that_replays_a_cached_tensor(watch, python):
    outcome = watch(*python("mistakes/graph_freed.py", "keep"), options=GUARD)
    assert [finding["cause"] for finding in outcome.findings] == [FREED]
    assert "graph_freed.py:4 in __init__ and freed at" in outcome.stderr
    assert "graph_freed.py:13" in outcome.stderr


@pytest.fixture
def unchanged(watch):
    def run(*command):
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as alone:
            outcome = watch(*command, options=GUARD)
            assert (outcome.stdout, outcome.findings) == (alone.communicate()[0], [])
        assert (alone.returncode, outcome.status) == (0, 0)
        return outcome

    return run


@pytest.mark.parametrize(
    "case", ["streams", "graphs", "attributes", "texture", "shared", "persistent", "reset"]
)
def test_correct_cuda(unchanged, compiled, case):
    assert "cure: guarded" not in unchanged(compiled("guarded", "-lcuda"), case).stderr


def test_many_tiny_allocations(unchanged, compiled):
    assert "of 100000 allocations" in unchanged(compiled("guarded", "-lcuda"), "tiny").stderr


@pytest.mark.alone
def test_a_program_that_fills_the_gpu(watch, compiled):
    outcome = watch(compiled("guarded", "-lcuda"), "full", options=GUARD)
    assert (outcome.status, outcome.stdout, outcome.findings) == (0, "0 wrong\n", [])


@pytest.mark.parametrize(
    "case",
    [
        *("torchvision_models", "timm_models", "transformers_models", "cupy_arrays", "jax_arrays"),
        *("libraries", "streams", "graphs", "reduce_overhead", "shared", "tma"),
        pytest.param("out_of_memory", marks=pytest.mark.alone),
    ],
)
def test_correct_python(unchanged, python, case):
    module = case.partition("_")[0] if case.endswith(("_models", "_arrays")) else "torch"
    assert "own cache" not in unchanged(*python("guarded.py", case, module=module)).stderr


def test_two_ranks_with_nccl(unchanged, python, monkeypatch):
    monkeypatch.setenv("NCCL_SOCKET_IFNAME", "lo")
    python("guarded.py")
    launcher = sys.executable, "-m", "torch.distributed.run", "--standalone", "--nproc-per-node=2"
    assert len(unchanged(*launcher, FAULTS / "guarded.py", "nccl").stdout.split()) == 3
