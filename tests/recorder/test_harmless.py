"""The recorder changes nothing that a program does, unless it is asked to."""

import ctypes.util
import re
import resource
import subprocess
from collections import Counter

import pytest
from recording import HERE, line_of, values


def test_a_process_without_the_driver_leaves_no_file(watch):
    plain = watch.run("recorder-opener", env={"LD_PRELOAD": ""})
    assert "cuInit in default: absent, error" in plain.stdout
    assert watch.run("recorder-opener").stdout == plain.stdout
    assert list(watch.folder.iterdir()) == []


def test_functions_found_at_run_time_are_watched(watch, build):
    driver = build / "tests/lib/recorder/libcuda.so"
    plain = watch.run("recorder-opener", driver, env={"LD_PRELOAD": ""})
    assert plain.stdout.endswith("0\n0\n0\n801\n")
    assert watch.run("recorder-opener", driver).stdout == plain.stdout
    assert [launch["stream"] for launch in watch.read()["launches"]] == [1, 1, 2]


def test_without_its_folder_it_does_nothing(watch):
    command, env = watch.command("recorder-scenes", "allocate")
    del env["CURE_WATCH_FOLDER"]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("0\n" * 4, "")


@pytest.mark.native
def test_it_exports_only_its_hooks_and_needs_only_libc(watch):
    def listed(*command):
        return subprocess.check_output([*command, watch.recorder], text=True)

    symbols = {row.split()[-1] for row in listed("nm", "-D", "--defined-only").splitlines()}
    of_libc = {"dlsym", "dlclose", "poll", "vfprintf", "fprintf", "fwrite", "exit"}
    of_libc |= {"setenv", "unsetenv"}
    others = {s for s in symbols if not s.startswith(("cu", "nccl", "_"))}
    assert others == {*of_libc, "nvrtcCreateProgram"}
    needed = re.findall(r"NEEDED.*\[(.*?)[.-]", listed("readelf", "-d"))
    assert {n for n in needed if not n.endswith("san")} <= {"libc", "libdl", "libpthread", "ld"}


def test_threads(watch):
    record = watch.record("recorder-scenes", "threads", 1)
    assert list(Counter(k["thread"] for k in record["launches"]).values()) == [500] * 8
    assert record.lines(record["launches"][-1], "scenes.c") == [
        line_of(HERE / "scenes.c", "in a thread")
    ]
    assert sum("live" in allocation for allocation in record["allocations"]) == 1


def test_threads_that_end_give_their_slots_back(watch):
    assert watch.record("recorder-scenes", "threads", 200)["omissions"] == []


def test_a_forked_child_has_a_record_of_its_own(watch):
    assert watch.run("recorder-scenes", "forks").returncode == 0
    counts = sorted(watch.read(path)["process"]["launches"] for path in watch.paths())
    assert counts == [1] * 10 + [5000]


@pytest.mark.native
def test_exec_keeps_the_earlier_record(watch):
    assert watch.run("recorder-scenes", "execs").returncode == 0
    assert sorted(values(watch.read(p)["launches"][0])[1] for p in watch.paths()) == [1, 7]


def test_a_coroutine_is_not_unwound(watch):
    record = watch.record("recorder-scenes", "coroutine")
    assert record.frames(record["launches"][0]) == []
    assert "coroutine" in record["omissions"][0]


@pytest.mark.native
def test_jemalloc(watch, need, unsanitized):
    jemalloc = need(ctypes.util.find_library("jemalloc"), "jemalloc")
    done = watch.run("recorder-scenes", "forks", env={"LD_PRELOAD": f"{jemalloc}:{watch.recorder}"})
    assert (done.returncode, done.stderr, len(watch.paths())) == (0, "", 11)


def test_a_folder_that_is_missing_is_said_to_be(watch):
    watch.folder.rmdir()
    done = watch.run("recorder-scenes", "allocate")
    assert (done.returncode, done.stdout) == (0, "0\n" * 4)
    assert re.fullmatch(r"cure: process \d+ is not recorded: .*No such file.*\n", done.stderr)


def test_a_limit_on_the_size_of_files_raises_no_signal(watch):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    done = watch.run("recorder-scenes", "basic", preexec_fn=limit)
    assert (done.returncode, watch.paths()) == (0, [])
    assert "File too large" in done.stderr


def test_a_disk_that_fills_up_shortens_the_rings(watch):
    record = watch.record("recorder-scenes", "many", 30001, env={"STAND_IN_FULL_DISK": "1"})
    assert "disk was full" in record["omissions"][0]
    assert values(record["launches"][-1])[1] == 30001
    layout = (HERE / "../../src/format/record.h").read_text()
    steps = 2 + len(re.findall(r"X\(\w+, .*<< \d+\)", layout))  # one for each table
    assert watch.paths()[0].stat().st_blocks * 512 < steps << 16


@pytest.mark.parametrize("dumps", [False, True])
@pytest.mark.parametrize(("scene", "status"), [("fault", 700), ("assertion", 710)])
def test_a_fault_is_seen_as_it_is_without_dumps(watch, scene, status, dumps):
    done = watch.run("recorder-scenes", scene, dumps=dumps)
    assert done.stdout.splitlines() == [f"{status}"] * 2 + ["no flags"]
    record = watch.read()
    assert (record["fault"]["function"], record["fault"]["status"]) == ("cuCtxSynchronize", status)
    assert record["failures"] == []
    assert ["complete" in launch for launch in record["launches"]] == [False]
    assert "[stack]" in {mapping["name"] for mapping in record["mappings"]}


def test_a_program_that_never_waits_is_stopped_while_the_guilty_launch_is_kept(watch):
    assert watch.run("recorder-scenes", "never_waits", dumps=True).stdout == "700\n"
    assert watch.read()["launches"][0]["kernel"] == "fault"


def test_a_blocking_launch_that_faults_stays_under_suspicion(watch):
    record = watch.record("recorder-scenes", "fault", env={"CUDA_LAUNCH_BLOCKING": "1"})
    assert record["fault"]["function"] == "cuLaunchKernel"
    assert [launch["kernel"] for launch in record["launches"]] == ["fault"]


def test_a_dump_that_was_asked_for_is_no_fault(watch):
    assert watch.run("recorder-scenes", "asked_dump", dumps=True).stdout.startswith("0\n710\n")


def test_a_program_that_never_asks_exits_as_it_does_alone(watch):
    record = watch.record("recorder-scenes", "never_asks", dumps=True)
    assert (record["dump"]["status"], "fault" in record) == (700, False)
    assert len(list(watch.folder.glob("*.core"))) == 1


@pytest.mark.parametrize(("scene", "status"), [("fault", "700"), ("assertion", "710")])
def test_a_dump_that_fails_changes_no_status(watch, scene, status):
    done = watch.run("recorder-scenes", scene, dumps=True, env={"STAND_IN_NO_DUMP": "1"})
    assert (done.returncode, done.stdout.split()[:2]) == (0, [status] * 2)
    assert list(watch.folder.glob("*.core")) == []


def test_a_dump_that_starts_late_hides_no_fault(watch):
    done = watch.run("recorder-scenes", "fault", dumps=True, env={"STAND_IN_LATE": "1"})
    assert (done.returncode, done.stdout.split()[:2]) == (0, ["700"] * 2)


@pytest.mark.parametrize(("scene", "status"), [("fault", "700"), ("assertion", "710")])
def test_an_error_that_comes_first_waits_for_its_dump(watch, scene, status):
    done = watch.run("recorder-scenes", scene, dumps=True, env={"STAND_IN_ERROR_FIRST": "1"})
    assert (done.returncode, done.stdout.split()[:2]) == (0, [status] * 2)
    assert len(list(watch.folder.glob("*.core"))) == 1


def test_no_dump_starts_once_the_program_has_its_error(watch):
    late = {"STAND_IN_ERROR_FIRST": "1", "STAND_IN_LATE": "1"}
    done = watch.run("recorder-scenes", "lives_on", dumps=True, env=late)
    assert (done.returncode, done.stdout.split()[:2]) == (0, ["700"] * 2)
    assert list(watch.folder.glob("*.core")) == []


def test_no_dump_is_taken_beside_a_profiler(watch, build):
    profiler = build / "tests/lib/librecorder-profiler.so"
    assert watch.run("recorder-scenes", "profiled", profiler, dumps=True).stdout.startswith("710\n")
    assert "profiler" in watch.read()["dump"]["obstacle"]
    assert list(watch.folder.glob("*.core")) == []


def test_a_launch_does_not_wait_for_the_dynamic_loader(watch, build):
    done = watch.run("recorder-scenes", "loader_busy", build / "tests/lib/librecorder-plugin.so")
    assert (done.returncode, done.stdout) == (0, "0\n1\n")
    record = watch.read()
    assert all(record.lines(launch, "scenes.c") for launch in record["launches"])


@pytest.mark.parametrize("order", ["{quota}:{recorder}", "{recorder}:{quota}"])
def test_another_shim_keeps_working(watch, build, order):
    preload = order.format(quota=build / "tests/lib/librecorder-quota.so", recorder=watch.recorder)
    done = watch.run("recorder-scenes", "allocate", env={"LD_PRELOAD": preload})
    assert done.stdout.split() == ["0", "0", "2", "2"]
    assert len(watch.read()["allocations"]) == 3


def test_a_dump_that_is_cut_short_hides_no_fault(watch):
    done = watch.run("recorder-scenes", "fault", dumps=True, env={"STAND_IN_SHORT_DUMP": "1"})
    assert done.stdout.startswith("700\n")


def test_a_fault_that_the_driver_goes_on_hiding_is_returned(watch):
    done = watch.run("recorder-scenes", "fault", dumps=True, env={"STAND_IN_HIDES": "1"})
    assert (done.returncode, done.stdout[:4]) == (0, "700\n")


def test_an_exit_waits_until_the_driver_has_left_its_debugger(watch):
    done = watch.run("recorder-scenes", "fault", dumps=True, env={"STAND_IN_SLOW_END": "1"})
    assert (done.returncode, done.stdout[:4]) == (0, "700\n")


def test_a_process_that_is_not_watched_is_not_dumped(watch):
    done = watch.run("recorder-scenes", "fault", dumps=True, env={"LD_PRELOAD": ""})
    assert (done.returncode, done.stdout[:4], list(watch.folder.iterdir())) == (0, "700\n", [])


def test_the_program_finds_its_own_flags_for_dumps(watch):
    flags = {"CUDA_COREDUMP_GENERATION_FLAGS": "log_only, skip_local_memory"}
    done = watch.run("recorder-scenes", "fault", dumps=True, env=flags)
    assert done.stdout.splitlines() == ["700", "700", *flags.values()]
    assert len(list(watch.folder.glob("*.core"))) == 1


def test_the_stand_in_hides_a_fault_from_a_process_that_arms_dumps_alone(watch):
    armed = {
        "LD_PRELOAD": "",
        "CUDA_ENABLE_COREDUMP_ON_EXCEPTION": "1",
        "CUDA_COREDUMP_FILE": "/dev/null",
        "CUDA_COREDUMP_GENERATION_FLAGS": "skip_abort",
    }
    assert not watch.run("recorder-scenes", "fault", env=armed).stdout.startswith("700")


@pytest.mark.parametrize(
    ("rules", "statuses"),
    [
        ("cuMemAlloc 3 3 2 ", "0 2 0 0"),
        ("cuMemAlloc 4 18446744073709551615 700 ", "0 0 700 700"),
        ("cuMemAlloc 2 2 1 cuMemAlloc 5 5 2 ", "1 0 0 2"),
    ],
)
def test_calls_fail_on_request(watch, rules, statuses):
    done = watch.run("recorder-scenes", "allocate", env={"CURE_WATCH_FAIL": rules})
    assert done.stdout.split() == statuses.split()
    record = watch.read()
    assert all(failure["injected"] for failure in record["failures"])
    assert len(record["allocations"]) == 1 + statuses.split().count("0")
    assert "fault" not in record


def test_trace(watch, stored):
    variables = {"CURE_WATCH_TRACE": "1", "CURE_WATCH_FAIL": "cuMemFree 1 1 999 "}
    trace = watch.run("recorder-scenes", "failures", env=variables).stderr
    trace = re.sub(r"0x(?!7000000)\w{8,}", "ADDRESS", re.sub(r"(?m)^\[\d+\]", "[ID]", trace))
    stored(HERE / "trace.expected", trace)
