import importlib.util
import json
import lzma
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from answers import FAULTS

KEPT = Path(__file__).parent / "kept"


@pytest.fixture
def private(tmp_path, monkeypatch):
    """Runs each test in its own folder, and checks that cure leaves nothing behind."""
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    monkeypatch.chdir(tmp_path)
    yield
    assert not list((tmp_path / "tmp").iterdir())


@pytest.fixture
def scene(build):
    """Returns a command that runs on the recorder's stand-in for the driver."""
    if os.environ.get("CURE_EMULATOR"):
        pytest.skip("cure cannot start a program of the emulated processor")
    return lambda *name: [build / "tests/bin/recorder-scenes", *name]


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str
    findings: list


@pytest.fixture
def watch(cure, tmp_path):
    def run(*command, options=()):
        result = cure("run", "--report", tmp_path / "kept", *options, "--", *command)
        print(result.stdout[-2000:], result.stderr[-6000:])
        findings = cure.findings("explain", tmp_path / "kept")
        return Outcome(result.returncode, result.stdout, result.stderr, findings)

    return run


@pytest.fixture
def python(need):
    def command(file, *arguments, module="torch"):
        need(importlib.util.find_spec(module), module)
        return [sys.executable, FAULTS / file, *arguments]

    return command


@pytest.fixture
def restore(tmp_path):
    """Unpacks a case into a folder, after `edit` has changed its record."""

    def unpack(name, edit=lambda record: None, dump=True):
        record = json.loads(lzma.decompress((KEPT / f"{name}.record.xz").read_bytes()))
        edit(record)
        (tmp_path / "gpu.record").write_text(json.dumps(record, separators=(",", ":")))
        if dump and (core := KEPT / f"{name}.core.xz").exists():
            (tmp_path / "gpu.core").write_bytes(lzma.decompress(core.read_bytes()))
        return tmp_path

    return unpack


@pytest.fixture
def diagnose(cure, restore):
    def only_finding(*arguments, **options):
        (finding,) = cure.findings("explain", restore(*arguments, **options))
        return finding

    return only_finding
