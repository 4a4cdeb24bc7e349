"""What the reader finds in stored dumps from an H200, mostly of kernels.cu."""

import lzma
import random
import struct
import time
from pathlib import Path

import dumpfile
import evidence
import pytest
from archive import ANSWERS, NAMES, STORED
from judge import UNPRINTED, Judge, check_addresses, lanes_of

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


def load(path):
    return lzma.decompress(path.read_bytes())


def load_other(name):
    return load(HERE.parent / f"dump/dumps/{name}.core.xz")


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
    live = [group for group in groups if group["warps"]]
    origins = sum(group["origin"] is not None for group in groups)
    threads = sum(bool(group["lanes"]) for group in live)
    print(f"argument: {origins} of {len(groups)}; thread: {threads} of {len(live)}")
    assert origins >= 0.8 * len(groups)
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


@pytest.mark.parametrize(("name", "origin"), [("gather", 8), ("called", None)])
def test_reads_code_that_was_not_optimised(judge, name, origin):
    (group,) = judge.groups(f"{name}-G")
    run = evidence.runs(STORED[f"{name}-G.txt"].decode())[name]
    assert (group["origin"], len(group["lanes"])) == (origin, 32)
    check_addresses(name, lanes_of(group), run, judge.traced[name])


def test_missing_mask_in_triton(read):
    """Thread t loads four floats from column t % 16 * 4 of some row r, where r % 8 is t // 16."""
    core = load(HERE / "missing_mask.core.xz")
    matrix, _, _, pitch = struct.unpack_from("<QQii", evidence.launch(core).parameters)
    (group,) = read(core)
    assert (group["origin"], group["size"], len(group["lanes"])) == (0, 16, 32)
    for ((block, _, _), (thread, _, _)), address in lanes_of(group).items():
        row, column = divmod((address - matrix) // 4, pitch)
        assert (row % 8, column) == (thread // 16, 64 * block + thread % 16 * 4)
    assert not any(lane["unwrapped"] for lane in group["lanes"])


def test_overflow_in_triton(read):
    """Block (row, part) loads from row * stride + part * 4096, which passes 2^31."""
    core = load(HERE / "bwd_triton.core.xz")
    gradient, _, stride = struct.unpack_from("<QQi", evidence.launch(core).parameters)
    (group,) = read(core)
    assert (group["origin"], len(group["lanes"])) == (0, 32)
    for lane in group["lanes"]:
        row, part, _ = lane["block"]
        within = (lane["unwrapped"] - gradient) // 2 - row * stride - part * 4096
        assert within in range(8 * lane["thread"][0], 4096, 1024)
        assert lane["unwrapped"] - lane["address"] == 2 << 32


def test_offers_candidates_when_two_parameters_are_addresses(judge):
    (group,) = judge.groups("rebased")
    assert (group["origin"], sorted(group["candidates"])) == (None, [8, 16])


@pytest.mark.parametrize("name", ["table_of_rows", "chase"])
def test_knows_a_pointer_that_was_loaded(judge, name):
    assert judge.groups(name)[0]["from_memory"]


@pytest.mark.parametrize("name", ["barriers", "barrier_and_loop", "barriers-G"])
def test_places_warps_at_their_barriers(judge, name):
    judge.check_barriers(name)


@pytest.mark.parametrize("name", ["recursion", "recursion_one_lane", "recursion-G"])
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


class Patched:
    """A stored dump whose faulting kernel can be changed."""

    def __init__(self, name):
        self.dump = dumpfile.Dump(STORED[f"{name}.core"])
        (warps,), (self.cubin,) = self.dump.of(dumpfile.WARPS), self.dump.of(dumpfile.CUBIN)
        self.cubin.data = data = bytearray(self.cubin.data)
        (pc,), (table, count) = (
            struct.unpack_from("<Q", warps.data),
            struct.unpack_from("<Q12xH", data, 0x28),
        )
        headers = list(dumpfile.HEADER.iter_unpack(data[table : table + 64 * count]))
        (text,) = (i for i, each in enumerate(headers) if each[3] <= pc < each[3] + each[5])
        (info,) = (each for each in headers if each[1] == 0x70000000 and each[7] == text)
        self.code, self.attributes = headers[text][4], info[4]
        self.fault = self.code + pc - headers[text][3]

    def put(self, at, data):
        self.cubin.data[at : at + len(data)] = data
        return self.dump


@pytest.mark.parametrize(("target", "lanes"), [(0x10, 32), (None, 0), (0x10000, 0)])
def test_follows_an_indirect_branch_only_to_listed_targets(read, target, lanes):
    """Puts a BRX first, and its targets in place of the descriptions of two parameters."""
    patched = Patched("wrap_product")
    if target:
        at = patched.cubin.data.index(b"\x04\x17\x0c\x00", patched.attributes)
        patched.put(at, struct.pack("<BBH7I", 4, 0x34, 28, 0, 0, 4, *[target] * 4))
    (group,) = read(patched.put(patched.code, struct.pack("<QQ", 0x2007949, 0xFEA0003800000)))
    assert (group["kind"], len(group["lanes"])) == ("load", lanes)


def test_an_unknown_opcode_ends_the_analysis(read):
    patched = Patched("wrap_product")
    (group,) = read(patched.put(patched.fault - 16, b"\xff\x7f"))
    assert (group["kind"], group["origin"], group["lanes"]) == ("load", None, [])


def test_survives_damaged_code_quickly(access_tool, tmp_path):
    chance = random.Random(1)
    for i in range(100):
        patched = Patched(chance.choice(["divergent", "chase", "product"]))
        at = patched.fault + 16 * chance.choice([-8, -5, -3, -2, -1, 1, 2])
        dump = patched.put(at, chance.randbytes(chance.choice([2, 5, 16])))
        (tmp_path / f"{i}.core").write_bytes(bytes(dump))
    start = time.monotonic()
    dumps = access_tool("dump", *tmp_path.glob("*.core"))
    assert time.monotonic() - start < 60
    assert {groups[0]["kind"] for groups in dumps} == {"load"}
