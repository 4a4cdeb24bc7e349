"""What the reader finds in stored dumps of kernels.cu from an H100."""

import lzma
import random
import struct
import time
from pathlib import Path

import dumpfile
import evidence
import pytest
from archive import ANSWERS, NAMES, STORED
from judge import UNPRINTED, Judge, lanes_of

HERE = Path(__file__).parent
SANITIZED = evidence.runs(STORED["sanitizer.txt"].decode())


@pytest.fixture(scope="module")
def judge(access_tool, tmp_path_factory):
    folder = tmp_path_factory.mktemp("evidence")
    for name, data in STORED.items():
        (folder / name).write_bytes(data)
    return Judge(access_tool, folder)


@pytest.fixture
def read(access_tool, tmp_path):
    """Returns the groups of a dump that is given as bytes."""

    def run(data):
        (tmp_path / "gpu.core").write_bytes(bytes(data))
        return access_tool("dump", tmp_path / "gpu.core")[0]

    return run


def load_other(name):
    return lzma.decompress((HERE.parent / f"dump/dumps/{name}.core.xz").read_bytes())


@pytest.mark.parametrize("name", NAMES)
def test_states_nothing_wrong(judge, name):
    assert judge.check(name)["kernel"] == name


def warp_of(thread, size):
    block, (x, y, z) = thread
    return block, (x + size[0] * (y + size[1] * z)) // 32


@pytest.mark.parametrize("name", NAMES)
def test_agrees_with_compute_sanitizer(judge, name):
    group, theirs = judge.groups(name)[0], SANITIZED[name]
    assert theirs.accesses == {(group["kind"], group["size"])}
    if not group["lanes_complete"]:
        return
    size = evidence.launch(STORED[f"{name}.core"]).block_size
    lanes = lanes_of(group)
    (warp,) = {warp_of(thread, size) for thread in lanes}
    for thread in (thread for thread in theirs.addresses if warp_of(thread, size) == warp):
        assert thread in lanes
        if name not in UNPRINTED | {"rounded"}:  # it gives an offset in local memory for that
            assert judge.run(name).translate(lanes[thread], theirs) & set(theirs.addresses[thread])


def test_meets_the_targets(judge):
    groups = [judge.groups(name)[0] for name in NAMES if ANSWERS[name].space in ("global", "any")]
    with_argument = [judge.groups(name)[0] for name in NAMES if ANSWERS[name].origin.isdigit()]
    live = [group for group in groups if group["warps"]]
    origins = sum(group["origin"] is not None for group in groups)
    threads = sum(bool(group["lanes"]) for group in live)
    print(f"argument: {origins} of {len(groups)}, of which {len(with_argument)} have one")
    print(f"thread: {threads} of {len(live)}")
    assert origins >= 0.8 * len(with_argument)
    assert threads >= 0.7 * len(live)


@pytest.mark.parametrize(
    ("name", "first"),
    [("wrap_product", 16), ("wrap_store", 16), ("wrap_sum", 8)],
)
def test_proves_a_wrap_from_the_first_thread_past_2_31(judge, name, first):
    (group,) = judge.groups(name)
    wrapped = [lane for lane in group["lanes"] if lane["unwrapped"]]
    assert [lane["thread"][0] for lane in wrapped] == list(range(first, 32))
    assert wrapped[0]["unwrapped"] - group["size"] * 2**31 in judge.run(name).bases
    assert group["narrow_offset"]


def test_offers_candidates_when_two_parameters_are_addresses(judge):
    (group,) = judge.groups("rebased")
    assert (group["origin"], sorted(group["candidates"])) == (None, [8, 16])


@pytest.mark.parametrize("name", ["table_of_rows", "chase"])
def test_knows_a_pointer_that_was_loaded(judge, name):
    assert judge.groups(name)[0]["from_memory"]


@pytest.mark.parametrize("name", ["barriers", "barrier_and_loop"])
def test_places_warps_at_their_barriers(judge, name):
    judge.check_barriers(name)


@pytest.mark.parametrize("name", ["recursion", "recursion_one_lane"])
def test_recognises_a_stack_overflow(judge, name):
    assert [group["stack_overflow"] for group in judge.groups(name)] == [True]


@pytest.mark.parametrize(
    ("name", "overflow"), [("deep", True), ("local_overrun", False), ("trapped", False)]
)
def test_tells_a_stack_overflow_from_other_faults(read, name, overflow):
    assert read(load_other(name))[0]["stack_overflow"] == overflow


@pytest.mark.parametrize("name", ["after_free", "host_pointer"])
def test_finds_the_origin_when_the_warp_has_ended(read, name):
    (group,) = read(load_other(name))
    assert (group["warps"], group["kind"], group["origin"], group["lanes"]) == (0, "store", 0, [])


def test_names_parameters_with_debug_information(read):
    assert read(load_other("called-G"))[0]["parameter_names"] == ["x", "i"]
    assert read(load_other("called"))[0]["parameter_names"] is None


def test_registers_that_contradict_the_code_give_no_thread(read):
    dump = dumpfile.Dump(STORED["wrap_product.core"])
    for registers in dump.of(dumpfile.USER + 5):
        registers.data = bytes(byte ^ 1 for byte in registers.data)
    (group,) = read(dump)
    assert (group["origin"], group["lanes"]) == (0, [])


def with_instruction(name, index, code):
    """Returns a dump with one instruction replaced, counted from the one that faulted."""
    dump = dumpfile.Dump(STORED[f"{name}.core"])
    (warps,), (cubin,) = dump.of(dumpfile.WARPS), dump.of(dumpfile.CUBIN)
    (pc,) = struct.unpack_from("<Q", warps.data)
    (table,) = struct.unpack_from("<Q", cubin.data, 0x28)
    (count,) = struct.unpack_from("<H", cubin.data, 0x3C)
    headers = dumpfile.HEADER.iter_unpack(cubin.data[table : table + 64 * count])
    (at,) = (
        offset + pc - start + 16 * index
        for _, _, _, start, offset, size, *_ in headers
        if start <= pc < start + size
    )
    cubin.data = cubin.data[:at] + code + cubin.data[at + len(code) :]
    return dump


def test_an_unknown_opcode_ends_the_analysis(read):
    (group,) = read(with_instruction("wrap_product", -1, b"\xff\x7f"))
    assert (group["kind"], group["origin"], group["lanes"]) == ("load", None, [])


def test_survives_damaged_code_quickly(access_tool, tmp_path):
    chance = random.Random(1)
    for i in range(200):
        index = chance.choice([-8, -5, -3, -2, -1, 1, 2])
        code = chance.randbytes(chance.choice([2, 5, 16]))
        (tmp_path / f"{i}.core").write_bytes(
            bytes(with_instruction(chance.choice(["divergent", "chase", "called"]), index, code))
        )
    start = time.monotonic()
    dumps = access_tool("dump", *tmp_path.glob("*.core"))
    assert time.monotonic() - start < 60
    assert {groups[0]["kind"] for groups in dumps} == {"load"}
