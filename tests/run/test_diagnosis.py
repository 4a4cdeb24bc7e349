"""What is concluded from records and dumps that `cure run --report` kept on an H100 or H200."""

import lzma
import os
from pathlib import Path

import pytest
from answers import answers, place

KEPT = Path(__file__).parent / "kept"
NAMES = sorted(path.name.removesuffix(".record.xz") for path in KEPT.glob("*.record.xz"))


@pytest.mark.parametrize("name", NAMES)
def test_prints_the_stored_report(cure, restore, stored, name):
    stored(KEPT / f"{name}.txt", cure("explain", ".", cwd=restore(name)).stdout)


@pytest.mark.parametrize("name", sorted(set(NAMES) & set(answers()) - {"embedding"}))
def test_names_the_launch(diagnose, name):
    assert place(diagnose(name)["launch"]) == answers()[name].launch_line


@pytest.mark.parametrize(
    ("name", "states"),
    [
        ("wild_index", ["live", "live", "live"]),
        ("after_free", ["freed", None]),
        ("host_pointer", ["host", None]),
        ("misaligned", ["misaligned", None]),
        ("null_pointer", ["null", None]),
    ],
)
def test_describes_pointers(diagnose, name, states):
    assert [argument["state"] for argument in diagnose(name)["arguments"]] == states


def test_sees_a_pointer_to_another_gpu(diagnose):
    finding = diagnose("wild_index", lambda record: record["allocations"][0].update(device=1))
    assert [argument["state"] for argument in finding["arguments"]] == ["live", "other-gpu", "live"]


def test_does_not_call_a_pointer_bad_when_allocations_were_lost(diagnose):
    finding = diagnose("host_pointer", lambda record: record.update(allocations_lost=True))
    assert finding["arguments"][0]["state"] == "unknown"


def test_only_the_grid_id_tells_equal_launches_apart(diagnose):
    def forget_ordinals(record):
        for launch in record["launches"]:
            del launch["ordinal"]

    assert diagnose("same_arguments")["launch"]["line"] == 131
    finding = diagnose("same_arguments", forget_ordinals)
    assert finding["launch"] is None
    assert [candidate["line"] for candidate in finding["candidates"]] == [129, 131, 132]


def test_names_the_captured_line_though_either_replay_may_be_guilty(diagnose):
    def replay_again_elsewhere(record):
        launches = record["launches"]
        at = next(i for i, launch in enumerate(launches) if "replay" in launch)
        launches[at + 1].update(launches[at], number=22, stack=record["fault"]["stack"])

    finding = diagnose("graph", replay_again_elsewhere)
    assert (place(finding["launch"]), finding["launch"]["replay"]) == ("faults.cu:69", None)
    replays = [place(candidate["replay"]) for candidate in finding["candidates"]]
    assert replays == ["faults.cu:73", "faults.cu:92"]


def test_blames_no_launch_when_the_guilty_one_may_be_lost(diagnose):
    finding = diagnose("after_free", lambda record: record.update(launches_lost=True))
    assert finding["launch"] is None
    assert [place(candidate) for candidate in finding["candidates"]] == ["faults.cu:53"]


def test_a_launch_known_to_be_complete_is_no_candidate(diagnose):
    def complete_all_but_gather(record):
        for launch in record["launches"]:
            launch["complete"] = "gather" not in launch["kernel"]

    finding = diagnose("no_dump", complete_all_but_gather)
    assert (finding["kernel"], place(finding["launch"])) == ("gather", "faults.cu:48")


@pytest.mark.parametrize(
    "change",
    [
        {"function": "cuPointerGetAttribute"},
        {"function": "cuCtxEnablePeerAccess", "status": 704},
        {"function": "cuMemFree", "status": 4},
    ],
)
def test_says_nothing_of_harmless_failures(cure, restore, change):
    folder = restore("long_copy", lambda record: record["failures"][0].update(change))
    assert cure.findings("explain", folder) == []


def test_says_nothing_of_an_allocation_that_a_library_did_without(cure, restore):
    def move_into_a_library(record):
        for frame in record["frames"]:
            frame["module"] = "/usr/lib/libframework.so"

    assert cure.findings("explain", restore("out_of_memory", move_into_a_library)) == []


def test_reads_a_record_from_a_pipe(cure):
    record = lzma.decompress((KEPT / "long_copy.record.xz").read_bytes())
    assert [finding["kind"] for finding in cure.findings("explain", input=record)] == ["call"]


def test_reports_a_line_once(diagnose):
    finding = diagnose("long_copy", lambda record: record["failures"].extend(record["failures"]))
    assert finding["count"] == 2


def test_the_demo_is_the_report_in_the_readme(cure):
    root = Path(__file__).parent.parent.parent
    report = cure("explain", "lookup.core", cwd=root / "examples").stdout
    assert "launched at lookup.cu:28" in report
    assert report in (root / "README.md").read_text()


@pytest.mark.parametrize("size", [0, 3, 5000])
@pytest.mark.parametrize("path", [".", "gpu.core"])
def test_a_truncated_dump_does_not_hide_the_record(cure, restore, size, path):
    folder = restore("after_free")
    os.truncate(folder / "gpu.core", size)
    (finding,) = cure.findings("explain", path, cwd=folder)
    assert finding["name"] == "cudaErrorIllegalAddress"
    assert "faults.cu:53" in map(place, finding["candidates"])
    assert any("dump is of no use" in line for line in finding["evidence"])


def test_memory_of_another_gpu_is_valid_once_peers_have_access(diagnose):
    def move_to_a_peer(record):
        record["allocations"][0]["device"] = 1
        record["process"]["reaches_peers"] = True

    assert {a["state"] for a in diagnose("wild_index", move_to_a_peer)["arguments"]} == {"live"}


def test_says_nothing_of_memory_that_a_framework_got_at_the_next_try(cure, restore):
    def fail_in_a_library(record):
        for frame in record["frames"]:
            frame["module"] = "/usr/lib/libframework.so"
        record["process"].update(exited=1, exit_status=1)

    def try_again(record):
        fail_in_a_library(record)
        record["allocations"][-1]["allocated"]["time"] = record["failures"][-1]["last_time"] + 1

    assert len(cure.findings("explain", restore("out_of_memory", fail_in_a_library))) == 1
    assert cure.findings("explain", restore("out_of_memory", try_again)) == []
