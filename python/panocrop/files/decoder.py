"""From a file to an upright array through libvips, a strip at a time and with no second copy."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyvips

from panocrop.arrays import Pixels
from panocrop.errors import InputError
from panocrop.files import iptc
from panocrop.files.formats import Format, Layout
from panocrop.files.gateway import Progress
from panocrop.files.metadata import Metadata

DTYPES = {"uchar": "uint8", "ushort": "uint16", "float": "float32"}
COLOURS = {"b-w": 1, "grey16": 1, "srgb": 3, "rgb": 3, "rgb16": 3, "scrgb": 3}

STRIP_BYTES = 1 << 22
"""Larger strips are turned faster; smaller ones take less memory and stop sooner."""

MM_PER_INCH = 25.4


@dataclass(frozen=True)
class Header:
    layout: Layout
    """Of the upright picture."""
    metadata: Metadata
    pages: int


def read_header(path: Path, format: Format, _: Progress) -> Header:
    with _opened(path, format) as image:
        layout = _layout(path, image)
        exif = _field(image, "exif-data")
        if exif and image.xres == 1:  # Some loaders miss its resolution until it is set again.
            image = image.copy()
            image.set("exif-data", exif)
        unit = _field(image, "resolution-unit")
        dpi = image.xres * MM_PER_INCH, image.yres * MM_PER_INCH
        metadata = Metadata(
            icc=_field(image, "icc-profile-data"),
            exif=exif and exif.removeprefix(b"Exif\0\0"),
            xmp=_field(image, "xmp-data"),
            iptc=iptc.unwrapped(_field(image, "iptc-data") or _field(image, "photoshop-data")),
            # One pixel a millimetre is what libvips says when the file says nothing.
            dpi=None if image.xres == 1 and not unit else dpi[:: -1 if _is_turned(image) else 1],
            metric=unit == "cm",
        )
        return Header(layout, metadata, _field(image, "n-pages") or 1)


def decode(
    path: Path, format: Format, layout: Layout, premultiplied: bool, progress: Progress
) -> Pixels:
    with _opened(path, format) as image:
        if _layout(path, image) != layout:
            raise InputError(f"{path}: changed while it was read; try again")
        pixels = np.empty((layout.height, layout.width, layout.channels), layout.dtype)
        stored = _as_stored(pixels, _field(image, "orientation") or 1)
        region = pyvips.Region.new(image)
        rows = max(1, STRIP_BYTES // stored[0].nbytes)
        for top in range(0, image.height, rows):
            progress.report(top / image.height)
            strip = stored[top : top + rows]
            samples = region.fetch(0, top, image.width, len(strip))
            strip[...] = np.frombuffer(samples, layout.dtype).reshape(strip.shape)
        if premultiplied and layout.channels == 2 and layout.dtype == "float32":
            # libvips divided by the alpha as if opaque were that of an integer.
            pixels[..., 0] /= 65535 if image.interpretation == "grey16" else 255
        return pixels


def cause(error: pyvips.Error) -> str:
    """The last thing that libvips said of a failure."""
    lines = str(error).strip().splitlines()
    return lines[-1].split(": ", 1)[-1].strip()


@contextmanager
def _opened(path: Path, format: Format) -> Iterator[pyvips.Image]:
    # A source takes the name literally and is never cached; a milder `fail_on` accepts half a TIFF.
    # The limits that `unlimited` lifts are on the size of text and strips; ours is on the picture.
    options = {"unlimited": True} if format.codec in ("png", "tiff") else {}
    try:
        source = pyvips.Source.new_from_file(os.fsencode(path))
        load = getattr(pyvips.Image, f"{format.codec}load_source")
        yield load(source, access="sequential", fail_on="error", **options)
    except pyvips.Error as error:
        if cause(error) == "samples out of range":
            raise _unusable(path, "64-bit") from error
        raise InputError(
            f"{path}: the {format.name} file is damaged or truncated ({cause(error)}); "
            "copy or export it again"
        ) from error


def _layout(path: Path, image: pyvips.Image) -> Layout:
    colours = COLOURS.get(image.interpretation)
    if colours is None and image.interpretation != "multiband":
        space = "Lab" if image.interpretation.startswith("lab") else image.interpretation.upper()
        raise InputError(f"{path}: cannot use {space} colour; save it as RGB")
    if colours is None or image.bands - colours not in (0, 1):
        raise InputError(
            f"{path}: cannot use {image.bands} channels; save it as grey or RGB, "
            "with one alpha channel at most"
        )
    if image.format not in DTYPES:
        raise _unusable(path, "32-bit integer" if image.format == "uint" else "signed or complex")
    width, height = (image.width, image.height)[:: -1 if _is_turned(image) else 1]
    return Layout(width, height, image.bands, DTYPES[image.format])


def _unusable(path: Path, samples: str) -> InputError:
    return InputError(
        f"{path}: cannot use {samples} samples; save it with 8 bits, 16 bits or 32-bit float"
    )


def _is_turned(image: pyvips.Image) -> bool:
    return _field(image, "orientation") in (5, 6, 7, 8)


def _as_stored(upright: Pixels, orientation: int) -> Pixels:
    """The view of `upright` that has the rows of a file with this EXIF orientation."""
    mirrored = upright[:, ::-1] if orientation in (2, 3, 6, 7) else upright
    flipped = mirrored[::-1] if orientation in (3, 4, 7, 8) else mirrored
    return flipped.swapaxes(0, 1) if orientation in (5, 6, 7, 8) else flipped


def _field(image: pyvips.Image, name: str) -> Any:
    return image.get(name) if image.get_typeof(name) else None
