"""The answers for kernels.cu, and the evidence that a GPU gives for them.

`PYTHONPATH=../dump python evidence.py CURE evidence.tar.xz`, on a GPU, stores it for every kernel.
"""

import re
import shutil
import struct
import subprocess
import sys
import tarfile
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import dumpfile

SOURCE = Path(__file__).with_name("kernels.cu")
DEBUGGED = ["gather-G", "called-G", "recursion-G", "barriers-G"]


@dataclass
class Answer:
    line: int
    kind: str
    space: str  # or "any", for global or generic
    size: int
    origin: str  # an offset, "memory" or "none"
    wraps: bool


def answers(source):
    pattern = r"// (\w+): (load|store|atomic) (\w+) (\d+) (\w+)( wraps)?$"
    matches = enumerate((re.search(pattern, line) for line in source.splitlines()), 1)
    return {
        found[1]: Answer(line, found[2], found[3], int(found[4]), found[5], bool(found[6]))
        for line, found in matches
        if found
    }


@dataclass
class Run:
    """What one kernel's run printed. A thread is a pair of tuples, for its block and itself."""

    bases: list = field(default_factory=lambda: [0])  # null, and each allocation
    addresses: dict = field(default_factory=lambda: defaultdict(list))  # by thread
    accesses: set = field(default_factory=set)  # the kinds and sizes that compute-sanitizer gives

    def translate(self, address, other):
        """Returns what an address of this run may be in another run."""
        pairs = zip(self.bases, other.bases, strict=True)
        return {(address - ours + theirs) % 2**64 for ours, theirs in pairs}


def triple(text):
    return tuple(map(int, text.split(",")))


PRINTED = re.compile(
    r"^kernel (?P<kernel>\w+)"
    r"|^(?:allocation|host) (?P<base>\w+)"
    r"|^thread (?P<block>\S+) (?P<thread>\S+) (?P<address>\w+)"
    r"|Invalid __\w+__ (?P<kind>\w+) of size (?P<size>\d+).*\n.*\n"
    r".*thread \((?P<bad_thread>.*?)\) in block \((?P<bad_block>.*?)\)\n.*?(?P<bad>0x\w+)",
    re.M,
)


def runs(printed):
    """Reads the output of the program, by itself or under compute-sanitizer."""
    found = {}
    for each in PRINTED.finditer(printed):
        if each["kernel"]:
            run = found[each["kernel"]] = Run()
        elif each["base"]:
            run.bases.append(int(each["base"], 16))
        else:
            block, thread = each["block"] or each["bad_block"], each["thread"] or each["bad_thread"]
            address = int(each["address"] or each["bad"], 16)
            run.addresses[triple(block), triple(thread)].append(address)
            if each["kind"]:
                kind = {"read": "load", "write": "store"}.get(each["kind"], each["kind"])
                run.accesses.add((kind, int(each["size"])))
    return found


@dataclass
class Launch:
    entry: int
    grid_size: tuple
    block_size: tuple
    parameters: bytes


def launch(core):
    """Returns the one launch that a dump has, or None if its kernel had ended."""
    dump = dumpfile.Dump(core)
    if not dump.of(dumpfile.PARAMETERS):
        return None
    (grids,), (parameters,) = dump.of(dumpfile.GRIDS), dump.of(dumpfile.PARAMETERS)
    entry, *sizes = struct.unpack_from("<24xQ40x6I", grids.data)
    return Launch(entry, tuple(sizes[:3]), tuple(sizes[3:]), parameters.data)


def compile_program(nvcc, folder, name, option):
    command = [nvcc, "-arch=native", "-w", option, "-o", name, SOURCE.name]
    subprocess.run(command, cwd=folder, check=True)


def build(nvcc, folder):
    """Builds the programs for this machine's GPU, and writes what the traced one prints."""
    shutil.copy(SOURCE, folder)
    compile_program(nvcc, folder, "kernels", "-lineinfo")
    compile_program(nvcc, folder, "trace", "-DTRACE")
    (folder / "trace.txt").write_bytes(subprocess.check_output([folder / "trace"], timeout=60))


def take_dump(cure, folder, name):
    """Runs a kernel, and leaves NAME.core, .record and .txt in the folder. NAME may end in -G."""
    kernel = name.removesuffix("-G")
    program = folder / ("kernels" if kernel == name else "kernels-G")
    options = ["--report", folder / name, *(["--hang", "2"] if name.startswith("barrier") else [])]
    command = [*cure, "run", *options, "--", program, kernel]
    done = subprocess.run(command, capture_output=True, timeout=120)
    if not any((folder / name).glob("*.core")):
        raise RuntimeError(f"{name} left no dump:\n{done.stderr.decode(errors='replace')}")
    (folder / f"{name}.txt").write_bytes(done.stdout)
    for suffix in (".core", ".record"):
        (path,) = (folder / name).glob(f"*{suffix}")
        path.rename(folder / f"{name}{suffix}")


def sanitize(folder):
    """Writes what compute-sanitizer says. The last kernels never end, so it is stopped."""
    options = ["--destroy-on-device-error=kernel", "--print-limit=0", "--show-backtrace=no"]
    with open(folder / "sanitizer.txt", "w") as out:
        command = ["timeout", "20", "compute-sanitizer", *options, folder / "kernels"]
        subprocess.run(command, stdout=out)


def pack(folder, archive):
    def anonymous(member):
        member.uid = member.gid = member.mtime = 0
        member.uname = member.gname = ""
        return member

    for core in folder.glob("*.core"):
        core.write_bytes(dumpfile.make_fixture(core.read_bytes(), SOURCE.name, registers=True))
    with tarfile.open(archive, "w:xz", preset=9) as out:
        for pattern in ("*.cu", "*.txt", "*.core", "*.record"):
            for path in sorted(folder.glob(pattern)):
                out.add(path, path.name, filter=anonymous)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        build("nvcc", Path(scratch))
        sanitize(Path(scratch))
        compile_program("nvcc", Path(scratch), "kernels-G", "-G")
        for name in re.findall(r"^    CASE\((\w+)", SOURCE.read_text(), re.M) + DEBUGGED:
            take_dump([sys.argv[1]], Path(scratch), name)
        pack(Path(scratch), sys.argv[2])
