import os
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parent.parent / "include"

STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wundef", "-Werror"]
COMPILERS = {
    "gcc": ["-xc", "-std=c11", "-Wstrict-prototypes", *STRICT],
    "clang": ["-xc", "-std=c11", "-Wstrict-prototypes", *STRICT],
    "g++": ["-xc++", "-std=c++11", "-Wold-style-cast", *STRICT],
    "clang++": ["-xc++", "-std=c++20", "-Wold-style-cast", *STRICT],
    "nvcc": ["-x", "cu", "-Werror=all-warnings"],
}


class Toolchain:
    """Builds programs as a user of libcure would, in a temporary folder."""

    def __init__(self, need, build, sanitizers, folder, toolkit, nvidia):
        self.need, self.build, self.sanitizers, self.folder = need, build, sanitizers, folder
        self.roots, self.nvidia = [toolkit], nvidia

    def require(self, header):
        """Looks for a header that the toolkit may lack: above it, and where nvidia.txt says."""
        roots = [*self.roots, self.roots[0].parents[1], *self.nvidia.glob("check-*/targets/*")]
        found = [root for root in roots if (root / "include" / header).exists()]
        if self.need(found, header)[0] not in self.roots:
            self.roots.append(found[0])

    def compile(self, compiler, source, *options, include=INCLUDE):
        """Returns the finished compiler, whose output is `self.folder / "main.o"`."""
        self.need(shutil.which(compiler), compiler)
        if isinstance(source, str):
            (self.folder / "main.c").write_text(source + "\n")
            source = "main.c"
        nvidia = [word for root in self.roots for word in ("-isystem", root / "include")]
        flags = [*COMPILERS[compiler], f"-I{include}", *options, *nvidia]
        return self.run([compiler, *flags, "-c", source, "-o", "main.o"])

    def link(self, compiler, source, *options, libraries=(), include=INCLUDE):
        """Returns the program."""
        if os.environ.get("CURE_EMULATOR"):
            pytest.skip("needs a libcure for this machine's own compilers")
        compiled = self.compile(compiler, source, *options, include=include)
        assert compiled.returncode == 0, compiled.stderr
        folders = [folder for root in self.roots for folder in root.glob("lib*")]
        search = [word for f in folders for word in (f"-L{f}", f"-Wl,-rpath,{f}")]
        if compiler == "nvcc":
            libraries = [*libraries, "-lcudart_static"]
        inputs = ["main.o", *libraries, self.build / "lib/libcure.a", "-ldl", "-lpthread", "-lrt"]
        linked = self.run(["g++", *self.sanitizers, *inputs, *search, "-o", "main"])
        assert linked.returncode == 0, linked.stderr
        return self.folder / "main"

    def run(self, command, env=None):
        env = {**os.environ, **(env or {})}
        return subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True)


@pytest.fixture
def toolchain(need, build, sanitizers, tmp_path, cuda_13, nvidia):
    return Toolchain(need, build, sanitizers, tmp_path, cuda_13, nvidia)
