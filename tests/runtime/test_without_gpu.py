"""The open runtime with no driver and on a stand-in, and what it exports."""

import os
import platform
import re
import shlex
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CASES = re.findall(r"^CASE\((\w+)\)", (HERE / "stand_in/cases.c").read_text(), re.M)


def run(program, *arguments, folders):
    command = [*shlex.split(os.environ.get("CURE_EMULATOR", "")), program, *arguments]
    environment = {**os.environ, "LD_LIBRARY_PATH": ":".join(map(str, folders))}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


def symbols(library, *flags):
    listing = subprocess.check_output(["nm", "--defined-only", *flags, library], text=True)
    return set(re.findall(r" [A-Z] (\S+)", listing))


@pytest.mark.parametrize("case", CASES)
def test_on_a_stand_in_driver(case, build):
    if "a_closed_" in case and b"__tsan_" in (build / "lib/cure/libcudart.so.13").read_bytes():
        pytest.skip("ThreadSanitizer keeps a closed library's atexit handlers")
    folders = build / "lib/cure", build / "tests/lib/runtime"
    finished = run(build / "tests/bin/runtime-stand-in", "", case, folders=folders)
    assert (finished.returncode, finished.stdout) == (0, f"{case}:\n"), finished.stderr


@pytest.mark.parametrize("major", [12, 13])
def test_no_function_crashes_on_zeros(major, build):
    if os.environ.get("CURE_EMULATOR") or platform.machine() != "x86_64":
        pytest.skip("passes the zeros as x86-64 does")
    command = build / "tests/bin/loader-probe", "calls", build / f"lib/cure/libcudart.so.{major}"
    finished = run(*command, folders=[build / "tests/lib/runtime"])
    answers = finished.stdout.splitlines()
    assert finished.returncode == 0 and len(answers) > 330, finished.stderr


def test_with_no_driver_the_reason_says_what_was_looked_for(build):
    if Path("/dev/nvidiactl").exists():
        pytest.skip("needs a machine with no NVIDIA driver")
    finished = run(build / "tests/bin/example-saxpy", folders=[])
    assert finished.stderr.startswith(
        "cudaLibraryLoadData: no NVIDIA driver: looked for libcuda.so.1"
    )


@pytest.mark.parametrize("major", [12, 13])
def test_every_symbol_of_nvidias_is_exported_in_its_version(major, build, toolkit):
    name = f"libcudart.so.{major}"
    ours = symbols(build / "lib/cure" / name, "-D")
    assert symbols(toolkit("newest" if major == 13 else 12) / "lib" / name, "-D") - ours == set()
    assert {s for s in ours if not s.startswith(("cuda", "__cuda", name))} == {
        f"cure_runtime_reason@@{name}"
    }


def test_the_archive_has_the_same_names_and_no_others(build):
    shared = {name.split("@")[0] for name in symbols(build / "lib/cure/libcudart.so.13", "-D")}
    assert symbols(build / "lib/cure/libcudart_static.a", "-g") == shared - {"libcudart.so.13"}


def test_the_docs_list_what_is_not_supported():
    sources = "".join(path.read_text() for path in HERE.parents[1].glob("src/runtime/*.c"))
    refusing = re.findall(
        r"(\w+)\([^()]*\) \{[^}]*FINISH\(\s*(?:undocumented|fail\(cudaErrorNotSupp)", sources
    )
    manual = (HERE.parents[1] / "docs/runtime.md").read_text()
    assert len(refusing) == 7
    assert [name for name in refusing if name not in manual] == []
