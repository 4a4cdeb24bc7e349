"""Measures the disk and memory that `cure run` holds while many short processes come and go.

Usage: processes.py COUNT PROGRAM [ARGUMENT]..., where the program calls the driver and ends well.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

CURE = Path(os.environ.get("CURE_BUILD", Path(__file__).parent.parent / "build")) / "bin/cure"


def disk_used(folder: str) -> int:
    total = 0
    for path in Path(folder).glob("*/*"):
        with suppress(FileNotFoundError):
            total += path.stat().st_blocks * 512
    return total


def most_resident(pid: int) -> int:
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) * 1024 if found else 0


def main() -> None:
    count, *program = sys.argv[1:]
    loop = 'n=$1; shift; for _ in $(seq "$n"); do "$@" >/dev/null || exit; done'
    disk = memory = 0
    with tempfile.TemporaryDirectory() as folder:
        command = [str(CURE), "run", "--", "sh", "-c", loop, "sh", count, *program]
        cure = subprocess.Popen(command, env={**os.environ, "TMPDIR": folder})
        while cure.poll() is None:
            disk, memory = max(disk, disk_used(folder)), max(memory, most_resident(cure.pid))
            time.sleep(0.01)
    most = f"{disk / 1e6:.1f} MB of disk, {memory / 1e6:.1f} MB resident"
    print(f"exit {cure.returncode}; at most {most}")


if __name__ == "__main__":
    main()
