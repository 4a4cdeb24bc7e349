"""The loader with NVIDIA's libraries and ours."""

import os
import platform
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
RELEASES = re.findall(r"^loader-(\S+)", (HERE / "nvidia.txt").read_text(), re.MULTILINE)
OURS = ["ours-12", "ours-13"]

# The release that brought a function, and the one that removed it.
LIFETIMES = {
    "cudaMalloc": (0, 99000),
    "cudaLaunch": (0, 10010),
    "cudaBindTexture": (0, 12000),
    "cudaThreadSynchronize": (0, 13000),
    "cudaGraphInstantiate": (10000, 99000),
    "cudaMallocAsync": (11020, 99000),
    "cudaWaitExternalSemaphoresAsync": (11020, 99000),
    "cudaLibraryLoadData": (12080, 99000),
    "cudaLogsCurrent": (13000, 99000),
}


def number(release):
    major, minor = map(int, release.split("."))
    return major * 1000 + minor * 10


@pytest.fixture
def find(need, build, nvidia):
    def file_of(release, pattern="libcudart.so.*"):
        if release in OURS:
            return build / f"lib/cure/libcudart.so.{release[-2:]}"
        if os.environ.get("CURE_EMULATOR"):
            pytest.skip("NVIDIA's libraries here are for another processor")
        found = next(nvidia.glob(f"loader-{release}/**/{pattern}"), None)
        return need(found, f"CUDA {release} in $CURE_NVIDIA", f"loader-{release}")

    return file_of


@pytest.fixture
def probe(program):
    def lines(*arguments, **variables):
        result = program("loader-probe", *arguments, **variables)
        assert result.returncode == 0, result.stderr
        return result.stdout.splitlines()

    return lines


@pytest.fixture
def calls(probe):
    """Calls every function with zeros. Returns whether each is there, and its status."""

    def of(runtime):
        rows = map(str.split, probe("calls", runtime, CUDA_VISIBLE_DEVICES="")[2:])
        return {name: (has == "1", status) for name, has, status in rows}

    if Path("/dev/nvidiactl").exists():
        pytest.skip("with a driver, NVIDIA's runtimes follow null pointers")
    if os.environ.get("CURE_EMULATOR") or platform.machine() != "x86_64":
        pytest.skip("passes the zeros as x86-64 does")
    return of


@pytest.mark.parametrize("release", RELEASES)
def test_tells_the_file_and_the_version(probe, find, release):
    runtime = find(release)
    assert probe("open", runtime.parent) == [str(runtime.resolve()), str(number(release))]


@pytest.mark.parametrize("release", RELEASES)
def test_a_missing_function_is_an_error(calls, find, release):
    results = calls(find(release))
    assert {status for has, status in results.values() if not has} == {"cudaErrorNotSupported"}
    assert results["cudaDeviceSynchronize"] == (True, "cudaErrorInsufficientDriver")
    for name, (first, removed) in LIFETIMES.items():
        assert results[name][0] == (first <= number(release) < removed), name


@pytest.mark.parametrize("release", OURS)
def test_our_runtime_has_what_nvidias_has_and_the_classics(calls, find, release):
    results = calls(find(release))
    peer = calls(find({"ours-12": "12.9", "ours-13": "13.2"}[release]))
    assert [name for name in results if peer[name][0] and not results[name][0]] == []
    assert results["cudaLaunch"][0]


def prototypes(headers, cuda_13):
    """Returns the types of each function's parameters, without what does not affect a call."""
    toolkit = cuda_13 / "include"
    text = subprocess.check_output(
        ["cc", "-E", "-P", "-idirafter", toolkit, f"-I{headers}", headers / "cuda_runtime_api.h"],
        text=True,
    )
    return {
        name: [re.sub(r"\w+\s*$|\b(const|struct|enum)\b|\s", "", one) for one in all.split(",")]
        for name, all in re.findall(r"cudaError_t\s+(cuda\w+)\s*\(([^()]*)\);", text)
    }


@pytest.mark.parametrize("release", ["12.0", "12.9"])
def test_every_changed_prototype_has_a_row_that_agrees_with_the_headers(find, cuda_13, release):
    old, new = (
        prototypes(find(r, "cuda_runtime_api.h").parent, cuda_13) for r in (release, "13.2")
    )
    table = (ROOT / "src/loader/changes.c").read_text()
    rows = re.findall(r"(ADAPTED|RENAMED)\((cuda\w+), (\w*), 13000", table)
    changed = {name for name in old.keys() & new.keys() if old[name] != new[name]}
    assert "cudaMemAdvise" in changed
    assert changed <= {name for _, name, _ in rows}
    for kind, name, suffix in rows:
        if kind == "RENAMED" and name + suffix in old:
            assert old[name + suffix] == new[name]


@pytest.mark.gpu
@pytest.mark.parametrize("release", RELEASES + OURS)
@pytest.mark.parametrize("tests", ["loader-gpu", "loader-gpu-per-thread"])
def test_calls_give_the_same_results(program, find, release, tests):
    result = program(tests, find(release))
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.gpu
@pytest.mark.parametrize("release", RELEASES + OURS)
def test_properties_are_the_same_bytes(probe, find, release):
    expected = probe("properties", find("13.2"))[2:]
    assert expected[0] == "cudaSuccess"
    assert probe("properties", find(release))[2:] == expected
