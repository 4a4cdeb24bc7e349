"""The thread, address and argument that reports state, for stored dumps and their records."""

import json

import evidence
import pytest
from archive import ANSWERS, NAMES, STORED

SANITIZED = evidence.runs(STORED["sanitizer.txt"].decode())
CAUSES = {
    "wrap_product": "int32-overflow",
    "wrap_store": "int32-overflow",
    "wrap_sum": "int32-overflow",
    "hashed": "overrun",
    "negative": "overrun",
    "shared_store": "overrun",
    "freed_load": "use-after-free",
    "in_struct_store": "host-pointer",
    "second_of_two": "null-pointer",
    "either": "null-pointer",
    "misaligned_store": "misaligned",
    "table_of_rows": None,
    "variable": None,
}


@pytest.fixture(scope="module")
def findings(cure, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    for file in (name + suffix for name in NAMES for suffix in (".core", ".record")):
        (folder / file).write_bytes(STORED[file])
    return {name: cure.findings("explain", folder / f"{name}.core") for name in NAMES}


@pytest.mark.parametrize("name", NAMES)
def test_states_nothing_wrong(findings, name):
    (finding,), answer = findings[name], ANSWERS[name]
    access = finding["access"]
    assert (access["kind"], access["size"]) == (answer.kind, answer.size)
    if finding["thread"]:
        assert (tuple(finding["block"]), tuple(finding["thread"])) in SANITIZED[name].addresses
    if access["argument"] is not None:
        launch = json.loads(STORED[f"{name}.record"])["launches"][-1]
        offset, size, _ = launch["arguments"][access["argument"]]
        assert int(answer.origin) in range(offset, offset + size)


@pytest.mark.parametrize("name", CAUSES)
def test_the_cause(findings, name):
    assert findings[name][0]["cause"] == CAUSES[name]


def test_meets_the_targets(findings):
    bad = [findings[name][0] for name in NAMES if ANSWERS[name].space in ("global", "any")]
    live = [finding for finding in bad if finding["block"]]
    arguments = sum(finding["access"]["argument"] is not None for finding in bad)
    threads = sum(bool(finding["thread"] and finding["access"]["address"]) for finding in live)
    print(f"reports: argument {arguments} of {len(bad)}; thread {threads} of {len(live)}")
    assert arguments >= 0.8 * len(bad)
    assert threads >= 0.7 * len(live)
