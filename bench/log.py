"""Times `cure explain` beside ripgrep on large training logs, and times `cure explain 700`.

ripgrep gets every name and message of the catalog. The two run in turn, on a log that is in the
page cache, and each figure is the median of the runs.
"""

import argparse
import json
import random
import shlex
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from timing import CURE, race, seconds

HARMLESS = [
    "INFO allocated {n} MiB on cuda:{d}, reserved {n} MiB",
    "INFO node1:4100:4200 [{d}] NCCL INFO Channel 0{d} : {d}[{d}] -> 0[0] via P2P cudaDev {d}",
    "DEBUG cudaMemcpyAsync returned cudaSuccess after {n} us",
    "INFO device=cuda:{d} step {n} validation error 0.{n}",
    "INFO replaying CUDA graph {d} with {n} kernels",
]
FAILURE = "RuntimeError: CUDA error: an illegal memory access was encountered\n"

KINDS: dict[str, Callable[[str], str]] = {
    "plain": lambda line: line,
    "coloured": lambda line: line.replace("INFO", "\x1b[32mINFO\x1b[0m"),
    "JSON lines": lambda line: json.dumps({"log": line + "\n", "stream": "stderr"}),
    "a metric on every line": lambda line: line + " error=0.031",
    "an alarm on every line": lambda line: line + " status=ok",
}


def training_line(rng: random.Random, step: int) -> str:
    stamp = f"2024-03-02 10:{step // 60 % 60:02}:{step % 60:02},{rng.randrange(1000):03}"
    if step % 10 == 0:
        return f"{stamp} " + rng.choice(HARMLESS).format(n=rng.randrange(9999), d=rng.randrange(8))
    return (
        f"{stamp} INFO [rank{step % 8}] epoch {step // 5000} step {step} loss={rng.random():.4f} "
        f"accuracy={rng.random():.3f} lr={rng.random() / 1000:.2e} tokens/s={rng.randrange(99999)}"
    )


def write_log(path: Path, size: int, style: Callable[[str], str]) -> None:
    rng = random.Random(1)
    block = "".join(style(training_line(rng, step)) + "\n" for step in range(100_000)).encode()
    with path.open("wb") as log:
        while log.tell() < size:
            log.write(block)
        log.write(FAILURE.encode())


def write_patterns(path: Path) -> None:
    catalog = json.loads(subprocess.check_output([CURE, "export", "--lang", "json"]))
    texts = {s[key] for s in catalog["statuses"] for key in ("name", "message") if s[key]}
    path.write_text("".join(f"{text}\n" for text in sorted(texts)))


def piped(log: Path, command: list[str]) -> list[str]:
    return ["sh", "-c", f"cat {shlex.quote(str(log))} | {shlex.join(command)}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    explain = [CURE, "explain"]

    with tempfile.TemporaryDirectory() as folder:
        log, patterns = Path(folder, "train.log"), Path(folder, "patterns")
        write_patterns(patterns)
        ripgrep = ["rg", "-i", "-c", "-F", "-f", str(patterns)]
        for kind, style in KINDS.items():
            write_log(log, options.megabytes * 10**6, style)
            race(f"{kind}, file", [*explain, str(log)], [*ripgrep, str(log)], options.runs)
            if kind == "plain":
                race(f"{kind}, pipe", piped(log, explain), piped(log, ripgrep), options.runs)

    start_up = statistics.median(seconds([*explain, "700"]) for _ in range(200))
    print(f"{'cure explain 700':32} {start_up * 1000:.1f} ms")


if __name__ == "__main__":
    main()
