"""From an array to a TIFF of deflated strips."""

from pathlib import Path
from typing import Any

import imagecodecs
import numpy as np
from tifffile import TiffWriter

from panocrop.arrays import Pixels, has_alpha
from panocrop.files import codecs
from panocrop.files.codecs.tiff.tags import IPTC, XMP
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata, exif, geotiff, ifd

BIGTIFF_BYTES = 3_900_000_000
"""From this size a TIFF may not fit in 32-bit offsets. Below it, more programs read the result."""

FAST, THOROUGH = 1, 4
"""Levels of Deflate. The second takes two or three times as long, and gains nothing on noise."""

SLACK = 1.035
"""The file may be this many times as large as the thorough level would make it. More is quicker."""

POINTERS = {exif.PHOTO: "ExifTag", exif.GPS: "GPSTag"}
"""tifffile writes these tags only by name."""


def encode(
    path: Path, pixels: Pixels, metadata: Metadata, quality: int | None, call: Call
) -> list[str]:
    def deflated(rows: slice) -> bytes:
        is_thorough = rows.start // height * share % 1 < share  # Spreads them evenly.
        return _deflated(pixels[rows], THOROUGH if is_thorough else FAST)

    share, height = _thorough_share(pixels), codecs.strips(pixels)[0].stop
    big, (across, down) = pixels.nbytes > BIGTIFF_BYTES, metadata.dpi or codecs.DEFAULT_DPI
    unit = 2.54 if metadata.metric else 1
    with (
        path.open("r+b") as handle,
        TiffWriter(handle, bigtiff=big, byteorder="<") as file,
        codecs.in_parallel(deflated, pixels, call) as strips,
    ):
        file.write(
            strips,
            shape=pixels.shape if pixels.shape[2] > 1 else pixels.shape[:2],
            dtype=pixels.dtype,
            photometric="rgb" if pixels.shape[2] >= 3 else "minisblack",
            planarconfig="contig",
            extrasamples=["unassalpha"] if has_alpha(pixels) else None,
            rowsperstrip=height,
            compression="adobe_deflate",
            predictor=True,
            iccprofile=codecs.profile(metadata, pixels),
            resolution=(across / unit, down / unit),
            resolutionunit="centimeter" if metadata.metric else "inch",
            software=False,
            metadata=None,
            extratags=_extra_tags(file, metadata, big),
        )
    return []


def _thorough_share(pixels: Pixels) -> float:
    """The share of the strips that need the thorough level, judged by a few."""
    strips = codecs.strips(pixels)
    samples = [pixels[strips[len(strips) * quarter // 4]] for quarter in (1, 2, 3)]
    fast, thorough = (sum(len(_deflated(s, level)) for s in samples) for level in (FAST, THOROUGH))
    excess = fast - SLACK * thorough
    return excess / (fast - thorough) if excess > 0 else 0


def _deflated(strip: Pixels, level: int) -> bytes:
    return bytes(imagecodecs.deflate_encode(_predicted(strip).tobytes(), level))


def _predicted(strip: Pixels) -> Pixels:
    """Each sample less the one to its left, in the way that TIFF sets for its type."""
    if strip.dtype.kind == "f":
        return np.asarray(imagecodecs.floatpred_encode(strip, axis=1))
    differences = np.empty(strip.shape, strip.dtype.newbyteorder("<"))
    differences[:, 0] = strip[:, 0]
    np.subtract(strip[:, 1:], strip[:, :-1], out=differences[:, 1:])
    return differences


def _extra_tags(file: TiffWriter, metadata: Metadata, big: bool) -> list[Any]:
    """The tags for `metadata`. The directories of EXIF, to which two of them point, are written."""
    tags: list[tuple[int | str, int | str, int, Any]] = []
    for number, found in exif.parsed(metadata.exif).items():
        if isinstance(found, dict):
            tags.append((POINTERS[number], ifd.LONG, 1, offset := file.filehandle.tell()))
            file.filehandle.write(ifd.packed(found, offset, big=big))
        elif number not in exif.LAYOUT:
            tags.append((number, found.type, found.length, found.data))
    if metadata.xmp:
        tags.append((XMP, "B", len(metadata.xmp), metadata.xmp))
    if metadata.iptc:
        tags.append((IPTC, ifd.UNDEFINED, len(metadata.iptc), metadata.iptc))
    for number, value in (metadata.georeference.tags if metadata.georeference else {}).items():
        value = value.encode() if isinstance(value, str) else value
        tags.append((number, geotiff.TAGS[number], np.size(value), value))
    return [(*tag, True) for tag in tags]
