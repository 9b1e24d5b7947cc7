"""WebP."""

import struct
from collections.abc import Iterator
from pathlib import Path

from panocrop.arrays import Pixels
from panocrop.files.codecs import Header, Picture, libvips, store
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata

# More effort takes several times as long, for files about a tenth smaller.
LOSSLESS = {"lossless": True, "exact": True, "effort": 0, "Q": 0}
LOSSY = {"effort": 3, "smart_subsample": True}

FLAGS_AT, HAS_ALPHA = 20, 0x10


def read_header(path: Path) -> Header:
    with libvips.opened("webp", _mended(path)) as image:
        return libvips.header(image)


def decode(path: Path, header: Header, call: Call) -> Picture:
    with libvips.opened("webp", _mended(path)) as image:
        return libvips.decoded(image, header, call)


def encode(path: Path, pixels: Pixels, metadata: Metadata, quality: int | None, call: Call) -> None:
    options = LOSSLESS if quality is None else LOSSY | {"Q": quality}
    data = libvips.encoded("webp", libvips.as_image(pixels), metadata, call, **options)
    store(path, _with_exif(data, metadata.exif) if metadata.exif else [data])


def _mended(path: Path) -> bytearray:
    """ExifTool's header denies that a lossless picture has alpha, and libvips would believe it."""
    data = bytearray(path.read_bytes())
    chunks = dict(_chunks(data))
    if chunks.get(b"VP8X") and int.from_bytes(chunks.get(b"VP8L", b"")[4:5]) & HAS_ALPHA:
        data[FLAGS_AT] |= HAS_ALPHA
    return data


def _with_exif(data: bytes, block: bytes) -> list[bytes | memoryview]:
    """The file's parts, with `block` for EXIF: libvips's lacks tags, and has JPEG's prefix."""
    parts: list[bytes | memoryview] = [b"WEBP"]
    for kind, old in _chunks(data):
        body = block if kind == b"EXIF" else old
        parts += [struct.pack("<4sI", kind, len(body)), body, bytes(len(body) % 2)]
    return [struct.pack("<4sI", b"RIFF", sum(map(len, parts))), *parts]


def _chunks(data: bytes | bytearray) -> Iterator[tuple[bytes, memoryview]]:
    rest = memoryview(data)[len(b"RIFFsizeWEBP") :]
    while len(rest) >= 8:
        kind, size = struct.unpack_from("<4sI", rest)
        yield kind, rest[8 : 8 + size]
        rest = rest[8 + size + size % 2 :]
