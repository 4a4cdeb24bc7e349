"""What `cure explain` makes of a whole log: order, counts, lines and numberings."""

import json
import subprocess

import pytest

ILLEGAL = "RuntimeError: CUDA error: an illegal memory access was encountered"
CUBLAS = "CUDA error: CUBLAS_STATUS_EXECUTION_FAILED when calling `cublasSgemm(handle)`"
OUT_OF_MEMORY = "CUDA error: out of memory"


@pytest.fixture
def read(cure):
    return lambda *lines, options=(): cure.findings("explain", *options, input="\n".join(lines))


def columns(findings, *keys):
    return [tuple(finding.get(key) for key in keys) for finding in findings]


def test_the_first_failure_leads_and_repeats_are_counted(read):
    findings = read("step 1", ILLEGAL, "step 2", *[CUBLAS, ILLEGAL] * 500)
    assert columns(findings, "name", "line", "count", "follows") == [
        ("cudaErrorIllegalAddress", 2, 501, False),
        ("CUBLAS_STATUS_EXECUTION_FAILED", 4, 500, True),
    ]
    assert findings[0]["evidence"] == [ILLEGAL]


@pytest.mark.parametrize(
    ("first", "later", "follows"),
    [
        (OUT_OF_MEMORY, "CUBLAS_STATUS_NOT_INITIALIZED", True),
        (OUT_OF_MEMORY, "ncclUnhandledCudaError", True),
        (OUT_OF_MEMORY, ILLEGAL, False),
        (OUT_OF_MEMORY, "CUBLAS_STATUS_INVALID_VALUE", False),
        (ILLEGAL, "CUDA error: unspecified launch failure", True),
        (ILLEGAL, "Watchdog caught collective operation timeout: WorkNCCL", True),
        (ILLEGAL, "cudaErrorInsufficientDriver", False),
        (CUBLAS, ILLEGAL, False),
        ("cudaErrorStreamCaptureUnsupported", "cudaErrorStreamCaptureInvalidated", True),
        ("NVRM: Xid (PCI:0000:01:00): 31, pid=1", "NVRM: Xid (PCI:0000:01:00): 45, pid=1", True),
        ("NVRM: Xid (PCI:0000:01:00): 31, pid=1", "NVRM: Xid (PCI:0000:01:00): 79, pid=1", False),
    ],
)
def test_what_follows(read, first, later, follows):
    assert [finding["follows"] for finding in read(first, later)] == [False, follows]


def test_a_report_that_restates_itself_counts_once(read):
    report = [ILLEGAL, "Search for `cudaErrorIllegalAddress' in the manual."]
    assert columns(read(*report * 3), "count") == [(3,)]


def test_twins_fold_unless_both_are_named(read):
    assert columns(read(OUT_OF_MEMORY, "", "", "CUDA_ERROR_OUT_OF_MEMORY"), "name", "count") == [
        ("CUDA_ERROR_OUT_OF_MEMORY", 2)
    ]
    assert len(read("cudaErrorMemoryAllocation", "CUDA_ERROR_OUT_OF_MEMORY")) == 2


def test_a_warning_comes_after_the_errors(read):
    findings = read("sm_120 is not compatible with the current PyTorch installation.", ILLEGAL)
    assert columns(findings, "kind", "line") == [("status", 2), ("hint", 1)]


def test_a_warning_that_explains_an_error_is_part_of_it(read):
    warning = "sm_120 is not compatible with the current PyTorch installation."
    error = "CUDA error: no kernel image is available for execution on the device"
    (finding,) = read(warning, error)
    assert columns([finding], "value", "id", "line") == [(209, "unsupported-architecture", 2)]
    assert f"line 1: {warning}" in finding["evidence"]


@pytest.mark.parametrize(
    ("sign", "named"), [("ggml_cuda_init: found 1 device", None), ("import jax._src", "JAX")]
)
def test_advice_for_another_framework_is_left_out(read, sign, named):
    (finding,) = read(sign, "cuMemAlloc failed: CUDA_ERROR_OUT_OF_MEMORY")
    advice = " ".join(finding["fixes"])
    assert [name for name in ("JAX", "PyTorch", "TensorFlow") if name in advice] == (
        [named] if named else []
    )


@pytest.mark.parametrize(
    "text",
    [
        '{"message":"CUDA error","code":500}',
        '{"error": {"message": "CUDA error", "type": "server_error", "code": 500}}',
        '{"msg":"cuda failure","status":503}',
        "cuda-worker-1 | Error: unknown error",
        "my_cuda_app_1  | Error: invalid argument",
        "[pod/cuda-trainer-0] error: operation not permitted",
    ],
)
def test_a_wrapper_gives_no_status(read, text):
    assert read(text) == []


def test_a_status_within_a_wrapper_is_found(read):
    assert columns(read(json.dumps({"message": OUT_OF_MEMORY, "code": 500})), "value") == [(2,)]
    assert columns(read(f"cuda-worker-1 | {ILLEGAL}"), "value") == [(700,)]


def test_what_a_log_says_stays_text(cure):
    log = (
        b"a.cu:1: f: block: [0,0,0], thread: [0,0,0] Assertion `\x9b2J\xc2\x9b\a\xff{x}%n` failed."
    )
    printed = cure("explain", input=log).stdout.decode()
    assert "{x}%n" in printed
    assert all(character.isprintable() or character == "\n" for character in printed)
    assert "{x}%n" in cure.findings("explain", input=log)[0]["assertion"]


@pytest.mark.parametrize(
    ("text", "library", "value"),
    [
        ("CUDA error 4: unspecified launch failure", "runtime-before-10.1", 4),
        ("CUDA error 4: driver shutting down", "runtime", 4),
        ("cudaFree returned 4\n-> unspecified launch failure", "runtime-before-10.1", 4),
        ("CUDA error 77", "runtime-before-10.1", 77),
        ("CUDA error 10", "runtime-before-10.1", 10),
        ("code=59(cudaErrorAssert)", "runtime-before-10.1", 59),
        ("CUDA error at main.cu:11 invalid argument", "runtime", 1),
        ("CUDNN failure 4: CUDNN_STATUS_INTERNAL_ERROR", "cudnn-8", 4),
        ("CUDNN failure 4000: CUDNN_STATUS_INTERNAL_ERROR", "cudnn", 4000),
    ],
)
def test_numbering(read, text, library, value):
    assert columns(read(text), "library", "value") == [(library, value)]


def test_a_bare_number_of_two_eras_says_so(read):
    (finding,) = read("CUDA error 4")
    assert "cudaErrorLaunchFailure" in finding["evidence"][1]


def test_one_library(read):
    log = (ILLEGAL, CUBLAS, "libcudnn.so.9: cannot open shared object file")
    assert columns(read(*log, options=["--library=cublas"]), "value") == [(13,)]
    assert columns(read(*log, options=["--library=driver"]), "name") == [
        ("CUDA_ERROR_ILLEGAL_ADDRESS",)
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"{ILLEGAL}terminate called",
        f"{OUT_OF_MEMORY}Epoch 3",
        "stepcudaErrorMemoryAllocation",
        "OKCUDA error 700",
    ],
)
def test_other_output_may_run_into_a_report(read, text):
    assert columns(read(text), "kind") == [("status",)]


def test_only_newlines_number_lines(read):
    findings = read("1%\r2%\r3%\r", json.dumps("Traceback:\n  File x\n" + ILLEGAL))
    assert columns(findings, "line") == [(2,)]


def test_details_of_a_hint_are_bounded(read):
    findings = read(*(f"libcudnn_{n}.so: cannot open shared object file" for n in range(100)))
    assert len(findings) == 8
    assert sum(finding["count"] for finding in findings) == 100


def test_every_name_of_an_error_is_found(cure, read):
    statuses = json.loads(cure("export", "--lang", "json").stdout)["statuses"]
    names = {s["name"] for s in statuses if s["outcome"] == "error" and s["library"] != "xid"}
    assert {finding["name"] for finding in read(*sorted(names))} == names


@pytest.mark.parametrize(
    "messages",
    [
        ["device kernel image is invalid", "context is destroyed"],
        ["device kernel image is invalid", "device-side assert triggered"],
        ["unspecified launch failure in prior launch", "unspecified launch failure"],
    ],
)
def test_whole_messages_in_a_row_are_not_one_wrapped_line(read, messages):
    lines = [f"CUDA error: {message}" for message in messages]
    assert sorted(finding["evidence"][0] for finding in read(*lines)) == sorted(lines)


@pytest.mark.parametrize(
    "lines",
    [
        ('{"message":"CUDA error","code":500}', "cuda-worker-1 | Error: unknown error"),
        ('{"message":"CUDA error","code":500}', "web | Error: unknown error"),
        ('{"message":"CUDA error","code":500}', '{"message":"out of memory"}'),
        ("CUDA error", "web-1 | fetch failed: invalid argument"),
        ("-- The CUDA compiler identification is NVIDIA 12.4.131", "adb: error: device not ready"),
        ("epoch 35 on cuda:0 has a validation error of 0.2", "    except torch.OutOfMemoryError:"),
    ],
)
def test_a_status_is_not_made_of_unrelated_lines(read, lines):
    assert read(*lines) == read(*reversed(lines)) == []


def test_every_message_of_the_runtime_is_found(cure, read):
    statuses = json.loads(cure("export", "--lang", "json").stdout)["statuses"]
    errors = [s for s in statuses if s["library"] == "runtime" and s["outcome"] == "error"]
    messages = {status["message"] for status in errors if status["message"]}
    findings = read(*(f"CUDA error: {message}" for message in sorted(messages)))
    assert {finding["message"] for finding in findings} == messages


@pytest.mark.parametrize("repeated", ["error 0.5, ", "not found, "])
def test_a_repeated_phrase_hides_no_other(cure, repeated):
    (finding,) = cure.findings("explain", input=f"{repeated * 150}{ILLEGAL}\n")
    assert finding["name"] == "cudaErrorIllegalAddress"


@pytest.mark.parametrize("filler", [b"x", b"cuda step 1 error 0.5 ", b"\0"])
def test_a_line_of_100_megabytes(cure, filler):
    size = 100_000_000 if len(filler) == 1 else 5_000_000
    half = filler * (size // 2 // len(filler))
    (finding,) = cure.findings("explain", input=b"\n" + half + f" {ILLEGAL}. ".encode() + half)
    assert columns([finding], "value", "line", "count") == [(700, 2, 1)]
    assert ILLEGAL in finding["evidence"][0]
    assert len(finding["evidence"][0]) < 300


def test_memory_does_not_grow_with_the_log(cure):
    def peak_kilobytes(process):
        with open(f"/proc/{process.pid}/status") as status:
            return next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))

    block = (f"{ILLEGAL}\n" + "step 1 loss 0.5\n" * 60_000).encode()
    command = [*cure.command, "explain"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        process.stdin.write(block * 2)
        early = peak_kilobytes(process)
        process.stdin.write(block * 60)
        assert peak_kilobytes(process) - early < 4096
