import os

import pytest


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
    return lambda *name: [build / "tests/bin/watch-scenes", *name]
