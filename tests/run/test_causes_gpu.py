"""The report on a mistake leads with its cause, on a real GPU."""

import pytest
from reasons import REASONS

pytestmark = pytest.mark.gpu

FILL_THE_GPU = {"oom_leak", "shared_gpu"}
# A dump of a large grid takes seconds alone, and minutes among other processes' dumps.
LARGE_GRIDS = {"bwd_triton", "cublas_lda_large", "graph_freed", "missing_mask", "non_contiguous"}
ALONE = FILL_THE_GPU | LARGE_GRIDS
NAMES = [pytest.param(name, marks=[pytest.mark.alone] * (name in ALONE)) for name in REASONS]


@pytest.mark.parametrize("name", NAMES)
def test_says_why(watch, compiled, python, name):
    reason = REASONS[name]
    file, *arguments = reason.program.split()
    if file.endswith(".cu"):
        command = [compiled(file.removesuffix(".cu"), "-lcublas")]
    else:
        command = python(file, *arguments, module=reason.module)
    outcome = watch(*command, options=["--hang", "2"] if name == "barrier_deadlock" else [])
    (finding,) = outcome.findings
    report = outcome.stderr[outcome.stderr.rindex(f"error: {finding['summary'][:20]}") :]
    assert finding["cause"] == reason.cause
    assert [words for words in (*reason.words, reason.quoted) if words not in report] == []
    assert "-lineinfo" not in report
    assert " is null" not in report
