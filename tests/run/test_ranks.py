"""Which collective a job is stuck in, and why, on stand-ins for the driver and for NCCL."""

import json
import shlex
import signal

import pytest
from answers import place
from jobs import Job, wait_until
from recording import HERE, line_of

pytestmark = pytest.mark.native
FOREVER = "sleep:100000"


def line(mark):
    return f"rank_steps.c:{line_of(HERE / 'rank_steps.c', mark)}"


@pytest.fixture
def start(cure, build, tmp_path):
    """Starts a rank for each script, under one cure or, as on many machines, each under its own."""

    def job(*scripts, options=(), each=False):
        run = shlex.join([*cure.command, "run", "--report", str(tmp_path / "kept"), *options, "--"])
        program = f"{run * each} {build}/tests/bin/rank-steps {len(scripts)}"
        ranks = "".join(f"RANK={n} {program} {script} & " for n, script in enumerate(scripts))
        launcher = ["sh", "-c", f"trap : TERM; {ranks} wait; wait"]
        return Job(launcher if each else [*shlex.split(run), *launcher])

    return job


@pytest.fixture
def ask(cure):
    return lambda job: json.loads(cure("status", "--json", job.process.pid).stdout)


@pytest.fixture
def interrupted(cure, start, ask, tmp_path):
    """Ends a job once `cure status` has a finding, and returns what is then saved."""

    def run(*scripts, cause=None, **options):
        with start(*scripts, **options) as job:
            wait_until(lambda: [f for f in ask(job)["findings"] if f["cause"] == cause])
            job.end(signal.SIGTERM)
            findings = cure.findings("explain", tmp_path / "kept")
            assert options or job.output().count(f"error: {findings[-1]['summary']}") == 1
        return findings

    return run


@pytest.mark.parametrize("each", [False, True])
def test_a_size_that_differs_on_one_rank(interrupted, each):
    usual = "reduce:8 wait reduce:10560! wait"
    scripts = usual, "reduce:8 wait opened:1! wait", usual
    (finding,) = interrupted(*scripts, cause="collective-mismatch", each=each)
    assert (finding["process"]["rank"], place(finding["source"])) == (1, line("opens"))
    assert finding["summary"] == (
        "the collectives do not match: all-reduce of 1 float on rank 1, "
        "but all-reduce of 10,560 floats on ranks 0, 2"
    )
    assert finding["evidence"][1].startswith(
        "ranks 0, 2: collective 2, all-reduce of 10,560 floats"
    )
    assert line("reduces") in finding["evidence"][1]


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        ("reduce:4!", "broadcast:4!", "collective 1, broadcast of 4 floats with root 0"),
        ("send:4!", "receive:8!", "transfer 1, receive of 8 floats from peer 0"),
        ("reduce:1 reduce:4!", "capture:1 replay replay", "2, all-reduce of 1 float in a graph"),
        ("reduce:0 reduce:2!", "reduce:3!", "collective 1, all-reduce of 2 floats"),
    ],
)
def test_of_two_ranks_that_differ_neither_is_blamed(interrupted, first, second, words):
    scripts = (f"{steps} wait {FOREVER}" for steps in (first, second))
    (finding,) = interrupted(*scripts, cause="collective-mismatch")
    assert (finding["process"], words in " ".join(finding["evidence"])) == (None, True)


@pytest.mark.parametrize("each", [False, True])
@pytest.mark.parametrize(("step", "words"), [("reduce", "an all-reduce"), ("receive", "a receive")])
def test_a_rank_that_never_came(interrupted, step, words, each):
    scripts = f"reduce:1 {step}:4! wait", f"reduce:1 wait {FOREVER}"
    (finding,) = interrupted(*scripts, cause="absent-rank", each=each)
    assert finding["summary"] == f"rank 0 waits in {words} that rank 1 never joined"
    assert (finding["process"]["rank"], place(finding["source"])) == (1, line("sleeps"))


def test_ranks_that_wait_on_different_communicators(interrupted):
    scripts = "split reduce:4! wait", "split world reduce:4! wait"
    (finding,) = interrupted(*scripts, cause="absent-rank")
    assert "wait for each other" in finding["fixes"][0]


def test_a_rank_that_ended_first(interrupted):
    (finding,) = interrupted("reduce:4! wait", "exit:3", "reduce:4! wait", each=True, cause=None)
    assert finding["summary"] == "rank 1 ended first, and ranks 0, 2 wait in an all-reduce"
    assert (finding["cause"], finding["evidence"][0]) == ("failed-rank", "rank 1: exited with 3")


def test_a_rank_that_faulted_first(interrupted):
    scripts = "reduce:4! wait", f"launch:fault reduce:4 wait {FOREVER}"
    fault, ranks = interrupted(*scripts, cause="failed-rank")
    assert (fault["kind"], fault["process"]["rank"], ranks["follows"]) == ("fault", 1, True)


def test_ranks_that_agree_are_not_blamed(interrupted):
    (finding,) = interrupted("reduce:4! wait", "reduce:4! wait")
    assert finding["summary"] == "ranks 0-1 wait in an all-reduce, which every rank has enqueued"


def test_a_slow_rank_is_no_error(cure, start, ask, tmp_path):
    with start("reduce:4 sleep:5000 wait", "sleep:5000 reduce:4 wait") as job:
        (finding,) = wait_until(lambda: ask(job)["findings"])
        assert (finding["severity"], finding["cause"]) == ("note", "absent-rank")
        assert (job.end(), job.output()) == (0, "")
    assert cure.findings("explain", tmp_path / "kept") == []


def test_hang_says_whom_it_waited_for_and_takes_no_dump(start, tmp_path):
    with start("reduce:4! wait", "sleep:3000", options=["--hang", "1"]) as job:
        job.end()
        assert job.output().startswith("error: rank 0 waits in an all-reduce that rank 1 never")
    assert list((tmp_path / "kept").glob("*.core")) == []


def test_like_ranks_share_a_row(cure, start, ask):
    with start(*["reduce:4! wait"] * 2, FOREVER, "reduce:4! wait") as job:
        wait_until(lambda: [f for f in ask(job)["findings"] if f["cause"]])
        _, waiting, absent, *_ = cure("status", job.process.pid).stdout.splitlines()
    assert all(w in waiting for w in ("ranks 0-1, 3", line("waits"), "cuCtxSynchronize", "1, all-"))
    assert (absent.startswith("rank 2 "), line("sleeps") in absent) == (True, True)


def test_a_running_job_is_joined_through_its_folder(cure, start, tmp_path):
    with start("reduce:4! wait", FOREVER, each=True):
        wait_until(lambda: "rank 1 has yet to join" in cure("explain", tmp_path / "kept").stdout)
        assert len(json.loads(cure("status", "--json", tmp_path / "kept").stdout)["processes"]) == 2


def test_a_missing_or_damaged_file_is_named(cure, interrupted, tmp_path):
    interrupted(FOREVER, *["reduce:4! wait"] * 3, cause="absent-rank")
    (missing,), (damaged,) = ((tmp_path / "kept").glob(f"*.rank{n}.*.state") for n in (2, 3))
    missing.unlink()
    damaged.write_bytes(damaged.read_bytes()[:200])
    done = cure("explain", tmp_path / "kept")
    assert (done.returncode, damaged.name in done.stderr) == (2, True)
    assert "rank 1 waits in an all-reduce that rank 0 never joined" in done.stdout
    assert "ranks 2-3: no file, or none that can be read" in done.stdout
