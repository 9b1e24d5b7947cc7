"""The boxes of which AVIF and JPEG XL files are made (ISO 14496-12)."""

import struct
from collections.abc import Iterator

VERSIONED = b"meta", b"iref"
"""Boxes of boxes that start with four bytes of version and flags."""


def parsed(data: bytes | memoryview) -> Iterator[tuple[bytes, memoryview]]:
    """The type and the contents of each box."""
    rest = memoryview(data)
    while len(rest) >= 8:
        (size, kind), start = struct.unpack_from(">I4s", rest), 8
        if size == 1:
            size, start = int.from_bytes(rest[8:16]), 16
        if (size := size or len(rest)) < start:
            return
        yield kind, rest[start:size]
        rest = rest[size:]


def find(data: bytes | memoryview, *path: bytes) -> list[memoryview]:
    """The contents of every box at the end of this path of types."""
    found = [body[4 * (kind in VERSIONED) :] for kind, body in parsed(data) if kind == path[0]]
    return [inner for body in found for inner in find(body, *path[1:])] if path[1:] else found


def packed(kind: bytes, contents: bytes | memoryview) -> bytes:
    return struct.pack(">I4s", 8 + len(contents), kind) + contents
