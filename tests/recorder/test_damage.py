"""A damaged record is read or refused, and never crashes the reader."""

import json
import os
import random
import re

import pytest


def check(watch, path):
    done = watch.tool("keep", path, watch.folder / "kept.json")
    assert (done.returncode, bool(done.stderr)) in {(0, False), (2, True)}, done.stderr
    return done


@pytest.mark.parametrize("scene", ["graphs", "failures"])
def test_changed_bytes_of_the_mapped_file(watch, scene):
    watch.record("recorder-scenes", scene)
    (path,) = watch.paths()
    original = path.read_bytes()
    places = [
        start + match.start()
        for start in range(0, len(original), 1 << 16)
        for match in re.finditer(rb"[^\0]", original[start : start + 4096])
    ]
    chance = random.Random(1)
    with path.open("r+b", buffering=0) as file:
        for _ in range(40):
            changed = [place + chance.randrange(4) for place in chance.sample(places, 30)]
            for place in changed:
                os.pwrite(file.fileno(), bytes([chance.choice([0, 1, 2, 0x7F, 0xFF])]), place)
            check(watch, path)
            for place in changed:
                os.pwrite(file.fileno(), original[place : place + 1], place)


def test_changed_values_of_a_kept_record(watch, tmp_path):
    text = json.dumps(watch.record("recorder-scenes", "graphs"))
    spans = [match.span() for match in re.finditer(r'(?<=[ \[])(\d+|true|"[^"]*"(?!:))', text)]
    chance = random.Random(1)
    for start, end in chance.sample(spans, 100):
        value = chance.choice(["-1", "4000000000", "null", '""', "[]", "{}"])
        (tmp_path / "changed").write_text(text[:start] + value + text[end:])
        check(watch, tmp_path / "changed")


def test_a_record_that_is_cut_short_or_from_the_future(watch, tmp_path):
    record = watch.record("recorder-scenes", "basic")
    for contents, words in [
        (watch.paths()[0].read_bytes()[:100_000], "cut short"),
        (json.dumps(record).encode()[:500], "cut short"),
        (json.dumps({**record, "cure_record": 2}).encode(), "a later cure"),
        (json.dumps({**record, "cure_record": "1"}).encode(), "a whole number"),
        (b"", "not a record"),
    ]:
        (tmp_path / "bad").write_bytes(contents)
        assert words in check(watch, tmp_path / "bad").stderr
