"""The boxes of which AVIF and JPEG XL files are made (ISO 14496-12)."""

import struct
from collections.abc import Iterator
from typing import IO


def find(file: IO[bytes], *path: bytes, within: range | None = None) -> Iterator[range]:
    """Where the contents lie of every box at the end of this path of types."""
    within = range(file.seek(0, 2)) if within is None else within
    start = within.start
    while start + 8 <= within.stop:
        file.seek(start)
        size, kind = struct.unpack(">I4s", file.read(8))
        body = start + 8
        if size == 1:
            size, body = int.from_bytes(file.read(8)), body + 8
        end = start + size if size else within.stop
        if end < body:
            return
        if kind == path[0]:
            version_bytes = 4 if kind == b"meta" else 0
            contents = range(body + version_bytes, min(end, within.stop))
            yield from find(file, *path[1:], within=contents) if path[1:] else [contents]
        start = end


def read(file: IO[bytes], contents: range) -> bytes:
    file.seek(contents.start)
    return file.read(len(contents))


def packed(kind: bytes, contents: bytes) -> bytes:
    return struct.pack(">I4s", 8 + len(contents), kind) + contents
