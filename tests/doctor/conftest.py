"""Made-up machines and binaries for `cure doctor` to examine."""

import json
import os
import re
import shlex
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent


class Findings(list):
    def ids(self, *severities):
        return [f["id"] for f in self if f["severity"] in severities]

    @property
    def trouble(self):
        return self.ids("error", "warning")

    def text(self, name):
        """All that the findings with that id say."""
        lines = [[f["summary"], *f["evidence"], *f["fixes"]] for f in self if f["id"] == name]
        assert lines, f"no {name} in {self}"
        return "\n".join(sum(lines, []))


def clean_environment(**extra):
    ours = re.compile("CUDA_|NVIDIA_|LD_|LOCAL_|KUBERNETES_|TRITON_")
    return {k: v for k, v in os.environ.items() if not ours.match(k)} | extra


def run_built(build, name, *arguments, env):
    command = [*shlex.split(os.environ.get("CURE_EMULATOR", "")), build / "tests/bin" / name]
    command[0] = shutil.which(command[0])
    output = subprocess.check_output([*command, *arguments], env=env, timeout=60)
    return Findings(json.loads(output)["findings"])


@pytest.fixture(scope="session")
def doctor(cure):
    """Runs the command, and holds its exit status against its findings."""

    def run(*arguments, **options):
        done = cure("doctor", "--json", *arguments, **options)
        findings = Findings(json.loads(done.stdout)["findings"])
        assert done.returncode == bool(findings.ids("error"))
        assert all(f["kind"] in ("machine", "binary") for f in findings)
        return findings

    return run


class Machine:
    """A folder for the root of a healthy machine with one GPU, and a stand-in for its driver."""

    VERSION = "580.95.05"
    KERNEL = "6.8.0-51-generic"
    GPU = "sys/bus/pci/devices/0000:01:00.0"

    def __init__(self, root, build):
        self.root, self.build = root, build
        self.add_pci(self.GPU, "nvidia")
        self.write("proc/sys/kernel/osrelease", self.KERNEL)
        self.write("proc/version", f"Linux version {self.KERNEL}")
        self.write("proc/modules", "nvidia_uvm 1896448 0 - Live\nnvidia 14495744 1 nvidia_uvm\n")
        self.write(
            "proc/driver/nvidia/version",
            f"NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  {self.VERSION}  Release\n",
        )
        self.write(f"lib/modules/{self.KERNEL}/modules.dep", "updates/dkms/nvidia.ko.zst:\n")
        for node in ("nvidiactl", "nvidia0", "nvidia-uvm"):
            self.write(f"dev/{node}")
        (root / "dev/shm").mkdir()
        self.log("Linux version")
        self.install_driver("usr/lib", self.VERSION)

    def write(self, path, content=""):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def remove(self, *paths):
        for path in paths:
            file = self.root / path
            shutil.rmtree(file) if file.is_dir() and not file.is_symlink() else file.unlink()

    def log(self, *lines):
        self.write("dev/kmsg", "".join(f"4,{i},1,-;{line}\n" for i, line in enumerate(lines)))

    def add_pci(self, path, driver, vendor="0x10de", kind="0x030200"):
        self.write(f"{path}/vendor", f"{vendor}\n")
        self.write(f"{path}/class", f"{kind}\n")
        self.write(f"{path}/config", bytes(64))
        (self.root / path / "driver").unlink(missing_ok=True)
        if driver:
            (self.root / path / "driver").symlink_to(f"../../../bus/pci/drivers/{driver}")

    def unload_module(self, holder=None):
        self.remove("proc/driver", "dev/nvidiactl", "dev/nvidia0", "dev/nvidia-uvm")
        self.write("proc/modules")
        self.add_pci(self.GPU, holder)

    def install_driver(self, folder, version):
        """Makes that folder the one on the search path."""
        self.libraries = self.root / folder
        self.libraries.mkdir(parents=True, exist_ok=True)
        for name in ("libcuda", "libnvidia-ml"):
            file = self.libraries / f"{name}.so.{version}"
            shutil.copy(self.build / "tests/lib/libdoctor_stand_in.so", file)
            (self.libraries / f"{name}.so.1").symlink_to(file.name)

    def break_library(self, name):
        """Leaves a file that cannot be loaded, so that a real driver is not found in its place."""
        (self.libraries / name).write_bytes(b"")

    def environment(self, env, driver):
        settings = {f"STAND_IN_{name}": str(value) for name, value in driver.items()}
        paths = {"LD_LIBRARY_PATH": str(self.libraries), "PATH": str(self.root / "usr/bin")}
        return clean_environment(**paths, **settings) | (env or {})

    def examine(self, *paths, env=None, seconds=20, **driver):
        """`driver` sets the stand-in: see stand_in.c."""
        env = self.environment(env, driver)
        return run_built(self.build, "doctor_on_tree", self.root, str(seconds), *paths, env=env)

    def start_failure(self, status, *files, env=None, **driver):
        env = self.environment(env, driver)
        return run_built(self.build, "doctor_start_failure", status, *files, env=env)


@pytest.fixture
def machine(tmp_path, build):
    return Machine(tmp_path / "root", build)


class Workshop:
    """Makes ELF files with gcc, and fills them with fatbins whose images are only a few words."""

    def __init__(self, folder):
        self.folder = folder

    @staticmethod
    def image(target):
        """Takes sm_90a or compute_80, then perhaps :8.4 for the version, :zstd or :empty."""
        name, *options = target.split(":")
        prefix, number, suffix = re.fullmatch(r"(\w+)_(\d+)([af]?)", name).groups()
        major, minor = map(int, next((o for o in options if "." in o), "7.0").split("."))
        flags = {"": 0, "a": 0x100000, "f": 0x200000}[suffix] | 0x8000 * ("zstd" in options)
        kind = {"compute": 1, "sm": 2, "lto": 8}[prefix]
        body = bytes(16) if "empty" in options else b".entry .text.k\0\0"
        fields = (kind, 0x101, 64, len(body), 0, 0, minor, major, int(number), 0, 0, flags, 0, 0)
        return struct.pack("<HHIQIIHHIIIQQQ", *fields) + body

    @classmethod
    def fatbin(cls, *modules):
        """Each module is a string of targets."""
        bodies = [b"".join(map(cls.image, module.split())) for module in modules]
        return b"".join(struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(b)) + b for b in bodies)

    def ptxas(self, name, release):
        mark = f"Cuda compilation tools, release {release}, V{release}.88"
        return self.make(name, source=f'const char mark[] = "{mark}";')

    def make(self, name, *modules, relocatable=(), needs=(), source="", flags=()):
        """Makes a library if the name has .so in it, else a program."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        for section, contents in ((".nv_fatbin", modules), ("__nv_relfatbin", relocatable)):
            if contents:
                numbers = ",".join(map(str, self.fatbin(*contents)))
                source += f'\n__attribute__((section("{section}"))) '
                source += f"const unsigned char data{len(section)}[] = {{{numbers}}};\n"
        if ".so" in path.name:
            flags = ["-shared", "-fPIC", f"-Wl,-soname,{path.name}", *flags]
        else:
            source += "\nint main(void) { return 0; }\n"
        compiler = os.environ.get("CURE_CROSS_COMPILER", "gcc")
        command = [compiler, "-xc", "-", "-xnone", "-o", path, "-Wl,--no-as-needed", *needs]
        command += ["-Wl,--allow-shlib-undefined", *flags]
        subprocess.run(command, input=source, text=True, check=True, capture_output=True)
        return path


@pytest.fixture
def workshop(tmp_path):
    return Workshop(tmp_path)


@pytest.fixture(scope="session")
def compile_kernel(tmp_path_factory, made_once):
    """Builds kernel.cu with that nvcc and those flags."""

    def build(nvcc, flags):
        path = tmp_path_factory.mktemp("kernel") / "program"
        shutil.copy(made_once(nvcc, HERE / "kernel.cu", *flags.split(), "-o"), path)
        return path

    return build
