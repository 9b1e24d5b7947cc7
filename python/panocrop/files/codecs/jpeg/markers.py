"""The segments of a JPEG's header."""

import mmap
import re
import struct
from collections.abc import Iterator

START, LAST_RESTART, END = b"\xff\xd8", b"\xff\xd7", b"\xff\xd9"
BASELINE, EXTENDED, PROGRESSIVE, SCAN = 0xC0, 0xC1, 0xC2, 0xDA
JFIF, APP1, APP2, JUMBF, PHOTOSHOP, COMMENT = 0xE0, 0xE1, 0xE2, 0xEB, 0xED, 0xFE

_MARKER = re.compile(rb"\xff[\xc0-\xcf\xda-\xfe]..", re.DOTALL)
_SCAN_END = re.compile(rb"\xff[^\0\xd0-\xd7]")


def segments(data: bytes | bytearray | mmap.mmap) -> Iterator[tuple[int, slice]]:
    """The marker of each segment and where its body lies, up to the first scan's header."""
    start, marker = 2, 0
    while marker != SCAN and (found := _MARKER.search(data, start)):
        marker, start = found[0][1], found.end() + max(int.from_bytes(found[0][2:]) - 2, 0)
        yield marker, slice(found.end(), min(start, len(data)))


def scan_end(data: bytearray) -> int:
    """Where the coded data of the first scan ends."""
    found = _SCAN_END.search(data, dict(segments(data)).get(SCAN, slice(0)).stop)
    return found.start() if found else 0


def packed(marker: int, body: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body


def tidy(data: bytearray) -> bool:
    """Mends harmless faults in the header, since the decoder tells only of the first it meets.

    Returns whether stray bytes were among them.
    """
    end, sequential, stray = 2, False, False
    for marker, body in segments(data):
        padding = b"\xff" * (body.start - 4 - end)
        stray |= data[end : body.start - 4] != padding
        data[end : body.start - 4] = padding
        end, sequential = body.stop, sequential or marker in (BASELINE, EXTENDED)
        if marker == JFIF and re.match(rb"JFIF\0[^\x01]", data[body]):
            data[body.start + 5] = 1  # The version.
        if marker == SCAN and sequential:
            data[end - 3 : end] = 0, 63, 0  # The range of coefficients, which some phones omit.
    return stray
