"""The tool that prints the readers' facts, and the GPU code that it is tried on."""

import json
import shutil
import subprocess
from functools import cache
from pathlib import Path

import disassembly
import pytest

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def access_tool(build, cure):
    """Returns a function that runs access-tool, and returns the JSON of each line."""

    def run(*arguments, **options):
        command = [*cure.command[:-1], build / "tests/bin/access-tool", *map(str, arguments)]
        printed = subprocess.check_output(command, text=True, timeout=120, **options)
        return [json.loads(line) for line in printed.splitlines()]

    return run


@pytest.fixture(scope="session")
def disassembled(need, nvcc, nvidia, made_once):
    """Returns a function that compiles a file of this folder, and returns its instructions."""

    @cache
    def run(source, architecture):
        old = architecture == "70"
        compiler = need(shutil.which(nvidia / "doctor-12/bin/nvcc"), "nvcc 12") if old else nvcc
        prefix = nvidia / ("access-12" if old else "access-13")
        nvdisasm = need(shutil.which(prefix / "bin/nvdisasm"), "nvdisasm")
        options = [f"-arch=sm_{architecture}", "-cubin", "-w"]
        options += ["-lineinfo"] * (source == "kernels.cu")
        cubin = made_once(compiler, *options, HERE / source, "-o")
        return disassembly.parse(made_once(nvdisasm, "-c", "-g", "-hex", "-ndf", cubin).read_text())

    return run
