"""How findings are printed, and how saved reports are read back."""

import json
import os
import pty
import random
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def hint(summary, **fields):
    return {"kind": "hint", "severity": "error", "summary": summary, **fields}


def saved(*findings, schema=1):
    return json.dumps({"schema": schema, "findings": findings})


def holds(new, old):
    """Tells whether JSON is the same, but for fields that have been added at any depth."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_a_report_of_schema_1_opens_whole(cure, stored):
    """This file is what release 0.1 saved. Later releases must read it as it is."""
    path = HERE / "schema-1.json"
    before = json.loads(path.read_text())["findings"]
    after = cure.findings("explain", path)
    assert holds(after, before)
    stored(HERE / "schema-1.txt", cure("explain", path).stdout)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text,
        lambda text: json.dumps(json.loads(text), indent=4).replace("\n", "\r\n"),
        lambda text: json.dumps(json.loads(text), sort_keys=True, separators=(",", ":")),
    ],
)
def test_reads_a_report_as_tools_resave_it(cure, resave):
    (finding,) = cure.findings("explain", input=resave(saved(hint("kept", later_field=[1]))))
    assert finding["summary"] == "kept"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (saved(hint("x"), schema=2), "needs a newer cure"),
        (saved(hint("x"))[:-5], "a damaged report: line 1"),
        (saved(hint("x"), hint("y", fixes=[1])), 'finding 2 has no valid "fixes"'),
        (saved(hint("x", kind=7)), 'finding 1 has no valid "kind"'),
        (saved(hint(None)), 'finding 1 has no valid "summary"'),
        (saved(hint("x", launch={"line": -1})), 'finding 1 has no valid "line"'),
        ('{"schema": 1, "findings": ' + "[" * 100000, "maximum parsing depth"),
    ],
)
def test_says_what_is_wrong_with_a_report(cure, text, complaint):
    result = cure("explain", input=text)
    assert (result.returncode, result.stdout) == (2, "")
    assert complaint in result.stderr


def test_reads_a_finding_of_a_kind_that_it_does_not_know(cure):
    text = saved(hint("x", kind="new", kernel="fill", fixes=["do this"]))
    assert cure("explain", input=text).stdout == "error: x\nhelp: do this\n"
    (finding,) = cure.findings("explain", input=text)
    assert (finding["kind"], finding["kernel"]) == ("new", "fill")


@pytest.mark.parametrize("form", ["```json\n{}\n```\n", "// from node 7\n{}"])
def test_reads_a_pasted_report(cure, form):
    assert cure("explain", input=form.format(saved(hint("x")))).stdout.endswith(": x\n")


def test_reads_reports_one_after_another(cure):
    findings = cure.findings("explain", input=saved(hint("x")) + "\n" + saved(hint("y")))
    assert [finding["summary"] for finding in findings] == ["x", "y"]


def test_drops_no_text_after_a_report_silently(cure):
    assert cure("explain", input=saved(hint("x")) + "\nCUDA error 700\n").returncode == 2


@pytest.mark.parametrize("schema", ['"1"', "1.0", "null"])
def test_takes_no_report_with_an_odd_schema_for_a_log(cure, schema):
    result = cure("explain", input=f'{{"schema": {schema}, "findings": []}}')
    assert (result.returncode, 'an integer "schema"' in result.stderr) == (2, True)


def test_survives_any_value_in_any_field(cure, tmp_path):
    chance = random.Random(1)
    values = [None, -1, 1 << 62, "", "\x1b", [], {}, [None], [{}], [1, 2, 3], True]
    for i in range(300):
        finding = chance.choice(json.loads((HERE / "schema-1.json").read_text())["findings"])
        target = chance.choice([finding, *(v for v in finding.values() if isinstance(v, dict))])
        target[chance.choice(list(target))] = chance.choice(values)
        (tmp_path / f"{i}.json").write_text(saved(finding))
    result = cure("explain", tmp_path)
    assert result.returncode == 2
    assert "\x1b" not in result.stdout + result.stderr


def test_text_stays_text(cure):
    text = "a\x1b]0;title\x07\x9b2J\r\n\u202eé"
    report = saved(hint(text, evidence=[text], fixes=[text]))
    assert (
        cure("explain", input=report).stdout.count(r"a\x1b]0;title\x07\x9b2J\x0d\x0a\u202eé") == 3
    )
    assert cure("explain", "--json", input=report).stdout.isascii()


@pytest.mark.parametrize(("setting", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colours_only_a_terminal_that_wants_it(cure, setting, coloured):
    ours, theirs = pty.openpty()
    environment = {"PATH": os.environ["PATH"], "TERM": "xterm", **setting}
    subprocess.run([*cure.command, "explain", "cudaErrorAssert"], stdout=theirs, env=environment)
    assert (b"\x1b[" in os.read(ours, 4096)) == coloured
    assert "\x1b" not in cure("explain", "cudaErrorAssert").stdout


def test_leads_with_the_first_rank_to_fail_and_folds_the_rest(cure, tmp_path):
    for rank, (kind, time) in enumerate([("hang", 1), ("hang", 2), ("call", 9), ("fault", 5)]):
        process = {"host": "n", "rank": rank, "pid": 10 + rank, "failed_at": time}
        finding = hint(f"a {kind}", kind=kind, process=process, evidence=["detail"])
        (tmp_path / f"{rank}.json").write_text(saved(finding))
    assert cure("explain", tmp_path).stdout.splitlines() == [
        "error: a fault [rank 3 (pid 13 on n)]",
        "   = detail",
        "",
        "error: a call [rank 2 (pid 12 on n)]",
        "error: a hang [rank 0 (pid 10 on n) and 1 more]",
    ]


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["700"], 0),
        (["-23"], 0),
        (["out", "of", "memory"], 0),
        (["/dev/null"], 1),
        (["zzzz"], 1),
        (["missing.log"], 2),
        (["700", "missing/file"], 2),
        (["--library", "none", "1"], 2),
        (["--none"], 2),
    ],
)
def test_exits_as_grep_does(cure, arguments, status):
    assert cure("explain", *arguments).returncode == status


def test_says_that_the_output_could_not_be_written(cure):
    with open("/dev/full", "w") as full:
        result = subprocess.run(
            [*cure.command, "explain", "1"], stdout=full, stderr=subprocess.PIPE
        )
    assert result.returncode == 2
    assert b"cannot write the output" in result.stderr
