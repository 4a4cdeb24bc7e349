"""Error texts in the forms that real programs print, and decoys, with model-labelled answers.

In `expect`, `|` joins acceptable names. A case that is `missed` must yield nothing, so that a rule
which starts to read it either gets it right, and takes the mark away, or is caught.

A case of causes.jsonl gives the name or id of the finding that `leads`, its `cause`, words that its
summary and advice must say or must omit, and how many `others` there are.
"""

import gzip
import json
import random
import re
import textwrap
from pathlib import Path

import pytest


def load(name):
    return [json.loads(line) for line in (Path(__file__).parent / name).read_bytes().splitlines()]


CASES, CAUSES = load("cases.jsonl"), load("causes.jsonl")
JUNK = bytes(random.Random(1).choices([*range(10), *range(14, 32), *range(128, 256)], k=3000))


def each_line(change):
    return lambda text: "".join(change(line) for line in text.split("\n")).encode()


def colour_words(text, words=r"(?i)error|cuda|\d+"):
    return re.sub(words, lambda word: f"\x1b[01;31m\x1b[K{word[0]}\x1b[m", text)


def spoil_colours(escape):
    words = r"(?i)\b(\w*error|cuda|\d+)\b"
    return lambda text: colour_words(text, words).replace("\x1b", escape).encode()


DRESSES = {
    "plain": lambda text: text.encode() + b"\n",
    "no final newline": str.encode,
    "crlf": each_line(lambda line: line + "\r\n"),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "coloured": lambda text: colour_words(text).encode(),
    "colours without escapes": spoil_colours(""),
    "colours made visible": spoil_colours("^["),
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "link": each_line(lambda line: f"\x1b]8;;file:///srv/hip/a.py\x1b\\a.py\x1b]8;;\a {line}\n"),
    "progress bar": lambda text: ("\r 35%|███   | 35/100 [00:07<00:13, 4.9it/s]" + text).encode(),
    "rank": each_line(lambda line: f"[rank2]: {line}\n"),
    "slurm": each_line(lambda line: f" 2: {line}\n"),
    "time": each_line(lambda line: f"2024-03-02T10:00:01.0000002Z {line}\n"),
    "journal": each_line(lambda line: f"Mar 02 10:00:01 gpu01 python[700]: {line}\n"),
    "ray": each_line(lambda line: f"\x1b[36m(Worker pid=700, ip=10.0.0.2)\x1b[0m {line}\n"),
    "json lines": each_line(lambda line: json.dumps({"log": line + "\n", "n": 2}) + "\n"),
    "json, coloured": lambda text: json.dumps({"message": colour_words(text), "n": 2}).encode(),
    "json twice": lambda text: json.dumps({"log": json.dumps({"message": text})}).encode(),
    "junk": lambda text: JUNK + b"\0" + text.encode() + b"\0" + JUNK,
    "long line": lambda text: ("step 1; " * 3000 + text).encode(),
}


def is_right(case, findings):
    names = [finding["name"] for finding in findings if finding["kind"] == "status"]
    hints = [finding["id"] for finding in findings if finding["id"]]
    expected = [] if case.get("missed") else case["expect"]
    return (
        len(names) == len(expected)
        and all(name in choices.split("|") for name, choices in zip(names, expected, strict=True))
        and hints == case.get("hints", [])
    )


def has_right_cause(case, findings):
    return (
        len(findings) == 1 + case.get("others", 0)
        and case["leads"] in (findings[0].get("name"), findings[0]["id"])
        and findings[0]["cause"] == case["cause"]
    )


def has_right_words(case, findings):
    words = " ".join([findings[0]["summary"], *findings[0]["causes"], *findings[0]["fixes"]])
    return all(part in words for part in case.get("says", [])) and not any(
        part in words for part in case.get("omits", [])
    )


def misread(read_each, cases, dress, *checks):
    found = read_each([dress(case["text"]) for case in cases])
    return [
        repr((case["text"], [(f.get("name"), f["id"], f["summary"]) for f in findings]))
        for case, findings in zip(cases, found, strict=True)
        if not all(check(case, findings) for check in checks)
    ]


@pytest.mark.parametrize("dress", DRESSES)
def test_cases(read_each, dress):
    wrong = misread(read_each, CASES, DRESSES[dress], is_right)
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("dress", DRESSES)
def test_causes(read_each, dress):
    wrong = misread(read_each, CAUSES, DRESSES[dress], has_right_cause, has_right_words)
    assert not wrong, "\n".join(wrong)


def cut(width):
    """As a terminal does, even within a word."""
    return each_line(lambda line: re.sub(f"(.{{{width}}})(?=.)", "\\1\n", line) + "\n")


def fold(width):
    """As a mail program or a logger does, between words."""
    options = {"break_long_words": False, "break_on_hyphens": False}
    return each_line(lambda line: textwrap.fill(line, width, **options) + "\n")


WRAPPED = {
    "RuntimeError: CUDA error: an illegal memory access was encountered": (700, None),
    "RuntimeError: CUDA error: no kernel image is available for execution on the device": (
        209,
        None,
    ),
    "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 96.00 GiB. GPU 0 has a total "
    "capacity of 79.15 GiB of which 78.00 GiB is free.": (2, "request-too-large"),
}


@pytest.mark.parametrize("wrap", [cut, fold])
@pytest.mark.parametrize("text", WRAPPED)
def test_a_message_is_read_at_any_width(read_each, wrap, text):
    widths = range(20, len(text) + 1)
    found = read_each([wrap(width)(text) for width in widths])
    for width, findings in zip(widths, found, strict=True):
        assert [(f["value"], f["cause"]) for f in findings] == [WRAPPED[text]], width


@pytest.mark.parametrize("wrap", [cut, fold])
@pytest.mark.parametrize("width", [40, 60, 80, 120])
def test_nearly_all_causes_survive_wrapping(read_each, wrap, width):
    wrong = misread(read_each, CAUSES, wrap(width), has_right_cause)
    assert len(wrong) <= len(CAUSES) // 20, "\n".join(wrong)


def test_unrelated_lines_are_seldom_read_as_one(read_each):
    quiet = [case for case in CASES if not case["expect"] and not case.get("hints")]
    decoys = [case["text"].rstrip("\n") + "\n" for case in quiet if len(case["text"]) < 400]
    rng = random.Random(1)
    pairs = [rng.choice(decoys) + rng.choice(decoys) for _ in range(2000)]
    found = read_each([pair.encode() for pair in pairs])
    wrong = [pair for pair, findings in zip(pairs, found, strict=True) if findings]
    assert len(wrong) <= len(pairs) // 100, "\n".join(wrong)
