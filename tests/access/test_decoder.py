"""The decoder of GPU instructions, against nvdisasm."""

import random

import disassembly
import pytest

# Compiling takes long. So each architecture gets the file with the most opcodes, each generation
# the faulting kernels, and the oldest, the middle and the newest the library.
ARCHITECTURES = {
    "instructions.cu": ["70", "75", "80", "86", "89", "90a", "100", "103", "110", "120", "121"],
    "kernels.cu": ["70", "80", "90a", "100", "120"],
    "library.cu": ["70", "90a", "120"],
}

# For these the decoder claims the most that they can write.
OVERSTATED = ("TEX", "TLD", "R2P")
# These also stand for variants whose operands nvdisasm prints in other terms, such as floats.
UNCHECKED = ("move", "special", "to_float", "reciprocal")


def mismatches(each, decoded):
    """Returns the fields in which the decoder differs from nvdisasm. Unknown is no mismatch."""
    expected = disassembly.fields(each) | {"guard": disassembly.operand(each.guard)}
    if decoded["operation"] == "branch" and decoded["p"] is None:
        del expected["guard"]
    if "operation" not in expected and decoded["operation"] not in UNCHECKED:
        expected["operation"] = "other"
    wrong = {}
    for name, right in expected.items():
        found = decoded.get(name)
        if name in "abc" and isinstance(found, int):
            found %= 2**32
        if found is not None and found != right and (found, right) != (0, "-0"):
            wrong[name] = (found, right)
    found, right = set(decoded["writes"]), disassembly.writes(each)
    if not (found >= right if each.name in OVERSTATED else found == right):
        wrong["writes"] = (found, right)
    return wrong


def compare(access_tool, folder, instructions, architecture):
    distinct = list({each.code[:13]: each for each in instructions}.values())
    (folder / "code").write_bytes(b"".join(each.code for each in distinct))
    decoded = access_tool("decode", architecture.rstrip("a"), folder / "code")
    pairs = zip(distinct, decoded, strict=True)
    return {each.text: wrong for each, found in pairs if (wrong := mismatches(each, found))}


@pytest.mark.parametrize(
    ("source", "architecture"),
    [(source, each) for source, chosen in ARCHITECTURES.items() for each in chosen],
)
def test_agrees_with_nvdisasm(access_tool, disassembled, tmp_path, source, architecture):
    instructions = disassembled(source, architecture)
    assert len(instructions) > 1000
    assert compare(access_tool, tmp_path, instructions, architecture) == {}


@pytest.mark.parametrize("architecture", [0, 61, 130])
def test_knows_nothing_of_other_architectures(access_tool, tmp_path, architecture):
    (tmp_path / "code").write_bytes(random.Random(1).randbytes(16 * 2000))
    decoded = access_tool("decode", architecture, tmp_path / "code")
    assert {each["operation"] for each in decoded} == {"unknown"}
