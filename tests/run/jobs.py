"""Commands that are watched while they run."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path

NOTEBOOK = """
import json, sys
from jupyter_client.manager import start_new_kernel
manager, client = start_new_kernel()
for cell in sys.argv[1:]:
    shown = []
    client.execute_interactive(cell, output_hook=lambda message: shown.append(message["content"]))
    print(json.dumps("".join(output.get("text", "") for output in shown)))
manager.shutdown_kernel(now=True)
"""


def run_cells(python, cells):
    """Returns the text that a real kernel, started by that command, shows under each cell."""
    # Under pytest, the kernel would not show what is written to its standard error.
    env = {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}
    command = [*python, "-c", NOTEBOOK, *cells]
    printed = subprocess.check_output(command, env=env, text=True, timeout=120)
    return [json.loads(row) for row in printed.splitlines() if row.startswith('"')]


def wait_until(condition, seconds=60):
    """Returns the first result that is true. It asks less often as time passes."""
    start = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - start
        assert waited < seconds
        time.sleep(min(0.05 + waited / 3, 0.5))
    return result


class Job:
    """Has a process group of its own, and both its outputs in one file."""

    def __init__(self, command, env=None):
        self.log = tempfile.NamedTemporaryFile("a", dir="/tmp")
        self.process = subprocess.Popen(
            ["env", "--default-signal=INT", *map(str, command)],  # a background job ignores it
            stdin=subprocess.DEVNULL,
            stdout=self.log,
            stderr=self.log,
            env={**os.environ, **(env or {})},
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        print(self.output()[-8000:])
        for number in (signal.SIGTERM, signal.SIGKILL):
            with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
                self.signal(number)
                self.process.wait(10)
        self.log.close()

    def output(self):
        return Path(self.log.name).read_text()

    def wait_for(self, words):
        wait_until(lambda: words in self.output())

    def signal(self, number):
        os.killpg(self.process.pid, number)

    def end(self, number=None):
        """Returns the exit status."""
        if number:
            self.signal(number)
        return self.process.wait(90)
