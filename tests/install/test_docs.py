"""The examples in the manual compile and run, its reports are real, and its links resolve."""

import os
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def fenced(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.S | re.M)
    return [
        pytest.param(text, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, text in enumerate(pattern.findall(page.read_text()))
    ]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("source", fenced("c"))
def test_a_program_runs(run, prefix, tmp_path, source):
    package = "cure-cudart" if "#include <cure/cuda_runtime.h>" in source else "cure"
    environment = {
        **os.environ,
        "PKG_CONFIG_LIBDIR": str(prefix / "lib/pkgconfig"),
        "LD_LIBRARY_PATH": f"{prefix}/lib:{prefix}/lib/cure",
    }
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", package, env=environment))
    strict = ["-std=c11", "-Wall", "-Wextra", "-Werror"]
    run("cc", *strict, "-xc", "-", *flags, "-o", tmp_path / "example", input=source)
    run(tmp_path / "example", env=environment)


@pytest.mark.parametrize(
    "transcript",
    [transcript for transcript in fenced("console") if "cure explain" in transcript.values[0]],
)
def test_a_transcript_prints_what_it_shows(run, prefix, transcript):
    environment = {**os.environ, "PATH": f"{prefix}/bin:{os.environ['PATH']}"}
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", transcript, re.M):
        printed = run("sh", "-c", command, env=environment, cwd=ROOT / "examples")
        pattern = ".*".join(map(re.escape, shown.split("...\n")))
        assert re.fullmatch(pattern, printed, re.S), printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@pytest.mark.parametrize("name", ["missing_mask", "hf_token", "oom_leak", "hang"])
def test_a_symptom_has_the_report_that_was_kept_on_a_gpu(name):
    report = re.sub(r"\S*/tests/faults/", "", (ROOT / f"tests/run/kept/{name}.txt").read_text())
    assert f"```text\n{report}```" in (ROOT / "docs/symptoms.md").read_text()


def test_the_readme_lists_every_page():
    assert [page for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []
