"""Runs programs under the recorder alone, and reads what it kept."""

import base64
import json
import os
import shlex
import subprocess
from pathlib import Path

HERE = Path(__file__).parent
EMULATOR = shlex.split(os.environ.get("CURE_EMULATOR", ""))


def line_of(path, mark):
    """Returns the number of the one line that ends with this comment."""
    lines = Path(path).read_text().splitlines()
    endings = (f"/* {mark} */", f"// {mark}", f"# {mark}")
    (number,) = (n for n, line in enumerate(lines, 1) if line.endswith(endings))
    return number


def values(launch):
    """Returns the arguments of a launch as numbers, or None for those not kept."""
    return [
        text and int.from_bytes(base64.b64decode(text), "little")
        for _, _, text in launch["arguments"]
    ]


class Record(dict):
    def frames(self, item):
        indices = self["stacks"][item["stack"] - 1] if "stack" in item else []
        return [self["frames"][i] for i in indices]

    def lines(self, item, file):
        """Returns the lines of an item's stack that lie in the file, innermost first."""
        return [f["line"] for f in self.frames(item) if Path(f.get("file", "")).name == file]

    def kernels(self, replay):
        graph = self["graphs"][replay["graph"] - 1]
        assert graph["whole"]
        return graph["kernels"]


class Watch:
    def __init__(self, build, folder):
        self.build = build
        self.folder = folder
        self.recorder = build / "lib/cure/libcure-watch.so"
        folder.mkdir()

    def command(self, program, *arguments, env=None, dumps=False):
        """Returns the command line and environment for a built program's name, or for a path."""
        armed = {
            "LD_PRELOAD": str(self.recorder),
            "ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0",
            "CURE_WATCH_FOLDER": str(self.folder),
            **(env or {}),
        }
        if dumps:
            armed["CURE_WATCH_DUMPS"] = "continue"
        start = [program]
        if not os.path.isabs(program):
            start = [*EMULATOR, self.build / "tests/bin" / program]
            if EMULATOR:
                armed["QEMU_SET_ENV"] = "LD_PRELOAD=" + armed.pop("LD_PRELOAD")
        return [*map(str, [*start, *arguments])], {**os.environ, **armed}

    def run(self, program, *arguments, env=None, dumps=False, **options):
        command, env = self.command(program, *arguments, env=env, dumps=dumps)
        return subprocess.run(
            command, env=env, capture_output=True, text=True, timeout=300, **options
        )

    def tool(self, *arguments):
        command = [*EMULATOR, self.build / "tests/bin/record-tool", *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=300)

    def paths(self):
        return sorted(self.folder.glob("*.record"))

    def read(self, path=None):
        """Returns a record as it is kept; by default the only one."""
        if path is None:
            (path,) = self.paths()
        kept = self.folder / "kept.json"
        done = self.tool("keep", path, kept)
        assert done.returncode == 0, done.stderr
        return Record(json.loads(kept.read_text()))

    def record(self, program, *arguments, **options):
        """Runs a program that must succeed, and returns its record."""
        done = self.run(program, *arguments, **options)
        assert done.returncode == 0, done.stderr
        return self.read()
