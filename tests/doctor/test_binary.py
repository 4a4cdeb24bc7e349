"""The rules for GPU code and for libraries, on made-up binaries."""

import os
import random
import re
import subprocess
from pathlib import Path

import pytest

H100 = ("--gpu", "sm_90", "--driver", "13.0")
RUNS, SLOW, NO_CODE = [], ["slow-first-start"], ["no-code-for-gpu"]


@pytest.mark.parametrize(
    "targets, gpu, driver, trouble",
    [
        ("sm_80", 86, "12.0", RUNS),
        ("sm_86", 80, "12.0", NO_CODE),
        ("sm_89", 90, "12.0", NO_CODE),
        ("sm_80", 87, "12.0", NO_CODE),
        ("sm_101", 110, "13.0", RUNS),
        ("sm_100", 103, "13.0", RUNS),
        ("sm_100", 120, "13.0", NO_CODE),
        ("sm_90a", 90, "12.0", RUNS),
        ("sm_100a", 103, "13.0", NO_CODE),
        ("sm_100f", 103, "13.0", RUNS),
        ("sm_103f", 100, "13.0", NO_CODE),
        ("sm_80 compute_80", 120, "13.0", SLOW),
        ("compute_100", 90, "13.0", NO_CODE),
        ("compute_90a", 90, "13.0", SLOW),
        ("compute_90a", 100, "13.0", NO_CODE),
        ("compute_100f", 103, "13.0", SLOW),
        ("compute_100f", 120, "13.0", NO_CODE),
        ("sm_75 lto_90", 90, "13.0", NO_CODE),
        ("compute_80:8.4", 90, "12.4", SLOW),
        ("compute_80:8.4", 90, "12.3", ["ptx-too-new"]),
        ("compute_80:8.5", 90, "12.5", SLOW),
        ("compute_80:8.7", 90, "12.7", ["ptx-too-new"]),
        ("compute_80:9.4", 90, "13.3", ["ptx-too-new"]),
        ("sm_90 compute_90:8.8", 90, "12.0", RUNS),
        ("compute_75:7.0 compute_80:9.1", 90, "13.0", ["ptx-too-new"]),
        ("sm_90:zstd", 90, "12.2", ["compression-too-new"]),
        ("sm_90:zstd", 90, "550.54.14", RUNS),
        ("sm_90:1.7", 90, "12.8", RUNS),
        ("sm_90:1.8", 90, "12.8", ["machine-code-too-new"]),
        ("sm_120:1.8 compute_120:8.8", 120, "12.8", RUNS),
        ("sm_120:1.8 compute_120:9.0", 120, "12.8", ["machine-code-too-new"]),
        ("sm_120", 120, "12.4", ["driver-lacks-gpu"]),
        ("sm_61", 61, "13.1", ["driver-lacks-gpu"]),
        ("compute_90", 140, "14.0", ["unknown-gpu", *SLOW]),
    ],
)
def test_one_module(doctor, workshop, targets, gpu, driver, trouble):
    findings = doctor("--gpu", f"sm_{gpu}", "--driver", driver, workshop.make("app", targets))
    assert findings.trouble == trouble
    assert ("will-run" in findings.ids("note")) != bool(findings.ids("error"))


@pytest.mark.parametrize(
    "name, modules, errors, warnings",
    [
        ("one-stale-object", ["sm_90", "sm_90", "sm_75"], NO_CODE, []),
        ("link-stub-differs", ["sm_52:empty", "sm_90"], [], []),
        ("only-the-stub-suits", ["sm_90:empty", "sm_75"], NO_CODE, []),
        ("one-needs-compiling", ["sm_80 sm_90", "compute_75"], [], SLOW),
        ("specialised", ["sm_90", "sm_100a"], [], NO_CODE),
        ("specialised.so", ["sm_80 sm_90", "sm_80 sm_90", "sm_100a", "sm_80"], [], []),
        ("only-a-special-suits.so", ["sm_75 sm_80", "sm_75 sm_80", "sm_90a"], NO_CODE, []),
        ("added-target.so", ["sm_75 sm_80", "sm_75 sm_80", "sm_75 sm_80 sm_90a"], NO_CODE, []),
        ("one-stale-object.so", ["sm_90", "sm_90", "sm_75"], [], NO_CODE),
    ],
)
def test_several_modules(doctor, workshop, name, modules, errors, warnings):
    findings = doctor(*H100, workshop.make(name, *modules))
    assert (findings.ids("error"), findings.ids("warning")) == (errors, warnings)


@pytest.mark.parametrize(
    "linked, relocatable, trouble",
    [
        (["sm_80"], ["sm_80 compute_80"], SLOW),
        (["sm_80"], ["sm_80 compute_80", "sm_80"], NO_CODE),
        (["sm_80"], ["sm_80 compute_80:9.1"], ["ptx-too-new"]),
        (["sm_90"], ["sm_90 compute_90:9.1"], RUNS),
        ([""], ["compute_80"], SLOW),
    ],
)
def test_separate_compilation(doctor, workshop, linked, relocatable, trouble):
    assert doctor(*H100, workshop.make("app", *linked, relocatable=relocatable)).trouble == trouble


def test_the_report_as_text(cure, workshop):
    workshop.make("app", "sm_80 sm_90a compute_90a:8.4")
    done = cure("doctor", "--gpu", "sm_120", "--driver", "12.8", "app", cwd=workshop.folder)
    assert done.returncode == 1
    assert done.stdout == (
        "error: app will fail on sm_120: it has no code for that GPU"
        " (cudaErrorNoKernelImageForDevice, 209)\n"
        "   = it has machine code for sm_80 sm_90a, and PTX for compute_90a\n"
        "   = compute_90a is for that one GPU only\n"
        "help: rebuild with the nvcc flag -gencode arch=compute_120,code=sm_120"
        " (nvcc 12.8 or later)\n"
        'help: with CMake: -DCMAKE_CUDA_ARCHITECTURES="80;90a;120"\n'
        'help: with PyTorch or an extension of it: TORCH_CUDA_ARCH_LIST="8.0;9.0a;12.0"\n'
        "\n"
        "note: app has machine code for sm_80 sm_90a, and PTX for compute_90a\n"
        "   = PTX version: 8.4\n"
    )


@pytest.mark.parametrize(
    "targets, gpu, cmake, torch",
    [
        ("sm_75 sm_80 compute_80:9.1", 90, '"75;80;90"', '"7.5;8.0+PTX;9.0"'),
        ("sm_35 sm_80", 120, '"80;120"', '"8.0;12.0"'),
        ("sm_52", 120, '"52;120" (nvcc 12.8 to 12.9)', '"5.2;12.0" (nvcc 12.8 to 12.9)'),
        ("sm_80 sm_110", 70, '"70;80"', '"7.0;8.0"'),
        ("sm_100a compute_100f", 103, '"100a;103a"', '"10.0a;10.3a"'),
    ],
)
def test_the_advice_keeps_what_one_nvcc_can_build(doctor, workshop, targets, gpu, cmake, torch):
    fixes = doctor("--gpu", gpu, "--driver", "13.0", workshop.make("app", targets))[0]["fixes"]
    assert [fix.split("=", 1)[1] for fix in fixes[-2:]] == [cmake, torch]


@pytest.mark.parametrize("gpu", ["8.6", "86", "sm86", "SM_86", "compute_86", " 8.6\r\n", "8.6,86"])
def test_ways_to_name_a_gpu(doctor, workshop, gpu):
    assert "on sm_86 with" in doctor("--gpu", gpu, workshop.make("app", "sm_80")).text("will-run")


def test_ways_to_name_a_driver(doctor, workshop):
    app = workshop.make("app", "sm_80")
    for driver in ("12.4", "12.4.1", "CUDA 12.4", "v12.4", "12040", "550.54.14", "R550", "552.22"):
        assert doctor("--gpu", "80", "--driver", driver, app).text("will-run").endswith("CUDA 12.4")


@pytest.mark.parametrize(
    "text, trouble",
    [
        ("//\n// .target sm_120\n\n.version 8.4\n.target sm_80, debug\n", SLOW),
        ("/* a\r\nlicence */\r\n\t.version 9.1\r\n\t.target sm_80\r\n", ["ptx-too-new"]),
        (".version 8.7\n.target sm_100a", NO_CODE),
        ('TEXT = """\n.version 8.4\n.target sm_80\n"""', ["not-elf"]),
        ("/*" * 4000, ["not-elf"]),
    ],
    ids=["nvcc", "crlf", "suffix", "python", "open-comments"],
)
def test_ptx_text(doctor, tmp_path, text, trouble):
    (tmp_path / "k.ptx").write_bytes(text.encode())
    assert doctor(*H100, tmp_path / "k.ptx").trouble == trouble


def test_code_for_the_linker_is_unchecked(doctor, workshop):
    findings = doctor(*H100, workshop.make("libk.so", relocatable=["lto_80"]))
    assert findings.ids("note") == ["gpu-code"] and "unchecked" in findings.text("gpu-code")


def test_without_a_driver_it_names_the_oldest_that_will_do(doctor, workshop):
    findings = doctor("--gpu", "8.6,sm_90", workshop.make("app", "sm_80 compute_80:8.7"))
    assert "sm_86 with a driver for CUDA 11.1 (455" in findings.text("will-run")
    assert "sm_90 with a driver for CUDA 12.8 (570" in findings.text("will-run")


@pytest.mark.parametrize(
    "arguments",
    [
        ["--gpu", "H100", "."],
        ["--gpu", "", "."],
        ["--gpu", "sm_9", "."],
        ["--driver", "new", "."],
        ["--gpu", "sm_90"],
        ["--timeout", "0"],
        ["--gpu", "sm_90", "absent"],
        ["--gpu", "sm_90", "/dev/null"],
    ],
)
def test_mistakes_are_trouble(cure, arguments, tmp_path):
    done = cure("doctor", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "") and done.stderr.startswith("cure: ")


@pytest.mark.parametrize(
    "content, words",
    [(b"", "empty"), (b"text", "not an ELF"), (b"#!/bin/sh\n", "script"), (b"PK\3\4", "unpack")],
)
def test_not_elf(doctor, tmp_path, content, words):
    (tmp_path / "file").write_bytes(content)
    assert words in doctor(*H100, tmp_path / "file").text("not-elf")


def test_cut_short(doctor, workshop):
    path = workshop.make("app", "sm_90")
    whole = path.read_bytes()
    for size in (4, 40, 64, 1000, len(whole) // 2, len(whole) - 1):
        path.write_bytes(whole[:size])
        assert "cut short" in doctor(*H100, path).text("damaged-file")


def test_a_fatbin_or_an_archive_is_cut_short(cure, workshop):
    archive = workshop.folder / "libk.a"
    subprocess.run(["ar", "rc", archive, workshop.make("k.o", "sm_90", flags=["-c"])], check=True)
    fatbin, whole = workshop.fatbin("sm_90"), archive.read_bytes()
    member = whole.index(b"k.o/")
    cuts = [fatbin[:size] for size in range(4, len(fatbin), 5)] + [fatbin + fatbin[:8]]
    cuts += [whole[:size] for size in (20, member + 9, member + 60, member + 99, len(whole) - 9)]
    for number, cut in enumerate(cuts):
        (workshop.folder / f"cut{number}").write_bytes(cut)
    findings = cure.findings("doctor", *H100, *workshop.folder.glob("cut*"))
    assert [f["id"] for f in findings] == ["damaged-file"] * len(cuts)


def test_what_cannot_be_opened_is_trouble(cure, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    for name in ("pipe", "loop"):
        done = cure("doctor", *H100, tmp_path / name, timeout=20)
        assert done.returncode == 2 and name in done.stderr


def test_a_gate_does_not_pass_a_folder_that_it_did_not_judge(doctor, workshop):
    workshop.make("unzipped/app", "sm_75").chmod(0o644)
    assert doctor(*H100, workshop.folder / "unzipped").trouble == NO_CODE

    objects = workshop.make("objects/k.o", "sm_75", flags=["-c"]).parent
    assert doctor(*H100, objects).trouble == NO_CODE
    workshop.make("objects/app", "sm_90")
    assert not doctor(*H100, objects).trouble

    dist = workshop.folder / "dist"
    dist.mkdir()
    (dist / "pure-1.0-py3-none-any.whl").write_bytes(b"PK\3\4")
    assert not doctor(*H100, dist).trouble
    (dist / "k-1.0-cp312-cp312-linux_x86_64.whl").write_bytes(b"PK\3\4")
    assert doctor(*H100, dist).ids("error") == ["unchecked"]


def test_a_program_without_sections_is_unchecked(doctor, workshop):
    app = workshop.make("bare/app", "sm_75")
    elf = bytearray(app.read_bytes())
    elf[40:48], elf[60:64] = bytes(8), bytes(4)
    app.write_bytes(elf)
    for path in (app, app.parent):
        assert doctor(*H100, path).ids("error") == ["unchecked"]


def test_no_gpu_code(doctor, workshop):
    for path in (workshop.make("plain/app"), workshop.folder / "plain"):
        assert [f["summary"] for f in doctor(*H100, path)] == [f"{path} has no GPU code"]


def test_it_is_never_run(doctor, workshop):
    mark = workshop.folder / "ran"
    source = f'#include <stdio.h>\n__attribute__((constructor)) void f() {{fopen("{mark}", "w");}}'
    library = workshop.make("libcudart.so.13", "sm_90", source=source)
    program = workshop.make("app", needs=[library], source=source, flags=["-Wl,-rpath,$ORIGIN"])
    assert not doctor(*H100, program, library, workshop.folder).trouble
    assert not mark.exists()


def test_many_small_modules_are_each_read(doctor, workshop):
    path = workshop.folder / "code.fatbin"
    path.write_bytes(workshop.fatbin(*["sm_80 sm_75", "sm_80 sm_90", "sm_80 sm_75"] * 3000))
    assert "6000 of the 9000" in doctor(*H100, path).text("no-code-for-gpu")


def test_limits(doctor, workshop):
    path = workshop.folder / "code.fatbin"
    for modules in (["sm_90 " * 257], [f"sm_{n}" for n in range(4097)]):
        path.write_bytes(workshop.fatbin(*modules))
        assert doctor(*H100, path).trouble == ["damaged-file"]


def test_damage_never_crashes_it(cure, workshop):
    path = workshop.make("libk.so", "sm_80 compute_80", "sm_90:zstd", relocatable=["compute_80"])
    whole = path.read_bytes()
    places = [i for i, byte in enumerate(whole) if byte]
    dice = random.Random(1)
    for number in range(400):
        bytes_ = bytearray(whole)
        for place in dice.sample(places, 4):
            bytes_[place] = dice.choice([0, 1, 0x7F, 0xFF, dice.randrange(256)])
        (workshop.folder / f"mutant{number}").write_bytes(bytes_)
    assert cure("doctor", *H100, *workshop.folder.glob("mutant*"), text=False).returncode == 1


@pytest.mark.parametrize(
    "soname, driver, trouble",
    [
        ("libcudart.so.13", "12.9", ["runtime-too-new"]),
        ("libcudart.so.12", "12.0", []),
        ("libcudart.so.11.0", "13.0", []),
        ("libcudart.so.10.2", "10.1", ["runtime-too-new"]),
        ("libcudart-9335f6a2.so.12", "11.8", ["runtime-too-new"]),
    ],
)
def test_shared_runtime(doctor, workshop, soname, driver, trouble):
    needs = [workshop.make(soname)]
    program = workshop.make("app", "sm_75", needs=needs, flags=["-Wl,-rpath,$ORIGIN"])
    assert doctor("--gpu", "sm_75", "--driver", driver, program).trouble == trouble


def test_a_static_runtime_whose_strings_are_scattered(doctor, workshop):
    parts = '"cudaMemDiscardBatchAsync", "/cudart.shm.%x", "cudaStreamGetId"'
    program = workshop.make("app", "sm_90", source=f"const char text[3][1500000] = {{{parts}}};")
    assert doctor("--gpu", "90", "--driver", "12.8", program).trouble == ["runtime-too-new"]


@pytest.mark.parametrize("tag", ["--disable-new-dtags", "--enable-new-dtags"])
@pytest.mark.parametrize("library_path", ["", "b", "wrong-processor;b", "$ORIGIN/../b"])
@pytest.mark.native
def test_libraries_are_found_where_the_loader_finds_them(doctor, workshop, tag, library_path):
    def pair(folder, gpu):
        inner = workshop.make(f"{folder}/libinner.so", f"sm_{gpu}")
        return workshop.make(f"{folder}/libouter.so", f"sm_{gpu}", needs=[inner])

    outer = pair("a", 90)
    foreign = bytearray(pair("b", 90).read_bytes())
    foreign[18] = 21
    (workshop.folder / "wrong-processor").mkdir()
    (workshop.folder / "wrong-processor/libouter.so").write_bytes(foreign)
    program = workshop.make("bin/app", needs=[outer], flags=[f"-Wl,{tag},-rpath,${{ORIGIN}}/../a"])
    (workshop.folder / "link").symlink_to(program)

    env = {"LD_LIBRARY_PATH": library_path}
    trace = subprocess.check_output(
        ["./link"], env=env | {"LD_TRACE_LOADED_OBJECTS": "1"}, cwd=workshop.folder, text=True
    )
    theirs = [line.split()[2] for line in trace.splitlines() if "er.so =>" in line]
    findings = doctor(*H100, "link", env=env, cwd=workshop.folder)
    ours = [f["input"] for f in findings if f["id"] == "gpu-code"]
    ours += ["not"] * findings.ids("error").count("missing-library")
    assert len(ours) == 2
    assert [(workshop.folder / p).resolve() for p in ours] == [
        (workshop.folder / p).resolve() for p in theirs
    ]


def test_missing_library_names_the_version_that_is_there(doctor, workshop):
    wanted = workshop.make("libcufft.so.98")
    program = workshop.make("app", "sm_90", needs=[wanted], flags=["-Wl,-rpath,$ORIGIN"])
    wanted.rename(wanted.with_suffix(".99"))
    findings = doctor(*H100, program)
    assert findings.ids("error") == ["missing-library"] and "will-run" not in findings.ids("note")
    assert "libcufft.so.99 is another version" in findings.text("missing-library")


def test_the_driver_is_not_missed_on_a_machine_that_only_builds(doctor, workshop):
    driver = workshop.make("away/libcuda.so.1")
    assert not doctor(*H100, workshop.make("app", "sm_90", needs=[driver])).trouble


def test_a_stub_in_the_programs_own_search_path(doctor, workshop):
    stub = workshop.make("stubs/libcuda.so.1")
    program = workshop.make("app", "sm_90", needs=[stub], flags=["-Wl,-rpath,$ORIGIN/stubs"])
    assert doctor(*H100, program, env={"LD_LIBRARY_PATH": ""}).ids("error") == ["stub-library"]


class Environment:
    """A Python environment with a framework and NVIDIA's wheels."""

    def __init__(self, workshop):
        self.workshop, self.path = workshop, workshop.folder / "venv"
        self.runtime = self.add("nvidia/cuda_runtime/lib/libcudart.so.12")
        light = self.add("nvidia/cublas/lib/libcublasLt.so.12", "sm_90", **self.exporting("a", "b"))
        self.cublas = self.add(
            "nvidia/cublas/lib/libcublas.so.12",
            "sm_90",
            needs=[light],
            source="void b(void); void gemm(void) { b(); }",
            flags=["-Wl,-rpath,$ORIGIN"],
        )
        self.torch = self.add(
            "torch/lib/libtorch_cuda.so", *["sm_80 sm_90"] * 9, needs=[self.cublas, self.runtime]
        )

    @staticmethod
    def exporting(*names):
        source = "".join(f"void {name}(void) {{}}" for name in names)
        return {"source": source, "flags": ["-Wl,--default-symver"]}

    def add(self, name, *modules, **options):
        return self.workshop.make(f"venv/lib/python3.12/site-packages/{name}", *modules, **options)


@pytest.fixture
def venv(workshop):
    return Environment(workshop)


def test_a_sound_environment(doctor, venv):
    optional = venv.workshop.make("away/libcutensor.so.2")
    venv.add("cupy/cutensor.so", needs=[optional])
    extension = venv.add("vision/_C.so", "sm_90", needs=[venv.torch, venv.runtime])
    newer = venv.workshop.make("away/libcudart.so.13")
    venv.add("bits/libbits_cuda124.so", "sm_90", needs=[venv.runtime])
    venv.add("bits/libbits_cuda130.so", "sm_90", needs=[newer])
    os.mkfifo(venv.path / "pipe.so")
    (venv.path / "loop").symlink_to(venv.path)
    (venv.path / "dangling.so").symlink_to("nowhere")
    for path in (venv.path, extension):
        findings = doctor("--gpu", "sm_90", "--driver", "12.4", path)
        assert not findings.trouble and findings[-1]["id"] == "will-run"


@pytest.mark.parametrize("driver, trouble", [("12.8", []), ("13.0", NO_CODE)])
def test_a_release_with_a_folder_for_each_cuda(doctor, workshop, driver, trouble):
    for major, targets in ((12, "sm_70 sm_90"), (13, "sm_90")):
        runtime = workshop.make(f"app-cu128/cuda_v{major}/libcudart.so.{major}")
        library = f"app-cu128/cuda_v{major}/libk.so"
        workshop.make(library, targets, needs=[runtime], flags=["-Wl,-rpath,$ORIGIN"])
    assert doctor("--gpu", "70", "--driver", driver, runtime.parents[1]).trouble == trouble
    assert doctor("--driver", "12.8", runtime).trouble == ["runtime-too-new"]


def test_one_extension_is_stale(doctor, venv):
    venv.add("fresh/_C.so", "sm_90")
    venv.add("stale/_C.so", "sm_80")
    venv.add("torch/lib/libtorch_cuda_linalg.so", "sm_100")
    findings = doctor(*H100, venv.path)
    assert (findings.ids("error"), findings.ids("warning")) == (NO_CODE, NO_CODE)
    assert "stale/_C.so" in findings[0]["summary"]


def test_a_wheel_is_missing(doctor, venv):
    venv.cublas.unlink()
    assert doctor(*H100, venv.path).ids("error") == ["missing-library"]


def test_a_wheel_was_cut_short(doctor, venv):
    os.truncate(venv.torch, 5000)
    assert doctor(*H100, venv.path).ids("error") == ["damaged-file"]


@pytest.mark.parametrize("exports, severity", [("ab", "warning"), ("a", "error")])
def test_the_system_toolkit_shadows_a_wheel(doctor, venv, exports, severity):
    other = venv.workshop.make("cuda/libcublasLt.so.12", **venv.exporting(*exports))
    findings = doctor(*H100, venv.path, env={"LD_LIBRARY_PATH": str(other.parent)})
    assert sorted(findings.trouble) == ["mixed-libraries", "shadowed-library"]
    assert "mixed-libraries" in findings.ids(severity)
    assert f"take {other.parent} out of LD_LIBRARY_PATH" in findings.text("mixed-libraries")


def test_naming_the_wheels_own_folder_shadows_nothing(doctor, venv):
    assert not doctor(*H100, venv.path, env={"LD_LIBRARY_PATH": str(venv.cublas.parent)}).trouble


def test_parts_that_are_opened_later(doctor, venv):
    source = 'const char mark[] = "libnvrtc-builtins.so.12.1";'
    venv.add("nvidia/nvrtc/lib/libnvrtc.so.12", source=source)
    assert "libnvrtc-builtins.so.12.1" in doctor(*H100, venv.path).text("missing-library")
    venv.add("nvidia/nvrtc/lib/libnvrtc-builtins.so.12.1")
    assert not doctor(*H100, venv.path).trouble
    assert "compiler-too-old" in doctor("--gpu", "sm_120", venv.path).trouble


def test_tritons_compiler_is_too_new(doctor, machine, venv):
    venv.workshop.ptxas("venv/lib/python3.12/site-packages/triton/bin/ptxas", "13.0")
    assert doctor("--gpu", "90", "--driver", "12.8", venv.path).trouble == ["compiler-too-new"]
    for release, trouble in (("12.8", []), ("13.1", ["compiler-too-new"])):
        env = {"TRITON_PTXAS_PATH": str(venv.workshop.ptxas("own/ptxas", release))}
        assert machine.examine(venv.path, env=env, cuda=12080).trouble == trouble


def test_an_environments_python_stands_for_it(doctor, venv):
    python = venv.workshop.make("venv/bin/python3")
    (venv.path / "pyvenv.cfg").touch()
    path = f"{python.parent}:{os.environ['PATH']}"
    assert doctor(*H100, "python3", env={"PATH": path}) == doctor(*H100, venv.path)


def test_a_wheel_that_is_not_installed_may_lack_what_it_depends_on(doctor, workshop):
    cublas = workshop.make("away/libcublas.so.99")
    workshop.make("wheel/package/_C.so", "sm_90", needs=[cublas])
    findings = doctor(*H100, workshop.folder / "wheel")
    assert findings.trouble == findings.ids("warning") == ["missing-library"]


def test_programs_that_share_a_stale_library(doctor, workshop):
    library = workshop.make("release/libk.so", "sm_75")
    for name in "ab":
        workshop.make(f"release/{name}", "sm_90", needs=[library], flags=["-Wl,-rpath,$ORIGIN"])
    findings = doctor(*H100, library.parent)
    assert findings.trouble == NO_CODE and "will-run" not in findings.ids("note")


def test_a_program_for_another_processor(doctor, workshop):
    program = workshop.make("app", "sm_87")
    foreign = bytearray(program.read_bytes())
    foreign[18] = 21
    program.write_bytes(foreign)
    assert not doctor("--gpu", "sm_87", program).trouble


@pytest.mark.parametrize("name", ["CUDA_FORCE_PTX_JIT", "CUDA_FORCE_JIT"])
def test_forced_compiling_counts_only_on_this_machine(doctor, machine, workshop, name):
    program, env = workshop.make("app", "sm_90"), {name: "1"}
    assert f"unset {name}" in machine.examine(program, env=env).text("no-code-for-gpu")
    assert not doctor(*H100, program, env=env).trouble


@pytest.mark.parametrize("name", ["CUDA_DISABLE_PTX_JIT", "CUDA_DISABLE_JIT"])
def test_forbidden_compiling(machine, workshop, name):
    env = {name: "1"}
    assert not machine.examine(workshop.make("a", "sm_90 compute_90"), env=env).trouble
    findings = machine.examine(workshop.make("b", "compute_90"), env=env)
    assert f"unset {name}" in findings.text("compiling-forbidden")


def test_the_driver_lacks_its_compiler(machine, workshop):
    for targets, errors in (("sm_90", []), ("compute_90", ["no-ptx-compiler"])):
        findings = machine.examine(workshop.make("app", targets), cuModuleLoadData=221)
        assert findings.ids("error") == errors


def test_the_manual_lists_every_id():
    root = Path(__file__).resolve().parents[2]
    sources = "".join(
        path.read_text()
        for part in ("diagnose/machine", "diagnose/binary", "doctor")
        for path in root.glob(f"src/{part}/*.c")
        if path.name != "devices.c"
    )
    ids = set(re.findall(r'"([a-z]+(?:-[a-z]+)+)"', sources)) - {
        "all-reduce",
        "conda-meta",
        "pci-stub",
    }
    assert len(ids) > 40
    assert ids <= set(re.findall(r"`([a-z-]+)`", (root / "docs/doctor.md").read_text()))


def test_a_driver_newer_than_the_table_is_not_taken_for_an_older(cure, tmp_path):
    ptx = tmp_path / "new.ptx"
    ptx.write_text(".version 9.5\n.target sm_90\n.entry k() { ret; }\n")
    verdicts = {
        driver: cure("doctor", "--gpu", "sm_90", "--driver", driver, ptx)
        for driver in ("615.10", "620.10", "630.10", "13.7")
    }
    assert [done.returncode for done in verdicts.values()] == [1, 0, 2, 0]
    assert "newer than any that cure knows" in verdicts["630.10"].stderr


def test_a_folder_of_dlls_does_not_pass(doctor, tmp_path):
    for name in "torch/lib/torch_cuda.dll", "torch/_C.cp312-win_amd64.pyd", "pip/distlib/t64.exe":
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(b"MZ" + bytes(100))
    findings = doctor("--gpu", "sm_90", "--driver", "13.0", tmp_path)
    assert findings.ids("error", "warning", "note") == ["unchecked"] == findings.ids("error")
    assert "2 paths for Windows" in findings.text("unchecked")
    assert "torch_cuda.dll" in findings.text("unchecked")
