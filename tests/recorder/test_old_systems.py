"""The recorder on drivers older and newer than ours, and on an old glibc."""

import os
import re
import subprocess

import pytest
from recording import values

KERNELS = """
struct Large { char bytes[5000]; };
extern "C" __global__ void none() {}
extern "C" __global__ void mixed(char a, int *b, short c) { *b = a + c; }
extern "C" __global__ void large(char a, int *b, short c, Large d) { *b = d.bytes[a + c]; }
"""


def old(version):
    return {"STAND_IN_VERSION": str(version)}


@pytest.mark.parametrize("version", [12000, 12020, 12040, 12050])
@pytest.mark.parametrize("scene", ["fault", "assertion"])
def test_a_small_dump_is_taken_and_the_program_goes_on(watch, version, scene):
    alone = watch.run("recorder-scenes", scene, env={**old(version), "LD_PRELOAD": ""})
    watched = watch.run("recorder-scenes", scene, env=old(version), dumps=True)
    assert (watched.returncode, watched.stdout) == (alone.returncode, alone.stdout)
    assert len(list(watch.folder.glob("*.core"))) == 1
    assert {"fault", "assert"} & {launch["kernel"] for launch in watch.read()["launches"]}


@pytest.mark.parametrize("users", [{}, {"CUDA_ENABLE_LIGHTWEIGHT_COREDUMP": "0"}])
def test_the_variables_of_driver_525_do_not_outlast_its_start(watch, users):
    done = watch.run("recorder-scenes", "shows_environment", env=old(12000) | users, dumps=True)
    assert dict(re.findall(r"^(CUDA_\w*COREDUMP\w*)=(.*)", done.stdout, re.M)) == users
    assert "CURE_WATCH_DUMPS" in done.stdout


@pytest.mark.parametrize(
    ("version", "hang", "flags"),
    [
        (12050, False, 0x1F),
        (13020, False, 0x3F),
        (13030, False, 0x400000BF),
        (13050, False, 0x400001BF),
        (13050, True, 0x4000013F),
    ],
)
def test_newer_drivers_get_the_flags_that_they_know(watch, version, hang, flags):
    env = (
        old(version)
        | {"STAND_IN_SHOWS_FLAGS": "1"}
        | ({"CURE_WATCH_PROGRESS": "1"} if hang else {})
    )
    done = watch.run("recorder-scenes", "allocate", env=env, dumps=True)
    assert int(done.stdout.split()[0], 16) == flags


@pytest.fixture(scope="module")
def image(need, nvidia, tmp_path_factory):
    """Returns a function that compiles the kernels with CUDA 12.4."""
    nvcc = need(next(nvidia.glob("doctor-12/bin/nvcc"), None), "nvcc 12")
    folder = tmp_path_factory.mktemp("images")
    (folder / "kernels.cu").write_text(KERNELS)

    def compile_with(flags):
        path = folder / re.sub(r"\W", "", flags)
        if not path.exists():
            subprocess.run([nvcc, *flags.split(), folder / "kernels.cu", "-o", path], check=True)
        return path

    return compile_with


@pytest.mark.parametrize(
    "flags",
    ["-cubin -arch=sm_70", "-fatbin -arch=sm_90", "-fatbin -arch=sm_80 -Xfatbin -compress-all"],
)
@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("none", []),
        ("mixed", [(0, 1), (8, 8), (16, 2)]),
        ("large", [(0, 1), (8, 8), (16, 2), (18, 5000)]),
    ],
)
def test_names_and_arguments_come_from_the_cubin(watch, image, flags, name, layout):
    record = watch.record("recorder-scenes", "from_image", image(flags), name, env=old(12020))
    (launch,) = record["launches"]
    assert launch["kernel"] == name
    assert [(offset, size) for offset, size, _ in launch["arguments"]] == layout
    assert values(launch)[:3:2] == [3, 5][: len(layout)]
    assert record["omissions"] == []


@pytest.mark.parametrize("flags", ["-ptx -arch=sm_80", "-fatbin -arch=compute_80"])
def test_ptx_gives_the_name_alone(watch, image, flags):
    record = watch.record("recorder-scenes", "from_image", image(flags), "mixed", env=old(12020))
    assert [(k["kernel"], k["arguments"]) for k in record["launches"]] == [("mixed", [])]
    assert "no cubin" in record["omissions"][0]


@pytest.mark.parametrize("scene", ["green_part", "green_whole"])
def test_a_fault_in_a_green_context_is_not_hidden(watch, scene):
    assert watch.run("recorder-scenes", scene, 1, dumps=True).stdout == "700\n"


@pytest.mark.parametrize(("scene", "complete"), [("green_part", False), ("green_whole", True)])
def test_only_the_primary_context_waits_for_all(watch, scene, complete):
    (launch,) = watch.record("recorder-scenes", scene, 0)["launches"]
    assert launch.get("complete", False) == complete


@pytest.mark.native
def test_it_loads_into_a_process_with_glibc_2_28(watch, need, nvidia):
    if "libasan" in subprocess.getoutput(f"ldd {watch.recorder}").replace("tsan", "asan"):
        pytest.skip("the sanitizers need this system's glibc")
    glibc = need(next(nvidia.glob("recorder-glibc/*/sysroot"), None), "glibc 2.28")
    python = need(next(nvidia.glob("recorder-python3.10/bin/python"), None), "Python 3.10")
    (loader,) = glibc.glob("lib64/ld-linux*")
    program = """if True:
        import ctypes, sys
        libc = ctypes.CDLL("libc.so.6")
        libc.gnu_get_libc_version.restype = ctypes.c_char_p
        print(libc.gnu_get_libc_version().decode(), "cure-watch" in open("/proc/self/maps").read())
    """
    arguments = "--library-path", glibc / "lib64", python.resolve(), "-c", program
    done = watch.run(os.fspath(loader), *arguments, env={"LD_BIND_NOW": "1"})
    assert (done.stdout, done.stderr) == ("2.28 True\n", "")
