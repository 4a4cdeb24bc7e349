"""Where NVIDIA's runtimes are."""

import pytest


@pytest.fixture(scope="session")
def toolkit(need, cuda_13, nvidia):
    """Returns a function from 12, 13 or "newest" to NVIDIA's folder with include/ and lib/."""

    def find(major):
        if major == 13:
            return cuda_13
        if major == "newest":
            return need(next(nvidia.glob("status-13.5/nvidia/cu13"), None), "CUDA 13.5's headers")
        return need(
            next(nvidia.glob("runtime-12/targets/*-linux"), None), "runtime-12 under $CURE_NVIDIA"
        )

    return find
