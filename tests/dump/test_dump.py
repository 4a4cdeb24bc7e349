"""`cure explain` on core dumps from an H100, and on variants of them."""

import copy
import lzma
import random
import struct
import subprocess
from pathlib import Path

import dumpfile
import pytest
from answers import FAULTS, answers, place

HERE = Path(__file__).parent
NAMES = sorted(path.name.removesuffix(".core.xz") for path in (HERE / "dumps").glob("*.core.xz"))


def load(name):
    return lzma.decompress((HERE / "dumps" / f"{name}.core.xz").read_bytes())


@pytest.fixture
def explain(cure, tmp_path):
    def run(data, *options):
        (tmp_path / "gpu.core").write_bytes(bytes(data))
        if options:
            return cure("explain", *options, tmp_path / "gpu.core", cwd=FAULTS)
        return cure.findings("explain", tmp_path / "gpu.core")

    return run


@pytest.mark.parametrize("name", sorted(set(NAMES) & set(answers())))
def test_gives_the_right_answer(explain, name):
    answer = answers()[name]
    (finding,) = explain(load(name))
    assert finding["kind"] == ("hang" if name == "hang" else "fault")
    assert finding["name"] == answer.status
    assert finding["kernel"] == answer.kernel
    assert place(finding["source"]) == answer.device_line
    assert answer.block in (None, finding["block"])
    assert None in (answer.thread, finding["thread"]) or finding["thread"] == answer.thread


@pytest.mark.parametrize("name", NAMES)
def test_prints_the_stored_report(explain, stored, name):
    result = explain(load(name), "--")
    assert (result.returncode, result.stderr) == (0, "")
    stored(HERE / "dumps" / f"{name}.txt", result.stdout)


@pytest.mark.parametrize(
    ("name", "warp", "thread"),
    [
        ("wild_index", 1, None),
        ("assertion", 1, [37, 0, 0]),
        ("asserts", 1, None),
        ("trapped", 1, [40, 0, 0]),
        ("called", 0, [0, 0, 0]),
        ("after_free", None, None),
    ],
)
def test_names_the_thread_only_on_proof(explain, name, warp, thread):
    (finding,) = explain(load(name))
    assert (finding["warp"], finding["thread"]) == (warp, thread)


@pytest.mark.parametrize("name", ["called", "called-G", "called-ptx"])
def test_follows_inlined_and_real_calls(explain, name):
    (finding,) = explain(load(name))
    chain = [finding["source"], *finding["inlined_from"]]
    assert [(frame["function"], frame["line"], frame["called"]) for frame in chain] == [
        ("load", 12, False),
        ("twice", 16, False),
        ("callee", 20, False),
        ("called", 36, True),
    ]


def test_json_has_the_whole_name(explain):
    (finding,) = explain(load("inlined"))
    assert "maths::tile<unsigned long long, 128>" in finding["kernel"]
    assert "<...>" in finding["summary"]


def test_does_not_quote_a_file_that_has_changed(cure, tmp_path):
    (tmp_path / "gpu.core").write_bytes(load("wild_index"))
    source = (FAULTS / "faults.cu").read_text()
    for text, quoted in ((source, True), ("\n" + source, False)):
        (tmp_path / "faults.cu").write_text(text)
        (finding,) = cure.findings("explain", tmp_path / "gpu.core")
        assert (finding["source"]["text"] is not None) == quoted


def test_reads_a_pipe(cure):
    (finding,) = cure.findings("explain", input=load("wild_index"))
    assert finding["kernel"] == "gather"


OLDEST_ROWS = {
    dumpfile.DEVICES: 72,
    dumpfile.GRIDS: 104,
    dumpfile.SMS: 8,
    dumpfile.BLOCKS: 24,
    dumpfile.WARPS: 32,
    dumpfile.LANES: 48,
}


@pytest.mark.parametrize("name", ["wild_index", "assertion", "called", "hang"])
@pytest.mark.parametrize("driver", ["oldest", "future"])
def test_reads_the_rows_of_other_drivers(explain, name, driver):
    dump = dumpfile.Dump(load(name))
    for table in (section for section in dump.sections if section.type in OLDEST_ROWS):
        size = OLDEST_ROWS[table.type] if driver == "oldest" else table.row_size + 24
        table.data = b"".join(row[:size].ljust(size, b"\xee") for row in table.rows())
        table.row_size = size
    assert explain(dump) == explain(load(name))


def with_second_device(first, second):
    both, other = dumpfile.Dump(load(first)), dumpfile.Dump(load(second))
    (devices,), (added,) = both.of(dumpfile.DEVICES), other.of(dumpfile.DEVICES)
    devices.data += added.data[:24] + struct.pack("<I", 1) + added.data[28:]
    for section in (section for section in other.sections if section.owner):
        if section.owner is added:
            section.owner, section.row = devices, 1
        both.sections.append(section)
    return both


def test_reports_each_device(explain):
    findings = explain(with_second_device("wild_index", "assertion"))
    assert [(f["device"], f["kernel"]) for f in findings] == [(0, "gather"), (1, "check_label")]


def test_a_device_that_was_only_running_is_not_blamed(explain):
    (finding,) = explain(with_second_device("hang", "misaligned"))
    assert (finding["device"], finding["kernel"]) == (1, "fill")


def test_folds_warps_and_leads_with_the_first_block(explain):
    dump = dumpfile.Dump(load("wild_index"))
    (blocks,) = dump.of(dumpfile.BLOCKS)
    twins = {}
    for section in dump.sections[dump.sections.index(blocks) :]:
        if section is blocks or section.owner in twins:
            twins[section] = copy.copy(section)
            twins[section].owner = twins.get(section.owner, section.owner)
    twins[blocks].row += 1
    twins[blocks].data = blocks.data[:8] + struct.pack("<I", 1) + blocks.data[12:]
    dump.sections += twins.values()

    (finding,) = explain(dump)
    assert finding["block"] == [1, 0, 0]
    assert "1 more warp" in finding["evidence"][0]


def test_an_imprecise_exception_names_no_line(explain):
    dump = dumpfile.Dump(load("wild_index"))
    (warps,) = dump.of(dumpfile.WARPS)
    warps.data = b"".join(row[:24] + bytes(4) + row[28:] for row in warps.rows())
    (finding,) = explain(dump)
    assert (finding["kernel"], finding["source"]) == ("gather", None)


def test_a_symbol_stays_text(explain):
    data = load("wild_index").replace(b"6gather", b"6\x1b[2J\xff\x07")
    assert "`\\x1b[2J\ufffd\\x07`" in explain(data, "--").stdout
    assert explain(data)[0]["kernel"] == "\x1b[2J\ufffd\x07"


@pytest.mark.parametrize("kept", [4, 40, 64, 1000, 20000, -64, -1])
def test_says_that_a_dump_is_truncated(explain, kept):
    result = explain(load("wild_index")[:kept], "--")
    assert result.returncode == 2
    assert "truncated" in result.stderr


def test_says_that_a_core_is_the_hosts(explain):
    data = bytearray(load("hang"))
    struct.pack_into("<H", data, 18, 62)
    result = explain(data, "--")
    assert result.returncode == 2
    assert "host process" in result.stderr


def test_reads_a_compressed_dump(cure, tmp_path):
    (tmp_path / "hang.core").write_bytes(load("hang"))
    (plain,) = cure.findings("explain", tmp_path / "hang.core")
    (packed,) = cure.findings("explain", HERE / "dumps/hang.core.xz")
    assert (packed["summary"], packed["evidence"]) == (plain["summary"], plain["evidence"])


def test_survives_corruption(cure, tmp_path):
    chance = random.Random(1)
    for i in range(300):
        data = bytearray(load(chance.choice(NAMES)))
        for _ in range(chance.choice([1, 20, 400])):
            data[chance.randrange(4, len(data))] = chance.choice([0, 1, 0x7F, 0xFF])
        (tmp_path / f"{i}.core").write_bytes(data)
    result = cure("explain", tmp_path)
    assert result.returncode in (0, 2)
    assert "kernel `gather`" in result.stdout


def test_the_layout_is_nvidias(nvidia, need):
    include = need(next(nvidia.glob("dump-gdb/**/cudacoredump.h"), None), "cudacoredump.h").parent
    paths = [f"-I{HERE.parent.parent / 'src'}", f"-isystem{include}"]
    subprocess.run(["cc", "-fsyntax-only", *paths, HERE / "layout.c"], check=True)
