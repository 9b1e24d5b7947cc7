"""A PNG's metadata, chunk by chunk.

libvips garbles text that is not ASCII, misses what follows the pixels, and drops the colour chunks.
"""

import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from panocrop.files import iptc
from panocrop.files.metadata import Metadata

TEXT = (b"tEXt", b"zTXt", b"iTXt")
COLOUR = (b"gAMA", b"cHRM", b"sRGB", b"cICP", b"mDCV", b"cLLI")

HEADER_BYTES = 33
"""The signature and the IHDR chunk, which must come first."""

MAX_TEXT_BYTES = 1 << 26

_XMP = b"XML:com.adobe.xmp"
_PROFILE = b"Raw profile type "
_PROFILES = {b"exif": "exif", b"APP1": "exif", b"xmp": "xmp", b"iptc": "iptc"}


def read_metadata(path: Path, metadata: Metadata) -> Metadata:
    """`metadata` with what the chunks of the file add to it."""
    blocks = {"exif": metadata.exif, "xmp": metadata.xmp, "iptc": metadata.iptc}
    kept = []
    for kind, data in _chunks(path):
        keyword = data.partition(b"\0")[0]
        name = _PROFILES.get(keyword.removeprefix(_PROFILE)) if _PROFILE in keyword else None
        with suppress(ValueError, IndexError, zlib.error):
            if kind == b"eXIf":
                blocks["exif"] = data
            elif kind in TEXT and keyword == _XMP:
                blocks["xmp"] = _text(kind, data)
            elif kind in TEXT and name:  # A name, a length and hex digits, after ImageMagick.
                blocks[name] = bytes.fromhex(_text(kind, data).split(maxsplit=2)[2].decode())
            else:
                kept.append((kind, data))
    return replace(
        metadata,
        exif=blocks["exif"] and blocks["exif"].removeprefix(b"Exif\0\0"),
        xmp=blocks["xmp"],
        iptc=iptc.unwrapped(blocks["iptc"]),
        png_chunks=tuple(kept),
    )


def extra_chunks(metadata: Metadata) -> bytes:
    """The chunks that hold what libvips does not write."""
    chunks = list(metadata.png_chunks)
    if metadata.xmp:
        chunks.append((b"iTXt", _XMP + b"\0\0\0\0\0" + metadata.xmp))
    if metadata.iptc:
        digits = metadata.iptc.hex("\n", -36).encode()
        chunks.append(
            (b"tEXt", _PROFILE + b"iptc\0\niptc\n%8d\n%b\n" % (len(metadata.iptc), digits))
        )
    return b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in chunks
    )


def insert(path: Path, chunks: bytes) -> None:
    """Puts `chunks` after the header of a PNG that was written `len(chunks)` into its file."""
    with path.open("r+b") as file:
        file.seek(len(chunks))
        header = file.read(HEADER_BYTES)
        file.seek(0)
        file.write(header + chunks)


def _chunks(path: Path) -> Iterator[tuple[bytes, bytes]]:
    with path.open("rb") as file:
        file.seek(HEADER_BYTES)
        while len(head := file.read(8)) == 8 and head[4:] != b"IEND":
            length, kind = struct.unpack(">I4s", head)
            if kind in (*TEXT, *COLOUR, b"eXIf") and length <= MAX_TEXT_BYTES:
                data = file.read(length)
                if file.read(4) == struct.pack(">I", zlib.crc32(kind + data)):
                    yield kind, data
            else:
                file.seek(length + 4, os.SEEK_CUR)


def _text(kind: bytes, data: bytes) -> bytes:
    body = data.partition(b"\0")[2]
    if kind == b"tEXt":
        return body
    compressed = kind == b"zTXt" or body[0]
    text = body[1:] if kind == b"zTXt" else body[2:].split(b"\0", 2)[2]
    return zlib.decompressobj().decompress(text, MAX_TEXT_BYTES) if compressed else text
