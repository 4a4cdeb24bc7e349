"""The open runtime on a real GPU, beside NVIDIA's."""

import difflib
import importlib.util
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.gpu

HERE = Path(__file__).parent
SKIPPED = 77


def groups_of_cases():
    """A context takes longer than any case, so those of one file share a process if they can."""
    for file in sorted(HERE.glob("api/*.c")):
        source = file.read_text()
        for major in (13, 12):
            if cases := re.findall(rf"^CASE\(((?:only_{major}|(?!only_))\w+)\)", source, re.M):
                yield pytest.param(cases, major, id=f"{file.stem}-{major}")
        for case in re.findall(r"^LONE_CASE\((\w+)\)", source, re.M):
            yield pytest.param([case], 13, id=case)


def run(*command, runtime, **variables):
    """Runs a program on the libcudart in a folder."""
    path = f"{runtime}:{os.environ.get('LD_LIBRARY_PATH', '')}"
    environment = {**os.environ, "LD_LIBRARY_PATH": path, **variables}
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)


def output(finished):
    print(finished.stderr)
    assert finished.returncode == 0, finished.stdout
    return finished.stdout.splitlines()


def assert_alike(on_ours, on_nvidia):
    """Shows every failed check and every difference, since a GPU is not always at hand."""
    ours, nvidia = (
        [*finished.stdout.splitlines(), f"exit status {finished.returncode}"]
        for finished in (on_ours, on_nvidia)
    )
    print(on_ours.stderr)
    problems = list(difflib.unified_diff(nvidia, ours, "NVIDIA", "ours", n=1, lineterm=""))
    if problems or on_ours.returncode:
        failed = re.findall(r"^FAILED.*(?:\n  .*)?", on_nvidia.stdout, re.M)
        pytest.fail("\n".join([*problems, "on NVIDIA's:", *failed, *nvidia[-2:]]), pytrace=False)


@pytest.fixture
def ours(build):
    return build / "lib/cure"


@pytest.fixture
def compile_cuda(nvcc, tmp_path):
    def compile_to_program(source, *flags):
        program = tmp_path / Path(source).stem
        subprocess.run([nvcc, "-arch=native", HERE / source, *flags, "-o", program], check=True)
        return program

    return compile_to_program


@pytest.mark.parametrize("cases, major", list(groups_of_cases()))
def test_api(cases, major, build, ours, toolkit):
    program = build / "tests/bin" / ("runtime-api12" if major == 12 else "runtime-api")
    command = program, HERE / "api/kernels.ptx", *cases
    finished = run(*command, runtime=ours)
    if finished.returncode == SKIPPED:
        pytest.skip("needs libEGL.so.1 and NVIDIA's driver for it")
    if cases[0].startswith(("classic_", "newer_")):  # which the toolkit's runtime lacks
        output(finished)
    else:
        assert_alike(finished, run(*command, runtime=toolkit(major) / "lib"))


def test_mistakes_get_nvidias_statuses_and_reasons_of_their_own(compile_cuda, ours):
    program = compile_cuda("errors.cu", "--cudart=shared", "-include", HERE / "show_reasons.h")
    finished = run(program, runtime=ours)
    assert output(finished) == (HERE / "errors.expected").read_text().splitlines()

    reasons = [line for line in finished.stderr.splitlines() if line.startswith("cuda")]
    for expected in (HERE / "errors.reasons").read_text().splitlines():
        pattern = ".*".join(map(re.escape, expected.split("...")))
        assert any(re.match(pattern, reason) for reason in reasons), expected


@pytest.mark.parametrize(
    "flags, loading, arguments",
    [([], "LAZY", ["contexts"]), (["-rdc=true", "--default-stream=per-thread"], "EAGER", [])],
    ids=["plain", "rdc-per-thread-eager"],
)
def test_programs_built_by_nvcc(flags, loading, arguments, compile_cuda, ours, toolkit):
    program = compile_cuda("compiled.cu", "--cudart=shared", *flags, "-lcuda")
    on_ours, on_nvidia = (
        run(program, *arguments, runtime=runtime, CUDA_MODULE_LOADING=loading)
        for runtime in (ours, toolkit(13) / "lib")
    )
    assert_alike(on_ours, on_nvidia)
    assert "value = 21" in output(on_ours)


def test_a_template_in_two_modules_runs_the_same_one(compile_cuda, ours, toolkit, tmp_path):
    (tmp_path / "second.cu").write_text(f'#define SECOND\n#include "{HERE}/twins.cu"\n')
    flags = "--cudart=shared", "-static-global-template-stub=false", tmp_path / "second.cu"
    program = compile_cuda("twins.cu", *flags)
    assert_alike(run(program, runtime=ours), run(program, runtime=toolkit(13) / "lib"))


def test_the_static_archive_serves_cudart_none(compile_cuda, ours, tmp_path):
    program = compile_cuda("compiled.cu", "--cudart=none", ours / "libcudart_static.a", "-lcuda")
    assert b"cure_runtime_reason" in program.read_bytes()
    lines = output(run(program, runtime=tmp_path))
    assert "value = 21" in lines and lines[-1] == "survived"


@pytest.mark.parametrize("form", [None, "ptx", "cubin", "fatbin"])
def test_the_example_loads_each_form_of_code(form, build, compile_cuda, ours):
    files = [compile_cuda("saxpy.cu", f"-{form}")] if form else []
    lines = output(run(build / "tests/bin/example-saxpy", *files, runtime=ours))
    assert lines[:4] == ["10.5", "20.5", "30.5", "40.5"]
    assert lines[4].startswith("cudaLaunchKernel: 2048 threads a block; this kernel allows 1024")


def test_pytorch_trains_with_the_same_losses(ours, tmp_path):
    if not importlib.util.find_spec("torch"):
        pytest.skip("needs PyTorch")
    library = ours / "libcudart.so.13"
    on_ours, on_nvidia = (
        json.loads(
            output(run(sys.executable, HERE / "train.py", runtime=tmp_path, LD_PRELOAD=preload))[-1]
        )
        for preload in (str(library), "")
    )
    print(on_ours, on_nvidia)
    assert str(library) in on_ours["mapped"]
    assert on_ours["reason"].startswith("cudaHostUnregister: ")
    assert on_nvidia["reason"] is None
    assert (on_ours["eager"], on_ours["graphed"]) == (on_nvidia["eager"], on_nvidia["graphed"])
    assert sum(on_ours["graphed"]) < sum(on_ours["eager"])
