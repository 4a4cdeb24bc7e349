"""Follows the addresses of kernels.cu through its code for each architecture, without running it.

The parameters are those of the stored dumps, and the right addresses those of the traced run.
"""

import json
import struct
from base64 import b64encode
from collections import defaultdict

import disassembly
import evidence
import pytest
from archive import NAMES, STORED
from judge import check_addresses, check_origin, check_unwrapped

ANSWERS = evidence.answers(evidence.SOURCE.read_text())
TRACED = evidence.runs(STORED["trace.txt"].decode())
PARAMETERS_AT = {"70": 0x160, "80": 0x160, "90a": 0x210, "100": 0x380, "120": 0x380}


def stored_launch(name):
    return evidence.launch(STORED[f"{name}.core"]) if name in NAMES else None


def make_request(name, code, index, architecture):
    """A kernel without a stored launch gets zeros for parameters, and no threads."""
    launch = stored_launch(name) or evidence.Launch(0, (), (0, 0, 0), bytes(256))
    width, height, _ = launch.block_size
    threads = [
        {"block": block, "thread": (x, y, z), "lane": (x + width * (y + height * z)) % 32}
        for block, (x, y, z) in (TRACED[name].addresses if width else [])
    ]
    return {
        "sm": int(architecture.rstrip("a")),
        "code": b64encode(b"".join(each.code for each in code)).decode(),
        "index": index,
        "parameters": b64encode(launch.parameters).decode(),
        "parameters_at": PARAMETERS_AT[architecture],
        "gpu_address": launch.entry,
        "block_size": launch.block_size,
        "grid_size": launch.grid_size,
        "threads": threads,
    }


def make_requests(instructions, architecture):
    """Returns a request for each instruction that makes the access of a kernel's marked line."""
    functions = defaultdict(list)
    for each in instructions:
        functions[each.function].append(each)
    return [
        (name, make_request(name, functions[name], index, architecture))
        for name in ANSWERS
        if not name.startswith("called")
        for index, each in enumerate(functions[name])
        if each.line == ANSWERS[name].line
        and disassembly.ACCESSES.get(each.name)
        in ((ANSWERS[name].kind, "global"), (ANSWERS[name].kind, "generic"))
    ]


def check_threads(name, request, followed):
    """Returns how many addresses were found."""
    addresses = {}
    for thread, found in zip(request["threads"], followed["threads"], strict=True):
        if found["address"] is not None:
            addresses[thread["block"], thread["thread"]] = found["address"] % 2**64
            check_unwrapped(ANSWERS[name], found["address"], found["unwrapped"])
    run = evidence.runs(STORED[f"{name}.txt"].decode())[name]
    check_addresses(name, addresses, run, TRACED[name])
    return len(addresses)


@pytest.mark.parametrize("architecture", PARAMETERS_AT)
def test_finds_the_same_addresses(access_tool, disassembled, tmp_path, architecture):
    requests = make_requests(disassembled("kernels.cu", architecture), architecture)
    (tmp_path / "requests").write_text(json.dumps([request for _, request in requests]))
    results = access_tool("follow", tmp_path / "requests")
    origins, addresses, wraps = set(), set(), set()
    for (name, request), followed in zip(requests, results, strict=True):
        check_origin(ANSWERS[name], followed["origin"], followed["from_memory"])
        if followed["origin"] is not None:
            origins.add(name)
        if request["threads"] and check_threads(name, request, followed):
            addresses.add(name)
        if any(thread["unwrapped"] for thread in followed["threads"]):
            wraps.add(name)
    names = {name for name, _ in requests}
    print(f"of {len(names)} kernels: {len(origins)} origins, {len(addresses)} addresses")
    assert len(origins) >= 0.9 * sum(ANSWERS[name].origin.isdigit() for name in names)
    assert len(addresses) >= 0.5 * len(names)
    assert "divided" in addresses
    assert wraps >= {"wrap_product", "wrap_sum", "wrap_row", "wrap_store"}


@pytest.mark.parametrize(("block", "lost"), [(2, None), (3, 4 << 32)])
def test_proves_that_an_unsigned_offset_passed_2_32(
    access_tool, disassembled, tmp_path, block, lost
):
    request = dict(make_requests(disassembled("kernels.cu", "90a"), "90a"))["wrap_unsigned"]
    base, stride = 0x7F00 << 32, 3 << 29
    request["parameters"] = b64encode(struct.pack("<QQI", base, 0, stride)).decode()
    request["threads"] = [{"block": (block, 0, 0), "thread": (5, 0, 0), "lane": 5}]
    (tmp_path / "requests").write_text(json.dumps([request]))
    ((thread,),) = (each["threads"] for each in access_tool("follow", tmp_path / "requests"))
    assert thread["address"] == base + 4 * ((block * stride + 5) % 2**32)
    assert thread["unwrapped"] == (lost and thread["address"] + lost)
