"""The evidence for kernels.cu from an H200, with the source that it was built from."""

import tarfile
from pathlib import Path

import evidence

with tarfile.open(Path(__file__).with_name("evidence.tar.xz")) as archive:
    STORED = {member.name: archive.extractfile(member).read() for member in archive}
ANSWERS = evidence.answers(STORED["kernels.cu"].decode())
NAMES = [name for name in ANSWERS if f"{name}.core" in STORED]
