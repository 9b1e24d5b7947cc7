"""From an array to a TIFF of deflated strips."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import imagecodecs
import numpy as np
from tifffile import PREDICTOR, TIFF, TiffWriter

from panocrop.arrays import Pixels, has_alpha, strips
from panocrop.files import codecs
from panocrop.files.codecs.tiff.tags import IPTC, XMP
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata, exif, geotiff, ifd
from panocrop.files.metadata.resolution import SQUARE

BIGTIFF_BYTES = 3_900_000_000
"""From this size a TIFF may not fit in 32-bit offsets. Below it, more programs read the result."""

LEVEL, DEEP_LEVEL = 2, 1
"""Of Deflate. Higher ones take longer for files 2% smaller, and gain nothing on deep samples."""

POINTERS = {exif.PHOTO: "ExifTag", exif.GPS: "GPSTag"}
"""tifffile writes these tags only by name."""


def encode(path: Path, pixels: Pixels, metadata: Metadata, quality: int | None, call: Call) -> None:
    with (
        opened(path, pixels.nbytes) as file,
        codecs.in_parallel(lambda rows: deflated(pixels[rows]), pixels, call) as segments,
    ):
        write_page(file, segments, pixels, metadata, rowsperstrip=strips(pixels)[0].stop)


@contextmanager
def opened(path: Path, size: int) -> Iterator[TiffWriter]:
    """A file for so many bytes of samples."""
    with (
        path.open("r+b") as handle,
        TiffWriter(handle, bigtiff=size > BIGTIFF_BYTES, byteorder="<") as file,
    ):
        yield file


def deflated(segment: Pixels) -> bytes:
    """A strip or a tile. tifffile could do this, but then the work could not report and stop."""
    predicted = TIFF.PREDICTORS[_predictor(segment)](segment, axis=1)
    level = LEVEL if segment.itemsize == 1 else DEEP_LEVEL
    return bytes(imagecodecs.deflate_encode(predicted, level))


def write_page(
    file: TiffWriter, segments: Iterator[bytes], pixels: Pixels, metadata: Metadata, **cut: Any
) -> None:
    """`segments` are the `deflated` parts of `pixels`, and `cut` tells tifffile their shape."""
    across, down, unit = metadata.resolution or SQUARE
    file.write(
        segments,
        shape=pixels.shape if pixels.shape[2] > 1 else pixels.shape[:2],
        dtype=pixels.dtype,
        photometric="rgb" if pixels.shape[2] >= 3 else "minisblack",
        planarconfig="contig",
        extrasamples=["unassalpha"] if has_alpha(pixels) else None,
        compression="adobe_deflate",
        predictor=_predictor(pixels),
        iccprofile=metadata.icc,
        resolution=(across, down),
        resolutionunit=int(unit),
        software=False,
        metadata=None,
        extratags=_extra_tags(file, metadata),
        **cut,
    )


def _predictor(pixels: Pixels) -> PREDICTOR:
    return PREDICTOR.FLOATINGPOINT if pixels.dtype.kind == "f" else PREDICTOR.HORIZONTAL


def _extra_tags(file: TiffWriter, metadata: Metadata) -> list[Any]:
    """The tags for `metadata`. The directories of EXIF, to which two of them point, are written."""
    tags: list[tuple[int | str, int | str, int, Any]] = []
    for number, found in exif.parsed(metadata.exif).items():
        if isinstance(found, dict):
            tags.append((POINTERS[number], ifd.LONG, 1, offset := file.filehandle.tell()))
            file.filehandle.write(ifd.packed(found, offset, big=file.tiff.is_bigtiff))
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
