"""Measures what `cure run` costs, beside the other ways of finding a fault. Needs a GPU.

Each way has several processes, since two of the same differ by more than the recorder costs. All
stay alive, and take turns in a new random order each round.
"""

import argparse
import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
AT_ONCE = 8  # as many as can train in a GPU's memory
SLOW_WAYS = {"launch blocking": 4, "compute-sanitizer": 16}  # each takes one round in so many


class Worker:
    """A process, or two ranks that are asked together."""

    ports = itertools.count(29_600)

    def __init__(self, way: str, command: list[str], ranks: int = 1) -> None:
        self.way = way
        self.samples: list[float] = []
        job = ["WORLD_SIZE=2", "MASTER_ADDR=127.0.0.1", f"MASTER_PORT={next(self.ports)}"]
        self.processes = [
            subprocess.Popen(
                ["env", *job, "NCCL_SOCKET_IFNAME=lo", f"RANK={rank}"] * (ranks > 1) + command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
            for rank in range(ranks)
        ]

    def ask(self, request: str) -> float:
        for process in self.processes:
            print(request, file=process.stdin, flush=True)
        return max(map(self.read, self.processes))

    def read(self, process: "subprocess.Popen[str]") -> float:
        for line in process.stdout or ():
            if line.startswith("= "):
                return float(line[2:])
        sys.exit(f"the worker for {self.way} has ended")


def ask_all(workers: list[Worker], request: str) -> list[float]:
    with ThreadPoolExecutor(AT_ONCE) as pool:
        return list(pool.map(lambda worker: worker.ask(request), workers))


def finish(workers: list[Worker]) -> None:
    processes = [process for worker in workers for process in worker.processes]
    with ThreadPoolExecutor(len(processes)) as pool:
        list(pool.map(lambda process: process.communicate(), processes))


def ways(cure: str, folder: str) -> dict[str, list[str]]:
    skipped = "nonrelocated_elf_images global_memory shared_memory local_memory constbank_memory"
    return {
        "plain": [],
        "recorder": [cure, "run", "--no-dump", "--"],
        "dumps armed": [
            "env",
            "CUDA_ENABLE_COREDUMP_ON_EXCEPTION=1",
            f"CUDA_COREDUMP_FILE={folder}/%p.core",
            "CUDA_COREDUMP_GENERATION_FLAGS=" + ",".join(f"skip_{s}" for s in skipped.split()),
        ],
        "both (cure run)": [cure, "run", "--"],
        "cure run --guard": [cure, "run", "--guard", "--"],
        "cure run --hang": [cure, "run", "--hang", "3600", "--"],
        "launch blocking": ["env", "CUDA_LAUNCH_BLOCKING=1"],
        "compute-sanitizer": ["compute-sanitizer", "--report-api-errors", "no"],
    }


def start(prefixes: dict[str, list[str]], program: list[str], copies: int) -> list[Worker]:
    return [
        Worker(way, prefix + program)
        for way, prefix in prefixes.items()
        for _ in range(1 if way in SLOW_WAYS else copies)
    ]


def take_turns(workers: list[Worker], workload: str, steps: int, rounds: int) -> None:
    for worker in workers:
        worker.samples = []
    for number in range(rounds):
        for worker in random.sample(workers, len(workers)):
            if number % SLOW_WAYS.get(worker.way, 1) == 0:
                worker.samples.append(worker.ask(f"{workload} {steps}"))


def show(title: str, workers: list[Worker]) -> None:
    medians: dict[str, list[float]] = {}
    for worker in workers:
        medians.setdefault(worker.way, []).append(statistics.median(worker.samples) * 1e6)
    plain = statistics.median(medians["plain"])
    print(f"{title}: microseconds, over plain, and the same for each process")
    for way, times in medians.items():
        middle = statistics.median(times)
        each = " ".join(f"{time / plain:.3f}" for time in sorted(times))
        print(f"  {way:18} {middle:10.3f} {middle / plain:7.3f}   {each}", flush=True)


def measure(workers: list[Worker], workloads: Iterable[tuple[str, int, int, int]]) -> None:
    for workload, warm_up, steps, rounds in workloads:
        # A long run pays only once for the record's pages and the guard's, so that is done first.
        ask_all([w for w in workers if w.way not in SLOW_WAYS], f"{workload} {warm_up}")
        ask_all(workers, f"{workload} 1")
        take_turns(workers, workload, steps, rounds)
        show(workload, workers)


def measure_gpu_memory(workers: list[Worker]) -> None:
    """One at a time, since the driver tells only what all processes use together."""
    used = {w.way: w.ask("training_memory 3") for w in workers if w.way not in SLOW_WAYS}
    for way, size in used.items():
        print(f"memory of training: {way:18} {size / 2**20:8.0f} MiB {size / used['plain']:7.3f}")


def measure_memory(workers: list[Worker]) -> None:
    done = 0
    for launches in (1_000_000, 10_000_000):
        # They would crawl if they shared the GPU. The plain one gives a floor, so once is enough.
        for worker in workers[1 if done else 0 :]:
            worker.ask(f"launch {launches - done}")
        done = launches
        plain, recorded = ask_all(workers, "memory")
        print(f"after {launches:,} launches: {(recorded - plain) / 1e6:.1f} MB more resident")
    finish(workers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["pytorch", "launch", "ranks", "memory"])
    parser.add_argument("--build", type=Path, default=HERE.parent.parent / "build")
    parser.add_argument("--copies", type=int, default=5, help="processes of each way")
    parser.add_argument("--rounds", type=int, default=41)
    parser.add_argument("--batch", default="16", help="sequences in a step of training")
    parser.add_argument("--without", action="append", default=[], metavar="WAY")
    options = parser.parse_args()
    launcher = [str(options.build / "tests/bin/bench-launches")]
    program = [sys.executable, str(HERE / "workloads.py"), options.batch]
    os.environ["OMP_NUM_THREADS"] = "1"

    with tempfile.TemporaryDirectory() as folder:
        prefixes = ways(str(options.build / "bin/cure"), folder)
        prefixes = {way: prefixes[way] for way in prefixes if way not in options.without}
        if options.what == "pytorch":
            workers = start(prefixes, program, options.copies)
            measure(
                workers,
                [("small_ops", 4000, 50, options.rounds), ("training", 60, 5, options.rounds // 4)],
            )
            share = workers[0].ask("host_share 2")
            print(f"the host needs {share:.2f} of the time of training, {workers[0].way}")
            measure_gpu_memory(workers)
            finish(workers)
        elif options.what == "ranks":
            pair = ["plain", "both (cure run)"] * options.copies
            workers = [Worker(way, prefixes[way] + program, ranks=2) for way in pair]
            measure(workers, [("training", 3, 2, options.rounds)])
            finish(workers)
        elif options.what == "launch":
            workers = start(prefixes, launcher, options.copies)
            measure(
                workers,
                [("launch", 20_000, 500, options.rounds), ("synchronize", 1, 500, options.rounds)],
            )
            finish(workers)
        else:
            measure_memory([Worker(way, prefixes[way] + launcher) for way in ("plain", "recorder")])


if __name__ == "__main__":
    main()
