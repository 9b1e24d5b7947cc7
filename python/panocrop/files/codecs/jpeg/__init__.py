"""JPEG. Its metadata is written here, since libvips would drop the EXIF tags it does not know."""

import mmap
import re
import struct
from dataclasses import replace
from pathlib import Path

from panocrop.arrays import Pixels, has_alpha
from panocrop.files.codecs import DamagedError, Header, Picture, libvips, profile
from panocrop.files.codecs.jpeg.damage import OUT_OF_STEP, has_seam, is_out_of_step
from panocrop.files.codecs.jpeg.markers import (
    APP1,
    COMMENT,
    JFIF,
    PHOTOSHOP,
    PROGRESSIVE,
    segments,
    tidy,
)
from panocrop.files.gateway import Call
from panocrop.files.metadata import NAMES, Metadata, Text, iptc

XMP_MARK = b"http://ns.adobe.com/xap/1.0/\0"
MAX_SEGMENT_BYTES = 0xFFFF - 2

QUALITY = 96
"""With full chroma, a second generation is hard to tell from the first."""

FULL_CHROMA_FROM = 90
"""Below this quality, halving the chroma costs less than the bytes that it saves."""

# Before a restart marker (0xd0 to 0xd7), they always mean a broken scan.
_STRAY_BYTES = re.compile(r"(\d+) extraneous bytes before marker 0x(?!d[0-7])(..)")

MAX_STRAY_BYTES = 64
"""Between two scans. More is taken for the unread rest of a broken one."""


def read_header(path: Path) -> Header:
    with libvips.opened("jpeg", path, unlimited=True) as image:
        header = libvips.header(image)
    resources, comments, buffer_bytes = [], [], path.stat().st_size
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        for marker, body in segments(data):
            if marker == PHOTOSHOP:
                resources.append(data[body].removeprefix(iptc.HEADER))
            elif marker == COMMENT:
                comments.append(_comment(data[body].rstrip(b"\0")))
            elif marker == PROGRESSIVE:
                buffer_bytes += 2 * header.stored.nbytes
    records = iptc.unwrapped(b"".join(resources))
    metadata = replace(header.metadata, iptc=records, text=tuple(comments))
    return replace(header, metadata=metadata, buffer_bytes=buffer_bytes)


def decode(path: Path, header: Header, call: Call) -> Picture:
    """The decoder paints what it cannot read grey, and only warns. So a warning is an error.

    Damage can also make it finish early. What is left then looks like harmless stray bytes, but
    the picture has a seam.
    """

    def attempt(fail_on: str) -> Picture:
        with libvips.opened("jpeg", data, unlimited=True, fail_on=fail_on) as image:
            return libvips.decoded(image, header, call)

    data, stray = bytearray(path.read_bytes()), None
    tidy(data)
    try:
        picture = attempt("warning")
    except DamagedError as error:
        stray = _STRAY_BYTES.search(str(error))
        if not stray or (stray[2] != "d9" and int(stray[1]) > MAX_STRAY_BYTES):
            raise
        picture = attempt("error")
    if has_seam(header.as_stored(picture.pixels)) and (stray or is_out_of_step(data)):
        raise DamagedError(OUT_OF_STEP)
    return picture


def encode(
    path: Path, pixels: Pixels, metadata: Metadata, quality: int | None, call: Call
) -> list[str]:
    image, quality = libvips.as_image(pixels), quality or QUALITY
    plain = Metadata(profile(metadata, pixels), dpi=metadata.dpi, metric=metadata.metric)
    data = libvips.encoded(
        "jpeg",
        image[:-1] if has_alpha(pixels) else image,
        plain,
        call,
        Q=quality,
        subsample_mode="off" if quality >= FULL_CHROMA_FROM else "on",
    )
    added = [
        ("exif", APP1, metadata.exif and libvips.EXIF_MARK + metadata.exif),
        ("xmp", APP1, metadata.xmp and XMP_MARK + metadata.xmp),
        ("iptc", PHOTOSHOP, metadata.iptc and iptc.wrapped(metadata.iptc)),
        *(("text", COMMENT, text.value) for text in metadata.text if text.keyword == b"Comment"),
    ]
    lost = [NAMES["text"] for text in metadata.text if text.keyword != b"Comment"]
    marker, first = next(segments(data))
    start = first.stop if marker == JFIF else 2
    with path.open("r+b") as file:
        file.write(data[:start])
        for field, marker, body in added:
            if body and len(body) > MAX_SEGMENT_BYTES:
                lost.append(NAMES[field])
            elif body:
                file.write(struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body)
        file.write(memoryview(data)[start:])
    return lost


def _comment(value: bytes) -> Text:
    is_utf8 = value.decode(errors="ignore").encode() == value
    return Text(b"Comment", value, b"\0" if is_utf8 and not value.isascii() else None)
