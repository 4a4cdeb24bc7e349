"""What is recorded of frameworks and libraries, and concluded from it, on the stand-in driver."""

import subprocess
import sys

import pytest
from answers import place
from recording import HERE, line_of

pytestmark = [pytest.mark.native, pytest.mark.usefixtures("unsanitized")]
SCRIPT = HERE / "tensors.py"


@pytest.fixture
def command(build):
    return lambda scene: [sys.executable, SCRIPT, build / "tests/lib", scene]


@pytest.fixture
def findings(cure, command, tmp_path):
    def run(scene):
        alone = subprocess.run(command(scene), capture_output=True, text=True)
        watched = cure("run", "--report", tmp_path / "kept", "--", *command(scene))
        assert (watched.returncode, watched.stdout) == (alone.returncode, alone.stdout)
        assert watched.stderr.startswith(alone.stderr)
        return [f for f in cure.findings("explain", tmp_path / "kept") if f["kind"] == "call"]

    return run


def test_a_tensor_has_its_lines_and_its_place_among_launches(watch, command):
    done = watch.run(*command("lives"))
    assert done.stdout == f"{4096 + 1024}\n"  # PyTorch's own function still gets every call
    record = watch.read()
    first, on_third_gpu = record["tensors"]
    assert first["made"] <= record["launches"][-1]["tensor_clock"] < first["freed"]
    assert record.lines({"stack": first["made_at"]}, SCRIPT.name)[0] == line_of(SCRIPT, "made")
    assert record.lines({"stack": first["freed_at"]}, SCRIPT.name)[0] == line_of(SCRIPT, "freed")
    assert (on_third_gpu["device"], on_third_gpu["size"]) == (2, 1024)


def test_freed_tensors_make_room_and_live_ones_stay(watch, command):
    record = watch.record(*command("churn"))
    assert len(record["tensors"]) == 8192 + 1
    assert [tensor["made"] for tensor in record["tensors"] if "freed" not in tensor] == [1]
    assert record["process"]["tensors_forgotten"] < record["tensors"][1]["made"]


def test_a_leak_is_put_down_to_its_line(findings):
    (finding,) = findings("leak")
    assert finding["cause"] == "leak"
    assert f"tensors.py:{line_of(SCRIPT, 'leaks')} in leak grow" in finding["summary"]


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        ("deep_model", "memory-limit"),
        ("kept_then_large", "memory-limit"),
        ("fragmented", "fragmentation"),
    ],
)
def test_other_shortages_are_no_leak(findings, scene, cause):
    assert [finding["cause"] for finding in findings(scene)] == [cause]


@pytest.mark.parametrize("scene", ["recovered", "host_blas"])
def test_what_did_no_harm_on_the_gpu_is_not_reported(findings, scene):
    assert findings(scene) == []


def test_xla_out_of_memory(findings):
    (finding,) = findings("xla")
    assert finding["summary"].startswith("XLA ran out of memory: a request for 1 MiB")
    assert "at most 97% of XLA's pool was in use" in finding["evidence"]
    assert "XLA_PYTHON_CLIENT_MEM_FRACTION" in finding["fixes"][0]
    assert f"tensors.py:{line_of(SCRIPT, 'refused')}" in map(place, finding["launch"]["stack"])


def test_a_parameter_that_cublas_refuses(findings):
    (finding,) = findings("cublas")
    assert finding["summary"].startswith("cublasSgemm failed: cuBLAS refused the `lda`")
    assert (finding["name"], finding["count"]) == ("CUBLAS_STATUS_INVALID_VALUE", 3)
    assert place(finding["launch"]) == f"tensors.py:{line_of(SCRIPT, 'complains')}"


def test_a_parameter_that_the_real_cublas_refuses(cure, build, cuda_13, need, tmp_path):
    """It checks its parameters before it needs a GPU, given a handle that is not all zeros."""
    library = need(next(cuda_13.glob("lib/libcublas.so.13*"), None), "cuBLAS")
    source = """int cuInit(unsigned), cublasSgemm_v2();
        int handle[1 << 14] = {[0 ... (1 << 14) - 1] = 1};
    int main(void) { void *p = handle; cuInit(0);
        return cublasSgemm_v2(p, 1, 0, 64, 128, 256, p, p, 64, p, 256, p, p, 64) != 7; }"""
    (tmp_path / "sgemm.c").write_text(source)
    driver = build / "tests/lib/recorder/libcuda.so.1"
    paths = f"-Wl,-rpath,{driver.parent}:{library.parent}"
    link = ["cc", "-g", "-std=gnu11", "sgemm.c", driver, library, paths]
    subprocess.run(link, cwd=tmp_path, check=True)
    assert cure("run", "--report", tmp_path / "kept", "--", tmp_path / "a.out").returncode == 0
    (finding,) = cure.findings("explain", tmp_path / "kept")
    assert finding["summary"].startswith("cublasSgemm failed: cuBLAS refused the `lda`")
    assert place(finding["launch"]) == "sgemm.c:4"


@pytest.fixture
def nvrtc(cuda_13, need):
    return need(next(cuda_13.glob("lib/libnvrtc.so.13*"), None), "NVRTC")


def test_a_plugin_that_is_linked_to_nvrtc_reaches_its_own(watch, nvrtc, tmp_path):
    source = """int nvrtcCreateProgram(void **, const char *, const char *, int, void *, void *);
    int create(void) { void *p = 0; return !nvrtcCreateProgram(&p, "", 0, 0, 0, 0) && p; }"""
    link = ["cc", "-shared", "-fPIC", "-xc", "-", "-xnone", nvrtc, f"-Wl,-rpath,{nvrtc.parent}"]
    subprocess.run([*link, "-o", tmp_path / "plugin.so"], input=source, text=True, check=True)
    script = "import ctypes, sys; print(ctypes.CDLL(sys.argv[1]).create())"
    assert watch.run(sys.executable, "-c", script, tmp_path / "plugin.so").stdout == "1\n"


def test_the_programs_given_to_nvrtc(watch, build, nvrtc):
    command = sys.executable, HERE / "compiles.py", build / "tests/lib/librecorder-plugin.so", nvrtc
    plain = watch.run(*command, env={"LD_PRELOAD": ""})
    assert plain.stdout.split()[:4] == ["False", "0", "0", "0"]
    assert watch.run(*command).stdout == plain.stdout
    assert watch.read()["sources"] == [
        {"name": "default_program", "text": "__global__ void plugged() {}"},
        {"name": "second.cu", "text": "__global__ void plugged(int) {}"},
    ]


@pytest.mark.parametrize("version", ["2.1", "2.14"])
def test_a_backward_node_of_the_real_pytorch_has_its_forward_line(
    watch, build, nvidia, need, version
):
    prefix = f"recorder-pytorch{version}"
    python = need(next(nvidia.glob(f"{prefix}/bin/python3"), None), f"PyTorch {version}", prefix)
    script = HERE / "autograd.py"
    done = watch.run(python, script, build / "tests/lib/librecorder-plugin.so")
    assert done.stdout == "[1.0, 1.0, 1.0] 4000\n"
    record = watch.read()
    _, *nodes = record["launches"]
    forward = [record.lines({"stack": node["forward"]}, script.name)[0] for node in nodes]
    assert forward == [line_of(script, "second"), line_of(script, "first")]
