"""What the tests of the command share."""

import fcntl
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent

# The folders with modules that tests import. pytest.ini could list them only from pytest 7 on.
sys.path += [
    str(ROOT / "tests" / folder) for folder in ("access", "dump", "faults", "recorder", "run")
]

# Options such as -n are not meant for the pytest that some tests run under cure.
os.environ.pop("PYTEST_ADDOPTS", None)


class Cure:
    """Runs the built command, under $CURE_EMULATOR when it was built for another processor."""

    def __init__(self, build):
        self.command = [*shlex.split(os.environ.get("CURE_EMULATOR", "")), str(build / "bin/cure")]

    def __call__(self, *arguments, env=None, **options):
        """Returns the finished process. `env` is added to the environment."""
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        options.setdefault("text", not isinstance(options.get("input"), bytes))
        options.setdefault("timeout", 300)
        return subprocess.run(
            [*self.command, *map(str, arguments)],
            env={**os.environ, **(env or {})},
            capture_output=True,
            **options,
        )

    def findings(self, command, *arguments, **options):
        """Returns the findings that the command prints with --json."""
        report = json.loads(self(command, "--json", *arguments, **options).stdout)
        assert report["schema"] == 1
        return report["findings"]


@pytest.fixture(scope="session")
def build():
    return Path(os.environ.get("CURE_BUILD", ROOT / "build")).resolve()


@pytest.fixture(scope="session")
def sanitizers(build):
    """The flags that a program needs to link or load what was built."""
    cache = build / "CMakeCache.txt"
    settings = cache.read_text() if cache.exists() else ""
    return [f"-fsanitize={s}" for s in re.findall(r"^CURE_SANITIZE:\w+=(.+)", settings, re.M)]


@pytest.fixture
def unsanitized(build):
    if b"san_init" in (build / "lib/cure/libcure-watch.so").read_bytes():
        pytest.skip("a recorder built with a sanitizer needs a program built with it")


@pytest.fixture(scope="session")
def cure(build):
    return Cure(build)


@pytest.fixture(scope="session")
def need():
    """Returns a check for something optional. Its absence skips the test, and fails it in CI.

    Only `.ci/run --full` needs what lies in a prefix of the nvidia-old.txt lists.
    """
    lists = ROOT.glob("tests/*/nvidia-old.txt")
    old = {line.split()[0] for path in lists for line in path.read_text().splitlines()}

    def check(found, what, prefix=None):
        required = os.environ.get("CI") == "full" if prefix in old else os.environ.get("CI")
        if not found:
            (pytest.fail if required else pytest.skip)(f"needs {what}")
        return found

    return check


@pytest.fixture(scope="session")
def nvcc(need):
    path = shutil.which("nvcc")
    version = subprocess.check_output([path, "--version"], text=True) if path else ""
    return need("release 13.0," in version and path, "nvcc 13.0")


@pytest.fixture(scope="session")
def cuda_13(need, nvcc):
    """The folder with include/ and lib/ of nvcc's toolkit, in NVIDIA's layout and in conda's."""
    return need(next(Path(nvcc).resolve().parents[1].glob("targets/*-linux"), None), "a toolkit")


@pytest.fixture(scope="session")
def nvidia():
    """The folder of conda prefixes that .ci/run fills from the nvidia.txt lists."""
    return Path(os.environ.get("CURE_NVIDIA", ROOT / "build-nvidia"))


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Returns a function that runs one of NVIDIA's slow tools, and returns the file that it made.

    That is the one after -o if the command ends so, and else its output. Parallel workers share
    these files, as do the tests of all builds with one $CURE_TEST_CACHE, so none may change them.
    """
    own = tmp_path_factory.getbasetemp()
    of_this_run = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    folder = Path(os.environ.get("CURE_TEST_CACHE") or of_this_run)

    def make(*command, check=True):
        path = folder / hashlib.sha256(shlex.join(map(str, command)).encode()).hexdigest()
        with open(f"{path}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not path.exists():
                partial = path.with_suffix(".partial")
                if command[-1] == "-o":
                    subprocess.run([*command, partial], check=check)
                else:
                    with open(partial, "w") as output:
                        subprocess.run(command, stdout=output, check=check)
                partial.rename(path)
        return path

    return make


@pytest.fixture(scope="session")
def compiled(nvcc, made_once):
    """Returns a program of tests/faults, built for this machine's GPU."""

    def program(name, *flags, lines=True):
        debug = ["-g", "-lineinfo"] if lines else []
        source = ROOT / f"tests/faults/{name}.cu"
        return made_once(nvcc, "-arch=native", *debug, *flags, source, "-o")

    return program


@pytest.fixture(scope="session")
def stored():
    """Returns a check of text against a file, which CURE_STORE=1 rewrites instead."""

    def check(path, text):
        if os.environ.get("CURE_STORE"):
            path.write_text(text)
        assert text == path.read_text()

    return check


@pytest.fixture(autouse=True)
def share_the_gpu(request, monkeypatch):
    """Keeps parallel tests from one marked `alone`. A dump stalls the GPU for every process."""
    if not request.node.get_closest_marker("gpu"):
        yield
        return
    alone = request.node.get_closest_marker("alone")
    path = Path(tempfile.gettempdir()) / f"cure-test-gpu-{os.getuid()}.lock"
    if "CURE_TEST_TURN" not in os.environ:  # see tests/faults/turn.cuh
        monkeypatch.setenv("CURE_TEST_TURN", f"{path}.turn")
    with open(path, "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX if alone else fcntl.LOCK_SH)
        yield


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.get_closest_marker("alone") is not None)


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not Path("/dev/nvidiactl").exists():
        pytest.skip("needs an NVIDIA GPU")
    if item.get_closest_marker("native") and os.environ.get("CURE_EMULATOR"):
        pytest.skip("mixes what was built for another processor with this machine's programs")
