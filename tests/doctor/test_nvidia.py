"""What is read of real binaries, against cuobjdump."""

import importlib.util
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

H100 = ("--gpu", "sm_90", "--driver", "13.0")
SEVERAL = "-gencode arch=compute_75,code=sm_75 -gencode arch=compute_90a,code=[sm_90a,compute_90a]"
FAMILY = "-gencode arch=compute_100f,code=[sm_100f,compute_100f]"


@pytest.fixture(scope="module")
def cuobjdump(need, nvidia, made_once):
    program = need(
        shutil.which("cuobjdump", path=f"{nvidia}/doctor-13/bin:{os.environ['PATH']}"), "cuobjdump"
    )

    def targets(path, *options):
        listing = made_once(program, "-lelf", "-lptx", *options, path, check=False).read_text()
        found = re.findall(r"\.sm_(\w+)\.(cubin|ptx)$", listing, re.M)
        return {("sm_" if kind == "cubin" else "compute_") + name for name, kind in found}

    return targets


@pytest.fixture(scope="module")
def compilers(need, nvcc, nvidia):
    return {13: nvcc, 12: need(shutil.which(nvidia / "doctor-12/bin/nvcc"), "nvcc 12")}


def listed(findings, path, relocatable=False):
    summary = next(
        f["summary"] for f in findings if f["id"] == "gpu-code" and f["input"] == str(path)
    )
    parts = summary.split(" has ", 1)[1].split(", and ")
    text = " ".join(p for p in parts if relocatable or not p.startswith("relocatable"))
    return set(re.findall(r"(?:sm|compute)_\w+", text))


@pytest.mark.parametrize(
    "major, flags, trouble",
    [
        (12, SEVERAL, []),
        (12, "-arch=sm_60 -Xfatbin -compress-all -Xlinker -s", ["slow-first-start"]),
        (12, "-arch=sm_80 -rdc=true", ["slow-first-start"]),
        (13, f"{SEVERAL} -Xfatbin -compress-all -lineinfo", []),
        (13, f"{FAMILY} -G", ["no-code-for-gpu"]),
        (13, "-arch=sm_80 -rdc=true -Xlinker -s", ["slow-first-start"]),
        (13, "-arch=sm_90a -compress-mode=size", []),
        (13, "-arch=sm_90a -compress-mode=speed", []),
        (13, "-arch=sm_90a -compress-mode=none", []),
    ],
)
def test_programs(doctor, cuobjdump, compilers, compile_kernel, major, flags, trouble):
    program = compile_kernel(compilers[major], flags)
    findings = doctor(*H100, program)
    assert listed(findings, program) == cuobjdump(program)
    assert listed(findings, program, relocatable=True) == cuobjdump(program, "-all")
    assert f"runtime: CUDA {major}, static" in findings.text("gpu-code")
    assert findings.trouble == trouble
    assert ("runtime-too-new" in doctor("--driver", "12.0", program).trouble) == (major == 13)


@pytest.mark.parametrize("major", [12, 13])
@pytest.mark.parametrize("form", ["-c", "-lib", "-fatbin", "-cubin"])
def test_files_that_are_not_linked(doctor, compilers, compile_kernel, major, form):
    path = compile_kernel(compilers[major], f"{form} -gencode arch=compute_86,code=sm_86")
    findings = doctor(*H100, path)
    assert listed(findings, path) == {"sm_86"} and findings.trouble == ["no-code-for-gpu"]
    older = doctor("--gpu", "sm_86", "--driver", "12.8", path)
    assert older.trouble == ["machine-code-too-new"] * (major == 13)


@pytest.mark.parametrize("major, target", [(12, "90a"), (13, "90a"), (13, "100a"), (13, "100f")])
def test_suffixes_outside_a_fatbin(doctor, cuobjdump, compilers, compile_kernel, major, target):
    cubin = compile_kernel(compilers[major], f"-cubin -arch=sm_{target}")
    assert listed(doctor(*H100, cubin), cubin) == cuobjdump(cubin)
    ptx = compile_kernel(compilers[major], f"-ptx -arch=compute_{target}")
    assert listed(doctor(*H100, ptx), ptx) == {f"compute_{target}"}


def test_the_advice_mends_it(doctor, need, nvcc, compile_kernel, tmp_path):
    both = ("--gpu", "sm_90,sm_120", "--driver", "13.0")
    advice = doctor(*both, compile_kernel(nvcc, SEVERAL)).text("no-code-for-gpu")
    flag = re.search(r"-gencode \S+", advice)[0]
    assert not doctor(*both, compile_kernel(nvcc, f"{SEVERAL} {flag}")).trouble

    cmake = need(shutil.which("cmake"), "cmake")
    source = Path(__file__).with_name("kernel.cu")
    (tmp_path / "CMakeLists.txt").write_text(
        f'cmake_minimum_required(VERSION 3.25)\nproject(k CUDA)\nadd_executable(k "{source}")\n'
    )
    setting = re.search(r"-DCMAKE_CUDA\S+", advice)[0].replace('"', "")
    subprocess.run([cmake, ".", setting, f"-DCMAKE_CUDA_COMPILER={nvcc}"], cwd=tmp_path, check=True)
    subprocess.run([cmake, "--build", tmp_path], check=True)
    assert not doctor(*both, tmp_path / "k").trouble


@pytest.mark.parametrize("major", [12, 13])
def test_linking_with_other_flags_is_harmless(doctor, compilers, compile_kernel, major):
    part = compile_kernel(compilers[major], "-c -gencode arch=compute_90,code=sm_90")
    program = part.with_name("linked")
    subprocess.run(
        [compilers[major], "-o", program, part.rename(part.with_suffix(".o"))], check=True
    )
    assert len(listed(doctor(*H100, program), program)) == 2
    assert not doctor(*H100, program).trouble


@pytest.mark.parametrize("name", ["libcublas.so.13", "libcublasLt.so.13"])
def test_cublas(doctor, cuobjdump, need, cuda_13, name):
    library = cuda_13 / "lib" / name
    need(library.exists(), name)
    findings = doctor("--gpu", "75,80,86,89,90,100,120", "--driver", "13.0", library)
    assert not findings.trouble
    assert listed(findings, library) == cuobjdump(library)
    assert doctor("--gpu", "sm_70", library).ids("error") == ["no-code-for-gpu"]


@pytest.mark.gpu
def test_pytorch(doctor, cuobjdump):
    torch = importlib.util.find_spec("torch")
    if not torch:
        pytest.skip("needs PyTorch")
    package = Path(torch.origin).parent
    library = package / "lib/libtorch_cuda_linalg.so"  # cuobjdump needs 5 GB for the main one
    assert listed(doctor(*H100, library), library) == cuobjdump(library)
    findings = doctor(package.parent)
    assert not findings.trouble and "will-run" in findings.ids("note")


@pytest.fixture(scope="module")
def newest(need, nvidia):
    return need(next(nvidia.glob("doctor-13.5/nvidia/*/bin"), None), "CUDA 13.5's compiler")


def test_images_that_are_compressed_together(doctor, nvcc, newest, tmp_path):
    images = []
    for gpu in 80, 90:
        cubin = tmp_path / f"{gpu}.cubin"
        source = Path(__file__).with_name("kernel.cu")
        subprocess.run([nvcc, "-cubin", f"-arch=sm_{gpu}", source, "-o", cubin], check=True)
        images.append(f"--image3=kind=elf,sm={gpu},file={cubin}")
    fatbin = tmp_path / "both.fatbin"
    subprocess.run([newest / "fatbinary", "--concat", f"--create={fatbin}", *images], check=True)
    assert fatbin.read_bytes()[16:18] == b"\0\1"
    findings = doctor("--gpu", "sm_90", "--driver", "13.5", fatbin)
    assert listed(findings, fatbin) == {"sm_80", "sm_90"} and not findings.trouble
    assert doctor("--gpu", "sm_120", "--driver", "13.5", fatbin).ids("error")

    damaged = bytearray(fatbin.read_bytes())
    damaged[0x50] = 200
    fatbin.write_bytes(damaged)
    assert doctor(*H100, fatbin).trouble == ["damaged-file"]


def test_every_gpu_and_release_of_the_newest_compiler_is_known(cure, doctor, newest, tmp_path):
    said = subprocess.check_output([newest / "ptxas", "--help"], text=True)
    gpus = set(re.findall(r"'(sm_\d+)'", said))
    assert "sm_107" in gpus
    version = subprocess.check_output([newest / "ptxas", "--version"], text=True)
    major, minor = re.search(r"release (\d+)\.(\d)", version).groups()
    ptx = tmp_path / "new.ptx"
    ptx.write_text(f".version {int(major) - 4}.{minor}\n.target sm_75\n.entry k() {{ ret; }}\n")
    findings = doctor("--gpu", ",".join(gpus), "--driver", f"{major}.{minor}", ptx)
    assert not {"unknown-gpu", "driver-lacks-gpu"} & set(findings.trouble)
    too_old = cure("doctor", *H100, ptx).stdout
    assert re.search(rf"CUDA {major}\.{minor} \(\d+ or later\)", too_old)
