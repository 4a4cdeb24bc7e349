"""What the recorder keeps of a program, on the stand-in driver."""

import json
import shutil
import signal
import subprocess
import time

import pytest
from recording import HERE, line_of, values


def line(mark):
    return line_of(HERE / "scenes.c", mark)


def test_a_launch_is_kept_with_its_arguments_and_stack(watch):
    record = watch.record("recorder-scenes", "basic")
    (launch,) = record["launches"]
    (memory,) = record["allocations"]
    assert launch["kernel"] == "_Z4fillPfi"
    assert (launch["grid"], launch["block"], launch["shared_bytes"]) == ([4, 2, 1], [32, 1, 1], 16)
    assert values(launch) == [memory["address"], 7]
    assert launch["thread"] == record["process"]["pid"]
    assert abs(launch["time"] / 1e6 - time.time()) < 300
    assert [(f["function"], f["line"], "inlined" in f) for f in record.frames(launch)[:4]] == [
        ("inlined", line("launch"), True),
        ("with_odd_frame", line("inlined"), False),
        ("basic", line("odd frame"), False),
        ("main", line("play"), False),
    ]
    assert record["omissions"] == []


def test_every_form_of_launch(watch):
    extended, packed, bare = watch.record("recorder-scenes", "forms")["launches"]
    assert (extended["grid"][0], extended["block"][0], values(extended)[1]) == (3, 64, 1)
    assert values(packed)[1] == 2
    assert values(bare) == [None, None]
    assert (packed["stream"], bare["stream"]) == (1, 2)
    assert [(k["ordinal"], "ordinal_slack" in k) for k in (packed, bare)] == [(2, False), (3, True)]


def test_the_grid_ids_of_launches_that_overlap_are_within_their_bounds(watch):
    rows = watch.run("recorder-scenes", "overlaps").stdout.splitlines()
    ids = dict(map(int, row.split()) for row in rows)
    launches = watch.read()["launches"]
    assert len(launches) == len(ids) == 8 * 180
    for launch in launches:
        assert 0 <= ids[values(launch)[1]] - launch["ordinal"] <= launch.get("ordinal_slack", 0)


def test_a_kernel_that_takes_anothers_handle_has_its_own_name(watch):
    launches = watch.record("recorder-scenes", "reload")["launches"]
    assert [launch["kernel"] for launch in launches] == ["_Z4fillPfi", "other"]


def test_a_synchronisation_covers_only_what_it_waited_for(watch):
    launches = watch.record("recorder-scenes", "completion")["launches"]
    assert len(launches) == 7
    assert [values(k)[1] for k in launches if k.get("complete")] == [1, 3, 5, 7]


def test_allocations_have_their_places(watch):
    record = watch.record("recorder-scenes", "allocations")
    first, gone, *mapped = record["allocations"]
    assert (first["live"], first["kind"], gone["size"]) == (True, "device", 1 << 20)
    assert "live" not in gone
    assert record.lines(gone["allocated"], "scenes.c")[0] == line("allocate")
    assert record.lines(gone["freed"], "scenes.c")[0] == line("free")
    assert (gone["allocated"].get("after_launch", 0), gone["freed"]["after_launch"]) == (0, 1)
    assert ["live" in piece for piece in mapped] == [False, False, True]


def test_a_reset_frees_what_belongs_to_the_context(watch):
    record = watch.record("recorder-scenes", "allocations", 1)
    assert [a["kind"] for a in record["allocations"] if "live" in a] == ["mapped"]


def test_the_oldest_freed_allocations_give_way(watch):
    record = watch.record("recorder-scenes", "churn")
    assert [a["size"] for a in record["allocations"]] == [4096, *range(10001 - 4096, 10001)]


def test_too_many_live_allocations_are_owned_up_to(watch):
    record = watch.record("recorder-scenes", "churn", 70000)
    assert record["allocations_lost"]
    assert "more live allocations" in record["omissions"][0]


def test_failures_are_folded_and_given_reasons(watch):
    record = watch.record("recorder-scenes", "failures")
    threads, copy, free, memory, null = record["failures"]
    assert (threads["function"], threads["status"], threads["count"]) == ("cuLaunchKernel", 1, 3)
    assert threads["reason"] == "2048 threads a block, the limit is 1024"
    assert (threads["kernel"], threads["log"]) == ("_Z4fillPfi", "too many threads")
    assert record.lines(threads, "scenes.c")[0] == line("too many threads")
    assert copy["reason"] == "8192 bytes into a 4096-byte allocation"
    assert free["reason"] == "the pointer is 8 bytes into a 4096-byte allocation"
    assert (memory["requested"], memory["free"], memory["total"]) == (1 << 40, 1 << 29, 1 << 30)
    assert "log" not in memory
    assert null["status"] == 400
    assert [launch["kernel"] for launch in record["launches"]] == ["hang"]


def test_a_replay_has_the_kernels_that_its_graph_had_then(watch):
    record = watch.record("recorder-scenes", "graphs")
    replays = record["launches"]
    kernels = [record.kernels(replay) for replay in replays]
    assert [[values(k)[1] for k in run] for run in kernels] == [[1, 2, 3], [1, 2, 5], [1, 2, 4]]
    assert record.lines(kernels[0][0], "scenes.c")[0] == line("capture")
    assert record.lines(replays[0], "scenes.c")[0] == line("replay")


@pytest.mark.parametrize(
    ("variables", "rank"),
    [
        ({}, -1),
        ({"SLURM_PROCID": "1", "RANK": "5"}, 5),
        ({"OMPI_COMM_WORLD_RANK": "3", "RANK": "captain"}, 3),
    ],
)
def test_the_rank_is_that_of_the_innermost_launcher(watch, variables, rank):
    process = watch.record("recorder-scenes", "basic", env=variables)["process"]
    assert process["rank"] == rank
    assert process["command"].endswith("recorder-scenes basic")


def test_the_record_survives_sigkill(watch):
    assert watch.run("recorder-scenes", "killed").returncode == -signal.SIGKILL
    assert values(watch.read()["launches"][0])[1] == 9


def test_the_record_stops_growing(watch):
    watch.record("recorder-scenes", "many", 1_000_000)
    (path,) = watch.paths()
    size = path.stat()
    path.unlink()
    record = watch.record("recorder-scenes", "many", 2_000_001)
    assert watch.paths()[0].stat().st_blocks < size.st_blocks * 1.05
    assert size.st_size < 64 << 20
    assert values(record["launches"][-1])[1] == record["process"]["launches"] == 2_000_001
    assert "launches_lost" not in record


def test_unfinished_launches_that_leave_the_ring_are_owned_up_to(watch):
    record = watch.record("recorder-scenes", "many", 20000, "unsynchronised")
    assert record["launches_lost"]
    assert all(values(k)[1] == k["number"] for k in record["launches"])


def observe(watch, arguments, variables, settled):
    """Returns the progress and the record of an endless scene, once its progress has settled."""
    command, env = watch.command("recorder-scenes", *arguments, env=variables)
    with subprocess.Popen(command, env=env) as process:
        try:
            progress, deadline = {}, time.time() + 60
            while not (progress.get("launches") == 2 and settled(progress)):
                assert time.time() < deadline, progress
                for path in watch.paths():
                    progress = json.loads(watch.tool("progress", path).stdout or "{}")
            assert progress["pid"] == process.pid
            return progress, watch.read()
        finally:
            process.kill()


@pytest.mark.parametrize("stuck", [0, 1])
def test_marks_follow_the_gpu_while_the_host_sleeps(watch, stuck):
    progress, record = observe(
        watch,
        ["sleeps", stuck],
        {"CURE_WATCH_PROGRESS": "1"},
        lambda progress: progress["completions"] and progress["outstanding"] == stuck,
    )
    assert progress["exact"]
    assert ["complete" in launch for launch in record["launches"]] == [True, not stuck]


@pytest.mark.parametrize(("dumps", "complete"), [(False, [True, False]), (True, [False])])
def test_marks_never_clear_the_kernel_that_faulted(watch, dumps, complete):
    record = watch.record(
        "recorder-scenes", "fault", 1, env={"CURE_WATCH_PROGRESS": "1"}, dumps=dumps
    )
    assert ["complete" in launch for launch in record["launches"]][-len(complete) :] == complete


@pytest.mark.parametrize("blocking", [False, True])
def test_a_hang_can_be_seen_from_outside(watch, blocking):
    variables = {"CUDA_LAUNCH_BLOCKING": "1"} if blocking else {}
    progress, record = observe(
        watch, ["hang"], variables, lambda progress: progress["blocked_since"]
    )
    assert (progress["outstanding"], progress["completions"], progress["exact"]) == (1, 1, 0)
    (wait,) = record["waits"]
    assert wait["function"] == ("cuLaunchKernel" if blocking else "cuCtxSynchronize")
    assert ("returned" in record["launches"][1]) != blocking


def test_a_library_that_takes_anothers_place_has_its_own_frames(watch, build, tmp_path):
    plugins = [shutil.copy(build / "tests/lib/librecorder-plugin.so", tmp_path / n) for n in "ab"]
    record = watch.record("recorder-scenes", "plugins", *plugins)
    modules = [record.frames(launch)[0]["module"] for launch in record["launches"]]
    assert modules == [str(plugin) for plugin in plugins]


def test_a_program_that_was_rebuilt_since_gives_no_lines(watch, build, tmp_path):
    plugin = shutil.copy(build / "tests/lib/librecorder-plugin.so", tmp_path / "plugin")
    assert watch.run("recorder-scenes", "plugins", plugin).returncode == 0
    shutil.copy(build / "tests/bin/recorder-scenes", plugin)
    record = watch.read()
    assert set(record.frames(record["launches"][0])[0]) == {"module", "offset"}


def test_a_kept_record_is_kept_again_unchanged(watch, tmp_path):
    record = watch.record("recorder-scenes", "graphs")
    copy = tmp_path / "copy.record"
    copy.write_text(json.dumps(record, indent=2))
    assert watch.read(copy) == record


@pytest.mark.parametrize(
    ("launched", "kept", "lost"),
    [(100, range(100), False), (1100, range(76, 1100), True), (-100, [], False)],
    ids=["few", "too many", "finished"],
)
def test_a_busy_stream_does_not_push_out_one_that_has_stopped(watch, launched, kept, lost):
    record = watch.record("recorder-scenes", "left_behind", launched)
    unfinished = [launch for launch in record["launches"] if not launch.get("complete")]
    assert [values(launch)[1] for launch in unfinished] == list(kept)
    assert record.get("launches_lost", False) == lost
    for launch in unfinished[:1]:
        assert record.lines(launch, "scenes.c")[0] == line_of(HERE / "scenes.c", "left behind")
