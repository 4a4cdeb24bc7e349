"""The source keeps to the layout that docs/architecture.md describes."""

import graphlib
import re
from collections import Counter
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2] / "src"

# In each list, a folder includes only those that come after it.
COMMAND = [
    "cli",
    "run",
    "doctor",
    "explain",
    "export",
    "print",
    "diagnose",
    "read",
    "finding",
    "base",
]
RECORDER = [f"recorder/{part}" for part in ("entry", "intervene", "track", "stack", "core")]
SHARED = ["format", "status", "driver", "device"]
LEFT_OUT = {"diagnose": ["print"], "read": ["finding"]}


def files_in(folder):
    found = sorted((SOURCE / folder).rglob("*.[ch]"))
    assert found
    return found


def includes(path):
    return re.findall(r'^#include "(.*)"', path.read_text(), re.M)


@pytest.mark.parametrize("folder", COMMAND + RECORDER)
def test_a_folder_includes_only_those_below_it(folder):
    column = COMMAND if folder in COMMAND else RECORDER
    below = set(column[column.index(folder) :] + SHARED) - set(LEFT_OUT.get(folder, []))
    allowed = tuple(f"{name}/" for name in below)
    used = [(path.name, header) for path in files_in(folder) for header in includes(path)]
    assert [use for use in used if not use[1].startswith(allowed)] == []


def test_no_files_of_the_recorder_depend_on_each_other_in_a_circle():
    order = graphlib.TopologicalSorter()
    for path in files_in("recorder"):
        name = str(path.relative_to(SOURCE).with_suffix(""))
        order.add(name, *{header.rpartition(".")[0] for header in includes(path)} - {name})
    assert "recorder/entry/start" in order.static_order()


def test_diagnosis_reads_and_prints_nothing():
    outside = (
        r"\b(?:(?:g_)?getenv|g_file_\w+|g_dir_\w+|g_get_\w+|realpath|f?open|stat|access|f?printf"
        r"|source_line|(?:binary|machine|search|folder|record|dump|process)_(?:read|open|resolve))\("
    )
    calls = {path.name: re.findall(outside, path.read_text()) for path in files_in("diagnose")}
    assert {name: found for name, found in calls.items() if found} == {}


def test_no_two_structures_share_a_name():
    files = [path for path in files_in(".") if path.parent.name != "runtime"]
    names = Counter(
        name for path in files for name in re.findall(r"struct (\w+) {", path.read_text())
    )
    assert [name for name, count in names.items() if count > 1] == []
