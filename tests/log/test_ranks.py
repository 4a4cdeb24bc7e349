"""The logs of a job: which rank failed first, and which only followed."""

import pytest

ILLEGAL = "RuntimeError: CUDA error: an illegal memory access was encountered"
CUBLAS = "RuntimeError: CUDA error: CUBLAS_STATUS_EXECUTION_FAILED when calling `cublasSgemm()`"
TIMEOUT = "Watchdog caught collective operation timeout: WorkNCCL(SeqNum=8, OpType=ALLREDUCE)"
TRACEBACK = 'Traceback (most recent call last):\n  File "train.py", line 3\nValueError: bad batch'


def write(folder, logs):
    for name, text in logs.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text + "\n")
    return folder


def ranks(findings):
    return [(finding["process"]["rank"], finding["follows"]) for finding in findings]


@pytest.mark.parametrize(
    "prefix",
    [
        "[rank{}]: ",
        "[Rank {}] ",
        "{}: ",
        "[1,{}]<stderr>:",
        "(VllmWorker rank={} pid=70) ",
        "[2025-01-01 10:00:00 TP{}] ",
    ],
)
def test_ranks_are_told_apart_by_prefix(cure, prefix):
    lines = {0: TIMEOUT, 1: TIMEOUT, 3: ILLEGAL, 2: TIMEOUT}
    log = "".join(f"{prefix.format(rank)}{line}\n" for rank, line in lines.items())
    first, others = cure.findings("explain", input=log)
    assert ranks([first, others]) == [(3, False), (0, True)]
    assert any(line.startswith("ranks 0-2 report it") for line in others["evidence"])


@pytest.mark.parametrize(
    "name",
    ["rank{}.log", "job/none_x1/attempt_0/{}/stderr.log", "log/workerlog.{}", "1/rank.{}/stderr"],
)
def test_ranks_are_told_apart_by_file(cure, tmp_path, name):
    logs = {name.format(rank): ILLEGAL if rank == 2 else TIMEOUT for rank in range(4)}
    first, others = cure.findings("explain", write(tmp_path, logs))
    assert ranks([first, others]) == [(2, False), (0, True)]
    assert first["input"] == str(tmp_path / name.format(2))
    assert others["count"] == 3


def test_one_rank_does_not_poison_another(cure):
    log = f"[rank0]: {ILLEGAL}\n[rank1]: {CUBLAS}\n"
    assert ranks(cure.findings("explain", input=log)) == [(0, False), (1, False)]
    assert ranks(cure.findings("explain", input=log.replace("rank1", "rank0"))) == [
        (0, False),
        (0, True),
    ]


def test_a_fault_after_the_timeout_did_not_cause_it(cure):
    log = f"[rank1]: 2025-01-01 10:20:00 {ILLEGAL}\n[rank0]: 2025-01-01 10:00:00 {TIMEOUT}\n"
    assert ranks(cure.findings("explain", input=log)) == [(0, False), (1, False)]


def test_a_failure_long_before_the_lost_peer_has_its_own_reason(cure):
    lost = "n1:70:71 [2] NCCL WARN socketProgress: Connection closed by remote peer n1<5513>"
    log = ["n1:70:71 [1] NCCL INFO group.cc:64 -> 2", *["step"] * 6, lost]
    findings = cure.findings("explain", input="\n".join(log))
    assert [(f.get("name"), f["id"]) for f in findings] == [
        ("ncclSystemError", None),
        (None, "peer-closed-connection"),
    ]


def test_a_rank_that_raised_any_exception_is_named(cure, tmp_path):
    logs = {"rank0.log": TIMEOUT, "rank1.log": TRACEBACK, "rank2.log": f"{TIMEOUT}\n{TRACEBACK}"}
    (finding,) = cure.findings("explain", write(tmp_path, logs))
    assert finding["cause"] == "failed-rank"
    assert finding["summary"].startswith("rank 1 raised an exception")


@pytest.mark.parametrize("lines", [1, 2])
def test_a_traceback_that_is_cut_off_is_not_blamed(cure, tmp_path, lines):
    logs = {"rank0.log": TIMEOUT, "rank1.log": "\n".join(TRACEBACK.splitlines()[:lines])}
    (finding,) = cure.findings("explain", write(tmp_path, logs))
    assert finding["cause"] is None


def test_a_long_traceback_is_blamed(cure, tmp_path):
    head, frame, error = TRACEBACK.splitlines()
    logs = {"rank0.log": TIMEOUT, "rank1.log": "\n".join([head, *[frame] * 300, error])}
    (finding,) = cure.findings("explain", write(tmp_path, logs))
    assert finding["cause"] == "failed-rank"


def test_a_silent_rank_is_named_and_not_blamed(cure, tmp_path):
    logs = {"rank0.log": TIMEOUT, "rank1.log": TIMEOUT, "rank2.log": "step 7"}
    (finding,) = cure.findings("explain", write(tmp_path, logs))
    assert finding["cause"] is None
    assert "these logs have no such report from rank 2" in finding["evidence"]


def test_a_thousand_files_with_one_error_give_one_finding(cure, tmp_path):
    logs = {f"rank{rank}.log": f"2025-01-01 10:00:01 {ILLEGAL}" for rank in range(1000)}
    logs["rank617.log"] = f"2025-01-01 10:00:00 {ILLEGAL}"
    (finding,) = cure.findings("explain", write(tmp_path, logs))
    assert finding["count"] == 1000
    assert "ranks 0-999 report it, rank 617 first" in finding["evidence"]
    assert len(cure("explain", tmp_path).stdout.splitlines()) < 20


def test_without_times_no_file_is_called_first(cure, tmp_path):
    (finding,) = cure.findings(
        "explain", write(tmp_path, {"rank0.log": ILLEGAL, "rank1.log": ILLEGAL})
    )
    assert "ranks 0-1 report it" in finding["evidence"]


def test_hidden_and_linked_folders_are_passed_over(cure, tmp_path):
    write(tmp_path, {"a/b/out.log": ILLEGAL, ".git/notes": CUBLAS})
    (tmp_path / "a/loop").symlink_to(tmp_path)
    assert [(f["value"], f["count"]) for f in cure.findings("explain", tmp_path)] == [(700, 1)]
