"""The libraries offer their API and nothing else, and need only libc."""

import re
from pathlib import Path

import pytest

RUNTIMES = ["cure/libcudart.so.12", "cure/libcudart.so.13"]


@pytest.fixture
def symbols(run, prefix):
    def defined_in(library):
        scope = "--extern-only" if library.endswith(".a") else "--dynamic"
        listing = run("nm", "--defined-only", scope, prefix / "lib" / library)
        return sorted(re.findall(r"^\w+ [^A] (\S+)", listing, re.MULTILINE))

    return defined_in


def test_libcure_exports_what_is_listed(symbols):
    """A release may add to the list, under a new symbol version. It never removes from it."""
    listed = (Path(__file__).parent / "libcure.symbols").read_text().split()
    assert symbols("libcure.so.0") == listed


def test_libcure_exports_what_its_headers_declare(run, symbols, prefix):
    source = "".join(f"#include <{header}>\n" for header in prefix.glob("include/cure/*.h"))
    declared = set(
        re.findall(
            r"\bcure_\w+|\bcuda\w+",
            run("cc", f"-I{prefix}/include", "-E", "-xc", "-", input=source),
        )
    )
    for symbol in symbols("libcure.so.0"):
        name = re.sub(r"^cure_(?=cuda)|(_ptsz|_ptds)?@.*", "", symbol)
        assert name in declared


def test_the_archive_keeps_to_its_prefix(symbols):
    assert [name for name in symbols("libcure.a") if not name.startswith("cure_")] == []


@pytest.mark.parametrize("library", RUNTIMES)
def test_the_runtime_exports_only_the_api(symbols, library):
    api = re.compile(rf"((__)?cuda[A-Z]|cure_[a-z])\w+@@{Path(library).name}")
    assert [name for name in symbols(library) if not api.fullmatch(name)] == []


def test_the_recorder_exports_only_its_hooks(symbols):
    names = symbols("cure/libcure-watch.so")
    of_libc = {"dlclose", "dlsym", "exit", "_exit", "poll", "vfprintf", "fprintf", "fwrite"}
    of_libc |= {"setenv", "unsetenv"}
    of_pytorch = {name for name in names if re.match("_ZN(3c10|2at|5torch)", name)}
    others = {name for name in names if not re.match("(cu|nccl)[A-Z]", name)} - of_pytorch
    assert (others, len(of_pytorch)) == ({*of_libc, "nvrtcCreateProgram"}, 4)


@pytest.mark.parametrize("library", ["libcure.so.0", *RUNTIMES])
def test_a_library_is_versioned_and_needs_only_libc(run, prefix, library):
    dynamic = run("readelf", "--dynamic", prefix / "lib" / library)
    assert f"soname: [{Path(library).name}]" in dynamic
    needed = set(re.findall(r"Shared library: \[([a-z]+)", dynamic))
    assert needed <= {"libc", "libdl", "libpthread", "ld"}
    assert "PATH" not in dynamic
