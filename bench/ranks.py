"""Times `cure explain` on the saved states of many ranks, one of which is absent.

Usage: ranks.py [RANKS] [BUILD]. The states are copies of those of a job on the stand-ins.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

DEPTH = 30  # frames in each stack, as under a framework
STEPS = "reduce:1000 broadcast:8 wait " * 20


def record_two_ranks(build: Path, folder: Path) -> list[Any]:
    rank = f"{build}/tests/bin/rank-steps 2 {STEPS}"
    script = f"RANK=0 {rank} {'reduce:1000! ' * 24} wait & RANK=1 {rank} sleep:2000; wait"
    command = [str(build / "bin/cure"), "run", "--hang", "1", "--report", str(folder)]
    subprocess.run([*command, "--", "sh", "-c", script], capture_output=True)
    return [json.loads(path.read_text()) for path in sorted(folder.glob("*.state"))]


def deepen(state: Any) -> None:
    first = len(state["frames"])
    file = "/venv/lib/python3.12/site-packages/torch/nn/modules/module.py"
    state["frames"] += [
        {"function": "_call_impl", "file": file, "line": 1 + i, "python": True}
        for i in range(DEPTH)
    ]
    state["stacks"] = [stack + list(range(first, first + DEPTH)) for stack in state["stacks"]]


def write_ranks(waiting: Any, absent: Any, count: int, folder: Path) -> None:
    for rank in range(count):
        state = absent if rank == count // 2 else waiting
        state["process"] |= {"rank": rank, "host": f"node{rank // 8}"}
        state["communicators"][0] |= {"rank": rank, "size": count}
        for collective in state["collectives"]:
            collective["rank"] = rank
        (folder / f"node.rank{rank}.1.state").write_text(json.dumps(state, separators=(",", ":")))
        (folder / f"node.rank{rank}.1.json").write_text('{"schema": 1, "findings": []}')


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    build = Path(sys.argv[2] if len(sys.argv) > 2 else "build").resolve()
    with tempfile.TemporaryDirectory() as seeds, tempfile.TemporaryDirectory() as folder:
        waiting, absent = record_two_ranks(build, Path(seeds))
        deepen(waiting)
        write_ranks(waiting, absent, count, Path(folder))
        start = time.perf_counter()
        subprocess.run([build / "bin/cure", "explain", folder], check=True)
        seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
    print(f"{count:,} ranks: {seconds:.1f} s, {peak:.0f} MB")


if __name__ == "__main__":
    main()
