"""JPEG. Its metadata is written here, since libvips would drop the EXIF tags it does not know."""

import mmap
import struct
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from panocrop.arrays import Pixels
from panocrop.files.codecs import Header, Picture, libvips
from panocrop.files.codecs.jpeg import decoding, encoding, gain_maps, markers
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata, Text, iptc
from panocrop.files.metadata.resolution import SQUARE, Resolution, Unit
from panocrop.notes import Kind

JFIF_MARK, XMP_MARK = b"JFIF\0", b"http://ns.adobe.com/xap/1.0/\0"

JFIF = struct.Struct(">5s2sBHH2x")
"""The mark, the version, the unit (TIFF's less one) and the resolution."""

QUALITY = 96
"""With full chroma, a second generation is hard to tell from the first."""


def read_header(path: Path) -> Header:
    with libvips.opened("jpeg", path, unlimited=True) as image:
        header = libvips.header(image)
    resources, comments, resolution, losses = [], [], None, set()
    buffer_bytes = 2 * path.stat().st_size
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        for marker, place in markers.segments(data):
            body = data[place]
            if marker == markers.JFIF and body.startswith(JFIF_MARK) and len(body) >= JFIF.size:
                *_, unit, across, down = JFIF.unpack_from(body)
                resolution = Resolution.of(across, down, unit + 1)
            elif marker == markers.PHOTOSHOP:
                resources.append(body.removeprefix(iptc.HEADER))
            elif marker == markers.COMMENT:
                comments.append(Text.comment(body.rstrip(b"\0")))
            elif marker == markers.JUMBF and b"c2pa" in body[:64]:
                losses.add(Kind.LEFT_OUT(what="the Content Credentials"))
            elif marker == markers.PROGRESSIVE:
                buffer_bytes += 2 * header.stored.nbytes
    records = iptc.unwrapped(b"".join(resources))
    metadata = replace(
        header.metadata, iptc=records, comments=tuple(comments), resolution=resolution
    )
    return replace(header, metadata=metadata, losses=tuple(losses), buffer_bytes=buffer_bytes)


def decode(path: Path, header: Header, call: Call) -> Picture:
    data = bytearray(path.read_bytes())
    picture, stray = decoding.decoded(data, lambda image: libvips.decoded(image, header, call))
    gain_map, losses = gain_maps.read(data, header, call)
    metadata = replace(header.metadata, gain_map=gain_map and gain_map.of(picture.pixels))
    return Picture(picture.pixels, metadata, losses + (Kind.STRAY_BYTES(),) * stray)


def encode(path: Path, pixels: Pixels, metadata: Metadata, quality: int | None, call: Call) -> None:
    quality = quality or QUALITY
    header = b"".join(markers.packed(*segment) for segment in _describing(metadata))
    with path.open("r+b") as file:
        # The coder's own first marker comes to lie under the end of the header.
        file.seek(len(header))
        if gain_map := metadata.gain_map:
            image = libvips.as_image(pixels)
            file.write(gain_maps.encoded(image, metadata.icc, gain_map, quality, len(header), call))
        else:
            encoding.encode(file, pixels, metadata.icc, quality, call)
        file.seek(0)
        file.write(markers.START + header)


def _describing(metadata: Metadata) -> Iterator[tuple[int, bytes]]:
    """The segments that hold `metadata`, but for the profile."""
    across, down, unit = (metadata.resolution or SQUARE).to(Unit.INCH)
    density = (min(max(round(side), 1), 0xFFFF) for side in (across, down))
    yield markers.JFIF, JFIF.pack(JFIF_MARK, b"\1\2", unit - 1, *density)
    if metadata.exif:
        yield markers.APP1, libvips.EXIF_MARK + metadata.exif
    if metadata.xmp:
        yield markers.APP1, XMP_MARK + metadata.xmp
    if metadata.iptc:
        yield markers.PHOTOSHOP, iptc.wrapped(metadata.iptc)
    for comment in metadata.comments:
        yield markers.COMMENT, comment.value
