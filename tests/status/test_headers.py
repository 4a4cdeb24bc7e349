"""Compares the catalog with NVIDIA's headers."""

import re

import pytest

CUDA = ["12.1", "13.2", "toolkit"]

# For each library: its header, a member of the enum, and the releases to read.
HEADERS = {
    "driver": ("cuda.h", "CUDA_SUCCESS", [*CUDA, "13.5"]),
    "runtime": ("driver_types.h", "cudaSuccess", [*CUDA, "13.5"]),
    "cublas": ("cublas_api.h", "CUBLAS_STATUS_SUCCESS", CUDA),
    "cufft": ("cufft.h", "CUFFT_SUCCESS", CUDA),
    "cusparse": ("cusparse.h", "CUSPARSE_STATUS_SUCCESS", CUDA),
    "cusolver": ("cusolver_common.h", "CUSOLVER_STATUS_SUCCESS", CUDA),
    "curand": ("curand.h", "CURAND_STATUS_SUCCESS", CUDA),
    "nvrtc": ("nvrtc.h", "NVRTC_SUCCESS", CUDA),
    "nvjitlink": ("nvJitLink.h", "NVJITLINK_SUCCESS", CUDA),
    "nvjpeg": ("nvjpeg.h", "NVJPEG_STATUS_SUCCESS", ["12.1", "13.2"]),
    "npp": ("nppdefs.h", "NPP_SUCCESS", ["12.1", "13.2"]),
    "nvml": ("nvml.h", "NVML_SUCCESS", ["12.1", "13.2"]),
    "cudnn": ("cudnn_graph.h", "CUDNN_STATUS_SUCCESS", ["13.2"]),
    "cudnn-8": ("cudnn_ops_infer.h", "CUDNN_STATUS_SUCCESS", ["cudnn-8"]),
    "nccl": ("nccl.h", "ncclSuccess", ["nccl"]),
}
NOT_STATUSES = {"ncclNumResults"}
IN_NO_HEADER = {"JCUBLAS_STATUS_INTERNAL_ERROR"}


def read_enum(header, member):
    """Returns the value of each name in the enum that has the member."""
    text = re.sub(r"/\*.*?\*/|//[^\n]*", "", header.read_text("latin-1"), flags=re.S)
    text = re.sub(r"^\s*#.*|CUDNN_DEPRECATED_ENUM", "", text, flags=re.M)
    body = re.search(rf"\{{([^{{}}]*\b{member}\b[^{{}}]*)\}}", text)[1]
    values, value = {}, -1
    for name, given in re.findall(r"(\w+)\s*(?:=\s*([^,\s]+))?", body):
        value = value + 1 if not given else values[given] if given in values else int(given, 0)
        values[name] = value
    return {name: value for name, value in values.items() if name not in NOT_STATUSES}


@pytest.mark.parametrize(
    ("library", "release"),
    [(library, release) for library, (*_, releases) in HEADERS.items() for release in releases],
)
def test_every_code_of_the_header_is_in_the_catalog(catalog, vendor_file, library, release):
    header, member, _ = HEADERS[library]
    ours = {
        (name, value)
        for value, status in catalog[library].items()
        for name in [status["name"], *status["aliases"]]
    }
    assert set(read_enum(vendor_file(release, header), member).items()) - ours == set()


@pytest.mark.parametrize("library", HEADERS)
def test_every_code_of_the_catalog_is_in_a_header(catalog, vendor_file, library):
    header, member, releases = HEADERS[library]
    theirs = set().union(*(read_enum(vendor_file(each, header), member) for each in releases))
    assert {status["name"] for status in catalog[library].values()} - theirs <= IN_NO_HEADER


def test_what_needs_a_new_process_is_sticky(catalog, vendor_file):
    text = vendor_file("13.5", "driver_types.h").read_text("latin-1")
    documented = re.findall(r"/\*\*((?:(?!\*/).)*)\*/\s*(cudaError\w+)\s*=", text, flags=re.S)
    fatal = {name for comment, name in documented if "relaunched" in comment}
    # The header is silent on these, after which the driver ends the context all the same.
    fatal |= {"cudaErrorECCUncorrectable", "cudaErrorNvlinkUncorrectable"}
    assert {status["name"] for status in catalog["runtime"].values() if status["sticky"]} == fatal
