"""JPEG. Its metadata is written here, since libvips would drop the EXIF tags it does not know."""

import mmap
import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import imagecodecs
import numpy as np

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

_SCAN_END = re.compile(rb"\xff[^\0\xd0-\xd7\xff]")

# Before a restart marker (0xd0 to 0xd7), they always mean a broken scan.
_STRAY_BYTES = re.compile(r"(\d+) extraneous bytes before marker 0x(?!d[0-7])(..)")

MAX_STRAY_BYTES = 64
"""Between two scans. More is taken for the unread rest of a broken one."""

BLOCK, SEAM_COLUMNS = 8, 512

SEAM_LEVELS = 3
"""A lower value finds fainter damage, and doubts more pictures that only have stray bytes."""

NOISE = bytes(range(0x95, 0xF5, 6))
OUT_OF_STEP = "corrupt JPEG data: it does not end where the picture does"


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
    """The decoder paints what it cannot read grey, and only warns. So a warning is an error.

    Damage can also make it finish early. What is left then looks like harmless stray bytes, but
    the picture has a seam.
    """

    def attempt(fail_on: str) -> Picture:
        with libvips.opened("jpeg", data, unlimited=True, fail_on=fail_on) as image:
            return libvips.decoded(image, header, call)

    data, stray = bytearray(path.read_bytes()), None
    _tidy(data)
    try:
        picture = attempt("warning")
    except DamagedError as error:
        stray = _STRAY_BYTES.search(str(error))
        if not stray or (stray[2] != "d9" and int(stray[1]) > MAX_STRAY_BYTES):
            raise
        picture = attempt("error")
    if _has_seam(header.as_stored(picture.pixels)) and (stray or _is_out_of_step(data)):
        raise DamagedError(OUT_OF_STEP)
    return picture


def check_strip(tables: bytes | None, strip: bytes) -> None:
    """Refuses a corrupt strip or tile of a TIFF, whose own decoder passes over warnings."""
    if _is_out_of_step(tables[:-2] + strip[2:] if tables else strip):
        raise DamagedError(OUT_OF_STEP)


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


def _is_out_of_step(data: bytes | bytearray) -> bool:
    """Whether the first scan's picture ends before or after its data.

    No decoder at hand tells, so this tries which bytes matter: the last ones should, and further
    ones should not.
    """

    def decoded(*parts: bytes | bytearray) -> tuple[int, bool]:
        """A checksum, and whether the last pixel has the grey that stands for missing data."""
        pixels = imagecodecs.jpeg8_decode(b"".join(parts))
        grey = 128 if pixels.itemsize == 1 else 2048
        return zlib.crc32(pixels.data), bool((pixels[-1, -1] == grey).all())

    segments = dict(_segments(data))
    if SCAN not in segments or segments.keys().isdisjoint((BASELINE, EXTENDED, PROGRESSIVE)):
        return False
    start = segments[SCAN].stop
    end = found.start() if (found := _SCAN_END.search(data, start)) else len(data)
    head, scan, rest = data[:start], data[start:end].rstrip(b"\xff"), data[end:]
    with suppress(imagecodecs.Jpeg8Error):
        _, ends_grey = plain = decoded(data)
        if decoded(head, scan, NOISE, rest) != plain:
            return True
        shorter = scan.rstrip(b"\0")[: -len(NOISE)]
        return bool(shorter) and not ends_grey and decoded(head, shorter, rest) == plain
    return False


def _has_seam(pixels: Pixels) -> bool:
    """Whether one row of blocks fits the next far worse than the others do."""
    columns = pixels[:, :: pixels.shape[1] // SEAM_COLUMNS + 1]
    starts = np.arange(BLOCK, len(pixels) - 1, BLOCK)
    rows = np.stack([columns[starts + offset] for offset in (-2, -1, 0, 1)]).astype(np.int16)
    above, across, below = np.abs(np.diff(rows, axis=0))
    excess = (across - np.maximum(above, below)).mean(axis=1).max(axis=1)
    excess = excess[np.ptp(rows[1:3], axis=2).any(axis=2).all(axis=0)]  # Not at a flat border.
    return bool(excess.size and excess.max() - max(np.median(excess), 0) > SEAM_LEVELS)


def _comment(value: bytes) -> Text:
    is_utf8 = value.decode(errors="ignore").encode() == value
    return Text(b"Comment", value, b"\0" if is_utf8 and not value.isascii() else None)
