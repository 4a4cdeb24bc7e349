"""What the tests of logs share."""

import json
import subprocess

import pytest


@pytest.fixture
def read_each(cure, build, tmp_path):
    """Returns a function from the bytes of many logs to the findings of each by itself."""

    def read(logs):
        paths = [tmp_path / f"{number}.log" for number in range(len(logs))]
        for path, log in zip(paths, logs, strict=True):
            path.write_bytes(log)
        command = [*cure.command[:-1], build / "tests/bin/explain_each", *paths]
        return [
            json.loads(line)["findings"] for line in subprocess.check_output(command).splitlines()
        ]

    return read
