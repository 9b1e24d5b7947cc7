"""WebP."""

import struct
from dataclasses import replace
from pathlib import Path

from panocrop.arrays import Pixels
from panocrop.files.codecs import Header, Picture, libvips, profile
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata

# More effort takes several times as long, for files about a tenth smaller.
LOSSLESS = {"lossless": True, "exact": True, "effort": 0, "Q": 0}
LOSSY = {"effort": 3, "smart_subsample": True}


def read_header(path: Path) -> Header:
    with libvips.opened("webp", path) as image:
        return libvips.header(image)


def decode(path: Path, header: Header, call: Call) -> Picture:
    with libvips.opened("webp", path) as image:
        return libvips.decoded(image, header, call)


def encode(
    path: Path, pixels: Pixels, metadata: Metadata, quality: int | None, call: Call
) -> list[str]:
    metadata = replace(metadata, icc=profile(metadata, pixels))
    options = LOSSLESS if quality is None else LOSSY | {"Q": quality}
    data = libvips.encoded("webp", libvips.as_image(pixels), metadata, call, **options)
    path.write_bytes(_with_exif(data, metadata.exif) if metadata.exif else data)
    return []


def _with_exif(data: bytes, block: bytes) -> bytes:
    """The file with `block` for its EXIF: libvips's own lacks tags, and has JPEG's prefix."""
    chunks, start = [b"WEBP"], len(b"RIFFsizeWEBP")
    while start < len(data):
        kind, size = struct.unpack_from("<4sI", data, start)
        body = block if kind == b"EXIF" else data[start + 8 : start + 8 + size]
        chunks += [struct.pack("<4sI", kind, len(body)), body, bytes(len(body) % 2)]
        start += 8 + size + size % 2
    return b"".join([struct.pack("<4sI", b"RIFF", sum(map(len, chunks))), *chunks])
