"""The segments of a JPEG's header."""

import mmap
import re
from collections.abc import Iterator

BASELINE, EXTENDED, PROGRESSIVE, SCAN = 0xC0, 0xC1, 0xC2, 0xDA
JFIF, APP1, PHOTOSHOP, COMMENT = 0xE0, 0xE1, 0xED, 0xFE

_MARKER = re.compile(rb"\xff[\xc0-\xcf\xda-\xfe]..", re.DOTALL)


def segments(data: bytes | bytearray | mmap.mmap) -> Iterator[tuple[int, slice]]:
    """The marker of each segment and where its body lies, up to the first scan's header."""
    start, marker = 2, 0
    while marker != SCAN and (found := _MARKER.search(data, start)):
        marker, start = found[0][1], found.end() + max(int.from_bytes(found[0][2:]) - 2, 0)
        yield marker, slice(found.end(), min(start, len(data)))


def tidy(data: bytearray) -> None:
    """Mends harmless faults in the header: the decoder tells only of the first thing it meets."""
    end, sequential = 2, False
    for marker, body in segments(data):
        data[end : body.start - 4] = b"\xff" * (body.start - 4 - end)  # Stray bytes to padding.
        end, sequential = body.stop, sequential or marker in (BASELINE, EXTENDED)
        if marker == JFIF and re.match(rb"JFIF\0[^\x01]", data[body]):
            data[body.start + 5] = 1  # The version.
        if marker == SCAN and sequential:
            data[end - 3 : end] = 0, 63, 0  # The range of coefficients, which some phones omit.
