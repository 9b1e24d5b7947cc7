"""JPEG. Its metadata is written here, since libvips would drop the EXIF tags it does not know."""

import mmap
import re
import struct
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from panocrop.arrays import Pixels, has_alpha
from panocrop.files.codecs import DamagedError, Header, Picture, libvips, profile
from panocrop.files.gateway import Call
from panocrop.files.metadata import NAMES, Metadata, Text, iptc

BASELINE, EXTENDED, PROGRESSIVE, SCAN = 0xC0, 0xC1, 0xC2, 0xDA
JFIF, APP1, PHOTOSHOP, COMMENT = 0xE0, 0xE1, 0xED, 0xFE
XMP_MARK = b"http://ns.adobe.com/xap/1.0/\0"
MAX_SEGMENT_BYTES = 0xFFFF - 2

QUALITY = 96
"""With full chroma, a second generation is hard to tell from the first."""

FULL_CHROMA_FROM = 90
"""Below this quality, halving the chroma costs less than the bytes that it saves."""

_MARKER = re.compile(rb"\xff[\xc0-\xcf\xda-\xfe]..", re.DOTALL)

# After a scan that decoded whole. Before a restart marker (0xd0 to 0xd7), they mean a broken one.
_STRAY_BYTES = re.compile(r"extraneous bytes before marker 0x(?!d[0-7])")


def read_header(path: Path) -> Header:
    with libvips.opened("jpeg", path, unlimited=True) as image:
        header = libvips.header(image)
    resources, comments, buffer_bytes = [], [], path.stat().st_size
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        for marker, body in _segments(data):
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
    """The decoder paints what it cannot read grey, and only warns. So a warning is an error."""

    def attempt(fail_on: str) -> Picture:
        with libvips.opened("jpeg", data, unlimited=True, fail_on=fail_on) as image:
            return libvips.decoded(image, header, call)

    data = bytearray(path.read_bytes())
    _tidy(data)
    try:
        return attempt("warning")
    except DamagedError as error:
        if not _STRAY_BYTES.search(str(error)):
            raise
    return attempt("error")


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
    segments = [
        ("exif", APP1, metadata.exif and libvips.EXIF_MARK + metadata.exif),
        ("xmp", APP1, metadata.xmp and XMP_MARK + metadata.xmp),
        ("iptc", PHOTOSHOP, metadata.iptc and iptc.wrapped(metadata.iptc)),
        *(("text", COMMENT, text.value) for text in metadata.text if text.keyword == b"Comment"),
    ]
    lost = [NAMES["text"] for text in metadata.text if text.keyword != b"Comment"]
    marker, first = next(_segments(data))
    start = first.stop if marker == JFIF else 2
    with path.open("r+b") as file:
        file.write(data[:start])
        for field, marker, body in segments:
            if body and len(body) > MAX_SEGMENT_BYTES:
                lost.append(NAMES[field])
            elif body:
                file.write(struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body)
        file.write(memoryview(data)[start:])
    return lost


def _segments(data: bytes | bytearray | mmap.mmap) -> Iterator[tuple[int, slice]]:
    """The marker of each segment and where its body lies, up to the first scan's header."""
    start, marker = 2, 0
    while marker != SCAN and (found := _MARKER.search(data, start)):
        marker, start = found[0][1], found.end() + max(int.from_bytes(found[0][2:]) - 2, 0)
        yield marker, slice(found.end(), min(start, len(data)))


def _tidy(data: bytearray) -> None:
    """Mends harmless faults in the header: the decoder tells only of the first thing it meets."""
    end, sequential = 2, False
    for marker, body in _segments(data):
        data[end : body.start - 4] = b"\xff" * (body.start - 4 - end)  # Stray bytes to padding.
        end, sequential = body.stop, sequential or marker in (BASELINE, EXTENDED)
        if marker == JFIF and re.match(rb"JFIF\0[^\x01]", data[body]):
            data[body.start + 5] = 1  # The version.
        if marker == SCAN and sequential:
            data[end - 3 : end] = 0, 63, 0  # The range of coefficients, which some phones omit.


def _comment(value: bytes) -> Text:
    is_utf8 = value.decode(errors="ignore").encode() == value
    return Text(b"Comment", value, b"\0" if is_utf8 and not value.isascii() else None)
