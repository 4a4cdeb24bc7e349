"""Compares the catalog with what NVIDIA's libraries say of their own statuses."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

CUDART = ("libcudart.so.*", "cudaGetErrorName", "cudaGetErrorString")

# A library, a release, its file, and its functions for names and for messages.
LIBRARIES = [
    ("runtime-before-10.1", "9.2", *CUDART),
    ("runtime-before-10.1", "10.0", *CUDART),
    ("runtime", "12.1", *CUDART),
    ("runtime", "13.2", *CUDART),
    ("runtime", "13.5", *CUDART),
    ("runtime", "toolkit", *CUDART),
    ("driver", "13.2", "libcuda.so.1", "cuGetErrorName", "cuGetErrorString"),
    ("cublas", "toolkit", "libcublas.so.*", "cublasGetStatusName", "cublasGetStatusString"),
    ("cusparse", "toolkit", "libcusparse.so.*", "cusparseGetErrorName", "cusparseGetErrorString"),
    ("nvrtc", "toolkit", "libnvrtc.so.*", "nvrtcGetErrorString", None),
    ("cudnn", "toolkit", "libcudnn_graph.so.9", "cudnnGetErrorString", None),
    ("cudnn-8", "cudnn-8", "libcudnn.so.8", "cudnnGetErrorString", None),
    ("nccl", "nccl", "libnccl.so.2", None, "ncclGetErrorString"),
]


def ask(file, function):
    script = Path(__file__).with_name("ask_library.py")
    answers = dict(json.loads(subprocess.check_output([sys.executable, script, file, function])))
    assert len(answers) > 5
    return answers


def assert_names(statuses, names):
    assert {value: statuses.get(value, {}).get("name") for value in names} == names


def assert_messages(statuses, messages):
    for value, message in messages.items():
        assert message in [statuses[value]["message"], *statuses[value]["old_messages"]]


@pytest.mark.parametrize(
    ("library", "release", "file", "name_function", "message_function"),
    LIBRARIES,
    ids=[f"{library}-{release}" for library, release, *_ in LIBRARIES],
)
def test_the_library_agrees(
    catalog, vendor_file, library, release, file, name_function, message_function
):
    path = vendor_file(release, file)
    if name_function:
        assert_names(catalog[library], ask(path, name_function))
    if message_function:
        assert_messages(catalog[library], ask(path, message_function))


def test_the_old_numbering_has_nothing_that_its_last_release_lacks(catalog, vendor_file):
    names = ask(vendor_file("10.0", "libcudart.so.*"), "cudaGetErrorName")
    assert catalog["runtime-before-10.1"].keys() == names.keys()


@pytest.mark.gpu
def test_the_installed_driver_agrees(catalog):
    assert_names(catalog["driver"], ask("libcuda.so.1", "cuGetErrorName"))
    assert_messages(catalog["driver"], ask("libcuda.so.1", "cuGetErrorString"))
    assert_messages(catalog["nvml"], ask("libnvidia-ml.so.1", "nvmlErrorString"))
