"""AVIF. libvips neither reads nor writes the colour space's code points, so that is done here."""

import struct
from dataclasses import replace
from pathlib import Path
from typing import IO

from panocrop.arrays import Pixels
from panocrop.files.codecs import Header, Picture, boxes, libvips, profile
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata, colour, exif

# More effort takes several times as long, for files about a tenth smaller.
LOSSLESS = {"lossless": True, "effort": 0}
LOSSY = {"effort": 2}


def read_header(path: Path) -> Header:
    # The limits that `unlimited` lifts are below what a panorama needs, and we have our own.
    with libvips.opened("heif", path, unlimited=True) as image:
        header = libvips.header(image)
    with path.open("rb") as file:
        stated = colour.from_cicp(*struct.unpack(">HH", file.read(4))) if _to_cicp(file) else None
    # The container turns the picture, and the orientation in EXIF is only a remark.
    metadata = replace(header.metadata, colour=None if header.metadata.icc else stated)
    return replace(header, metadata=metadata, orientation=1)


def decode(path: Path, header: Header, call: Call) -> Picture:
    with libvips.opened("heif", path, unlimited=True) as image:
        return libvips.decoded(image, header, call)


def encode(
    path: Path, pixels: Pixels, metadata: Metadata, quality: int | None, call: Call
) -> list[str]:
    # Only a lossless file without a profile gets a box for code points.
    cicp = metadata.colour.cicp if metadata.colour and not (quality or metadata.icc) else None
    metadata = replace(metadata, icc=None if cicp else profile(metadata, pixels))
    options = {"compression": "av1", "bitdepth": 8 if pixels.itemsize == 1 else 12}
    options |= LOSSLESS if quality is None else LOSSY | {"Q": quality}
    path.write_bytes(libvips.encoded("heif", libvips.as_image(pixels), metadata, call, **options))
    with path.open("r+b") as file:
        if cicp and _to_cicp(file):
            file.write(struct.pack(">HH", *cicp))
    # libvips drops the tags that it does not know, in silence.
    given, kept = (
        exif.numbers(exif.parsed(m.exif)) for m in (metadata, read_header(path).metadata)
    )
    lost = exif.named(sorted(given - kept))
    return [f"EXIF's {', '.join(lost)}"] if lost else []


def _to_cicp(file: IO[bytes]) -> bool:
    """Moves to the code points of the primaries and the curve, if there are any."""
    for contents in boxes.find(file, b"meta", b"iprp", b"ipco", b"colr"):
        if len(contents) >= 8 and boxes.read(file, contents[:4]) == b"nclx":
            return True
    return False
