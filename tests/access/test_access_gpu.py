"""What the reader finds in fresh dumps of kernels.cu, on this machine's GPU."""

import time

import evidence
import pytest
from judge import Judge

# A dump takes about a second, and those of two processes can disturb each other. So the kernels run
# one after another, the most varied first, for this long.
SECONDS = 35
FIRST = [
    *("gather", "wrap_product", "walking", "store_loop", "local_load", "histogram", "copy_async"),
    *("divided", "in_struct", "scatter", "ragged", "shared_load", "product", "local_store"),
]


@pytest.mark.gpu
@pytest.mark.alone
def test_states_nothing_wrong(access_tool, cure, nvcc, tmp_path):
    deadline = time.monotonic() + SECONDS
    evidence.build(nvcc, tmp_path)
    judge = Judge(access_tool, tmp_path)
    evidence.take_dump(cure.command, tmp_path, "barriers")
    judge.check_barriers("barriers")

    groups = {}
    for name in dict.fromkeys([*FIRST, *judge.answers]):
        if len(groups) >= 2 and time.monotonic() > deadline:
            break
        print(name)
        evidence.take_dump(cure.command, tmp_path, name)
        groups[name] = judge.check(name)
    assert groups["gather"]["origin"] == 8
    assert any(lane["unwrapped"] for lane in groups["wrap_product"]["lanes"])
