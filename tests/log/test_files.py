"""Logs as people keep them: compressed, in archives, in UTF-16, or still being written."""

import bz2
import gzip
import io
import lzma
import select
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest

ILLEGAL = "RuntimeError: CUDA error: an illegal memory access was encountered"
TEXT = f"開始 step 1\r\n{ILLEGAL}\r\n"
LOG = TEXT.encode()


def tar(log):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        member = tarfile.TarInfo("job/rank3.log")
        member.size = len(log)
        archive.addfile(member, io.BytesIO(log))
    return packed.getvalue()


def zip_(log):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("job/", "")
        archive.writestr("job/rank3.log", log)
    return packed.getvalue()


def zstd(log):
    """One frame with one stored block."""
    return (
        b"\x28\xb5\x2f\xfd\x20"
        + bytes([len(log)])
        + (len(log) << 3 | 1).to_bytes(3, "little")
        + log
    )


FORMS = {
    "gzip": gzip.compress(LOG),
    "gzip, appended to": gzip.compress(LOG[:40]) + gzip.compress(LOG[40:]),
    "bzip2": bz2.compress(LOG),
    "xz": lzma.compress(LOG),
    "zstd": zstd(LOG),
    "tar": tar(LOG),
    "tar.gz": gzip.compress(tar(LOG)),
    "zip": zip_(LOG),
    "gzip in zip": zip_(gzip.compress(LOG)),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16, big-endian": f"\ufeff{TEXT}".encode("utf-16-be"),
    "utf-16, cut short": TEXT.encode("utf-16")[:-1],
    "utf-16 in zip": zip_(TEXT.encode("utf-16")),
    "utf-32": TEXT.encode("utf-32"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_or_a_pipe_reads_as_the_plain_log(cure, tmp_path, form):
    (tmp_path / "log").write_bytes(FORMS[form])
    for (finding,) in (
        cure.findings("explain", tmp_path / "log"),
        cure.findings("explain", input=FORMS[form]),
    ):
        assert (finding["value"], finding["line"], finding["evidence"]) == (700, 2, [ILLEGAL])


def test_a_member_is_named_and_gives_its_rank(cure, tmp_path):
    (tmp_path / "logs.zip").write_bytes(FORMS["zip"])
    (finding,) = cure.findings("explain", "logs.zip", cwd=tmp_path)
    assert (finding["input"], finding["process"]["rank"]) == ("logs.zip/job/rank3.log", 3)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_wide_text_without_its_mark_is_refused_by_name(cure, encoding):
    result = cure("explain", input=TEXT.encode(encoding))
    assert result.returncode == 2
    assert b"UTF-16" in result.stderr


def test_a_file_that_is_cut_short_is_read_that_far(cure):
    filler = b"".join(b"step %d\n" % step for step in range(100_000))
    result = cure("explain", input=gzip.compress(LOG + filler)[:-1000])
    assert result.returncode == 2
    assert b"cannot unpack it" in result.stderr
    assert b"cudaErrorIllegalAddress" in result.stdout


def test_what_unpacks_past_the_limit_is_refused(cure):
    result = cure("explain", input=gzip.compress(b"\n" * (1 << 24)) * 1024)
    assert result.returncode == 2
    assert b"limit of 1024 MiB" in result.stderr


def test_what_is_nested_past_the_limit_is_refused(cure):
    assert cure("explain", input=zip_(zip_(zip_(LOG)))).returncode == 0
    result = cure("explain", input=zip_(zip_(zip_(zip_(LOG)))))
    assert result.returncode == 2
    assert b"limit of 3 levels" in result.stderr


def test_a_log_that_is_still_being_written_prints_as_it_is_read(cure):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([*cure.command, "explain"], **pipes) as process:
        process.stdin.write(LOG)
        assert select.select([process.stdout], [], [], 30)[0]
        assert b"cudaErrorIllegalAddress" in process.stdout.readline()
        rest, _ = process.communicate(LOG + b"CUDA error: invalid device ordinal\n")
    assert process.returncode == 0
    assert [line.split()[1] for line in rest.splitlines() if line.startswith(b"error")] == [
        b"cudaErrorInvalidDevice"
    ]


def test_a_compressed_record_is_read(cure):
    record = Path(__file__).parents[1] / "run/kept/long_copy.record.xz"
    (finding,) = cure.findings("explain", record)
    assert "8192 bytes into a 4096-byte allocation" in finding["summary"]
