"""AVIF. libvips decodes it, and libavif encodes the pixels, to which the metadata is added here.

libvips's encoder blurs alpha, and drops the code points and the EXIF tags that it does not know.
"""

import struct
from dataclasses import replace
from pathlib import Path

import imagecodecs
import numpy as np

from panocrop.arrays import Pixels, has_alpha
from panocrop.files import codecs
from panocrop.files.codecs import Header, Picture, boxes, heif, libvips
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata, colour
from panocrop.notes import Kind

LOSSLESS_SPEED, LOSSY_SPEED = 9, 7
"""Of 10. Less takes several times as long, for files about a tenth smaller."""

CHROMA = imagecodecs.AVIF.PIXEL_FORMAT

MONOCHROME = 0x10
"""In the third byte of a coded picture's configuration."""


def read_header(path: Path) -> Header:
    # The limits that `unlimited` lifts are below what a panorama needs, and we have our own.
    with libvips.opened("heif", path, unlimited=True) as image:
        header = libvips.header(image)
    data, stored = path.read_bytes(), header.stored
    if all(box[2] & MONOCHROME for box in boxes.find(data, *heif.PROPERTIES, b"av1C")):
        stored = replace(stored, channels=stored.channels - 2)
    has_gain_map = any(b"tmap" in bytes(brands) for brands in boxes.find(data, b"ftyp"))
    losses = (Kind.LEFT_OUT(what="the HDR gain map"),) * has_gain_map
    metadata = replace(header.metadata, colour=heif.stated_colour(data))
    # The container turns the picture, and the orientation in EXIF is only a remark.
    return Header(stored, metadata, 1, header.pictures, losses)


def decode(path: Path, header: Header, call: Call) -> Picture:
    with libvips.opened("heif", path, unlimited=True) as image:
        bits = image.get("bits-per-sample")
        image = image[2:] if header.stored.channels < 3 else image
        # Deep samples come shifted, so that white and opaque fall short of 65535.
        picture = libvips.decoded(image | image >> bits if bits > 8 else image, header, call)
    if has_alpha(picture.pixels) and boxes.find(path.read_bytes(), b"meta", b"iref", b"prem"):
        codecs.unpremultiply(picture.pixels)
    return picture


def encode(path: Path, pixels: Pixels, metadata: Metadata, quality: int | None, call: Call) -> None:
    unstated = (colour.UNSPECIFIED,) * 2 if metadata.icc else (colour.BT709, colour.SRGB_CURVE)
    primaries, curve = (metadata.colour and metadata.colour.cicp) or unstated
    data = imagecodecs.avif_encode(
        np.ascontiguousarray(pixels),
        quality,
        speed=LOSSY_SPEED if quality else LOSSLESS_SPEED,
        bitspersample=8 if pixels.itemsize == 1 else 12,
        pixelformat=CHROMA.YUV420 if (quality or 100) < codecs.FULL_CHROMA_FROM else CHROMA.YUV444,
        primaries=primaries,
        transfer=curve,
        numthreads=max(call.threads, 2),  # One thread gives other bytes than any other number.
    )
    codecs.store(path, _with_blocks(data, metadata))


def _with_blocks(data: bytes | bytearray, metadata: Metadata) -> list[bytes]:
    """The parts of libavif's file, with the profile as a property, and EXIF and XMP as items.

    That file has a picture as item 1, perhaps an alpha as item 2, and each in one piece.
    """
    brands, meta, coded = (bytes(body) for _, body in boxes.parsed(memoryview(data)))
    parts = {kind: bytes(body) for kind, body in boxes.parsed(meta[4:])}
    if metadata.icc:
        properties, links = (bytes(body) for _, body in boxes.parsed(parts[b"iprp"]))
        properties += boxes.packed(b"colr", b"prof" + metadata.icc)
        link = bytes([links[10] + 1, len(list(boxes.parsed(properties)))])  # Its count, and ours.
        parts[b"iprp"] = boxes.packed(b"ipco", properties)
        parts[b"iprp"] += boxes.packed(b"ipma", links[:10] + link + links[11:])

    location, blocks = struct.Struct(">HHHII"), [coded]
    pieces = [  # Each item's distance from the end of the old file, and its length.
        (offset - len(data), length)
        for *_, offset, length in location.iter_unpack(parts[b"iloc"][8:])
    ]
    for kind, block in [
        (b"Exif\0", metadata.exif and bytes(4) + metadata.exif),
        (b"mime\0application/rdf+xml\0", metadata.xmp),
    ]:
        if block:
            pieces.append((sum(map(len, blocks[1:])), len(block)))
            blocks.append(block)
            parts[b"iinf"] += boxes.packed(b"infe", struct.pack(">B3xH2x", 2, len(pieces)) + kind)
            describes = boxes.packed(b"cdsc", struct.pack(">HHH", len(pieces), 1, 1))
            parts[b"iref"] = parts.get(b"iref", bytes(4)) + describes
    count = len(pieces).to_bytes(2)
    parts[b"iinf"] = bytes(4) + count + parts[b"iinf"][6:]

    def head(end: int) -> bytes:
        places = (location.pack(n, 0, 1, end + at, size) for n, (at, size) in enumerate(pieces, 1))
        parts[b"iloc"] = parts[b"iloc"][:6] + count + b"".join(places)
        inner = b"".join(boxes.packed(*part) for part in parts.items())
        start = boxes.packed(b"ftyp", brands) + boxes.packed(b"meta", bytes(4) + inner)
        return start + struct.pack(">I4s", 8 + sum(map(len, blocks)), b"mdat")

    return [head(len(head(len(data))) + len(coded)), *blocks]
