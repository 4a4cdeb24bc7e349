"""Takes a GPU core dump apart and puts it together again, to make fixtures and variants of them.

`python dumpfile.py IN OUT SOURCE` writes a fixture: the dump without registers, and without any
module but those compiled from the file named SOURCE or holding a kernel of that name.
"""

import lzma
import struct
import sys
from dataclasses import dataclass
from pathlib import Path

HEADER = struct.Struct("<IIQQQQIIQQ")
# With more sections than this, the first one's header holds their count.
MOST_SECTIONS, TOO_MANY = 0xFF00, 0xFFFF
USER = 0x80000000
CUBIN, CALLS, DEVICES, CONTEXTS, SMS, GRIDS, BLOCKS, WARPS, LANES, MODULES = range(
    USER + 7, USER + 17
)
PARAMETERS = USER + 18
REGISTERS = {USER + number for number in (3, 5, 17, 19, 20, 23)}


@dataclass(eq=False)
class Section:
    name: str
    type: int
    data: bytes
    row_size: int
    row: int
    owner: "Section | None" = None

    def rows(self):
        size = self.row_size
        return [self.data[at : at + size] for at in range(0, len(self.data), size)]


class Dump:
    def __init__(self, data):
        self.header = data[:64]
        (start,) = struct.unpack_from("<Q", data, 0x28)
        count, names = struct.unpack_from("<HH", data, 0x3C)
        first = HEADER.unpack_from(data, start)
        count, names = count or first[5], first[6] if names == TOO_MANY else names
        headers = [HEADER.unpack_from(data, start + HEADER.size * i) for i in range(count)]
        sections = []
        for name, kind, _, _, offset, size, _, row, _, row_size in headers:
            at = headers[names][4] + name
            name = data[at : data.index(0, at)].decode()
            sections.append(Section(name, kind, data[offset : offset + size], row_size, row))
        for section, header in zip(sections, headers, strict=True):
            section.owner = sections[header[6]] if header[6] else None
        self.sections = [s for s in sections[1:] if s is not sections[names]]

    def of(self, kind):
        return [section for section in self.sections if section.type == kind]

    def __bytes__(self):
        names = Section(".shstrtab", 3, b"", 0, 0)
        sections = [*self.sections, names]
        names.data = b"\0" + b"".join(section.name.encode() + b"\0" for section in sections)
        number = {section: i + 1 for i, section in enumerate(sections)}
        counts = (len(sections) + 1, len(sections))
        extended = counts[0] >= MOST_SECTIONS
        first = HEADER.pack(0, 0, 0, 0, 0, *(counts if extended else (0, 0)), 0, 0, 0)
        body, table, name = bytearray(self.header), bytearray(first), 1
        for s in sections:
            link = number.get(s.owner, 0)
            table += HEADER.pack(
                name, s.type, 0, 0, len(body), len(s.data), link, s.row, 0, s.row_size
            )
            name += len(s.name) + 1
            body += s.data
        struct.pack_into("<Q", body, 0x28, len(body))
        struct.pack_into("<HH", body, 0x3C, *((0, TOO_MANY) if extended else counts))
        return bytes(body + table)


def make_fixture(data, source, registers=False):
    dump = Dump(data)
    dump.sections = [
        section
        for section in dump.sections
        if (registers or section.type not in REGISTERS)
        and (section.data or section.type not in (BLOCKS, CALLS))
        and (section.type != CUBIN or source.encode() in section.data)
    ]
    assert len(dump.of(CUBIN)) == 1, f"{len(dump.of(CUBIN))} modules hold {source}"
    return bytes(dump)


if __name__ == "__main__":
    fixture = make_fixture(Path(sys.argv[1]).read_bytes(), sys.argv[3])
    Path(sys.argv[2]).write_bytes(lzma.compress(fixture) if ".xz" in sys.argv[2] else fixture)
