"""Servers, test suites, notebooks and ranks, on a real GPU with the real NCCL."""

import json
import signal
import sys
import time

import pytest
from answers import FAULTS, place
from jobs import Job, run_cells, wait_until

pytestmark = pytest.mark.gpu
SETTINGS = {
    "NCCL_SOCKET_IFNAME": "lo",
    "PYTHONUNBUFFERED": "1",
    "TORCH_NCCL_WAIT_TIMEOUT_DUMP_MILSEC": "200",  # or the watchdog takes a minute to abort
}


@pytest.fixture
def start(cure, tmp_path):
    def job(*command, options=()):
        run = [*cure.command, "run", "--report", tmp_path / "kept", *options, "--"]
        return Job([*run, *command], env=SETTINGS)

    return job


@pytest.fixture
def ask(cure):
    return lambda job: json.loads(cure("status", "--json", job.process.pid).stdout)


def test_a_server(cure, start, python, tmp_path):
    with start(*python("mistakes/server.py")) as job:
        job.wait_for("request 3: 500")
        began = time.monotonic()
        job.wait_for("must be restarted")
        print(f"reported after {time.monotonic() - began:.2f} s")
        assert cure.findings("explain", tmp_path / "kept")[0]["cause"] == "index-out-of-range"
        assert job.end(signal.SIGTERM) == 0
        assert job.output().count("table of 1,000 rows") == 1


def test_a_test_suite(watch, python):
    _, suite = python("mistakes/suite.py")
    options = "-p", "no:cacheprovider", "--noconftest", "-c", "/dev/null", "-q", "--tb=no"
    outcome = watch(sys.executable, "-m", "pytest", *options, suite)
    (finding,) = outcome.findings
    assert (outcome.status, finding["test"].partition("::")[2]) == (1, "test_pick_shape[8]")


def test_a_notebook(cure, python):
    python("", module="ipykernel")
    cells = (
        "import torch; table = torch.nn.Embedding(10, 4).cuda()",
        "ids = torch.tensor([3, 10]).cuda()\nrows = table(ids)\nrows.cpu()",
    )
    _, shown = run_cells([*cure.command, "run", "--", sys.executable], cells)
    print(shown)
    assert all(words in shown for words in ("table of 10 rows", "2 | rows = table(ids)", "restart"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_kernel_that_never_ends(start, ask, python, number):
    with start(*python("mistakes/spin.py")) as job:
        wait_until(lambda: [p for p in ask(job)["processes"] if p["waits_in"] and p["seconds"] > 1])
        job.wait_for("READY")
        time.sleep(1.5)
        job.signal(number)
        job.wait_for("error: kernel `splitk` has not ended")
        assert "spin.py:8" in job.output()


@pytest.fixture
def ranks(start, python):
    def job(file, *arguments, options=()):
        launcher = python(file)[0], "-m", "torch.distributed.run", "--standalone"
        return start(*launcher, "--nproc-per-node=2", FAULTS / file, *arguments, options=options)

    return job


@pytest.mark.parametrize(("bug", "lines"), [("skip", (17, 12)), ("empty", (12, 19))])
def test_collectives_that_do_not_match(cure, ranks, ask, tmp_path, bug, lines):
    """The first is ended by Ctrl-C, and the second by PyTorch's watchdog."""
    with ranks("mistakes/ranks.py", "nccl", bug, 600 if bug == "skip" else 8) as job:
        wait_until(lambda: [f for f in ask(job)["findings"] if f["cause"] == "collective-mismatch"])
        print(cure("status", job.process.pid).stdout)
        assert job.end(signal.SIGINT if bug == "skip" else None) != 0
        assert "error: the collectives do not match" in job.output()
    finding = cure.findings("explain", tmp_path / "kept")[0]
    assert finding["cause"] == "collective-mismatch"
    for rank, (row, line) in enumerate(zip(finding["evidence"], lines, strict=True)):
        assert (row.startswith(f"rank {rank}: "), f"ranks.py:{line} " in row) == (True, True)


def test_a_checkpoint_is_no_error(cure, ranks, ask, tmp_path):
    with ranks("mistakes/ranks.py", "nccl", "ckpt", 600) as job:
        wait_until(lambda: [p for p in ask(job)["processes"] if place(p["at"]) == "ranks.py:14"])
        (finding,) = wait_until(lambda: [f for f in ask(job)["findings"] if f["cause"]])
        began = time.monotonic()
        print(cure("status", job.process.pid).stdout, f"in {time.monotonic() - began:.2f} s")
        assert (finding["severity"], finding["process"]["rank"]) == ("note", 0)
        assert (job.end(), "error:" in job.output()) == (0, False)
    assert cure.findings("explain", tmp_path / "kept") == []


def test_a_rank_that_faults(cure, ranks, tmp_path):
    with ranks("mistakes/ranks.py", "nccl", "fault", 20) as job:
        assert job.end() != 0
    first, *others = cure.findings("explain", tmp_path / "kept")
    assert (first["cause"], first["process"]["rank"]) == ("index-out-of-range", 1)
    assert [other["cause"] for other in others] in ([], ["failed-rank"])


def test_hang_says_whom_a_graph_waited_for(cure, ranks, tmp_path):
    with ranks("graphed_ranks.py", options=["--hang", "8"]) as job:
        assert job.end() != 0
    (finding,) = cure.findings("explain", tmp_path / "kept")
    assert finding["summary"] == "rank 0 waits in an all-reduce that rank 1 never joined"
    assert (place(finding["source"]), "in a graph" in str(finding)) == ("graphed_ranks.py:21", True)
    assert list((tmp_path / "kept").glob("*.core")) == []
