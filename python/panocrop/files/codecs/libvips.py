"""What the formats that libvips codes have in common."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyvips
from pyvips import GValue
from pyvips.enums import ForeignKeep

from panocrop.arrays import Pixels
from panocrop.errors import InputError, PanocropError
from panocrop.files import codecs
from panocrop.files.codecs import DamagedError, Header, Layout, Picture
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata, exif

if not pyvips.at_least_libvips(8, 18):
    raise PanocropError(
        f"libvips is {pyvips.version(0)}.{pyvips.version(1)}, and 8.18 is needed; run: "
        "pip install --upgrade --force-reinstall pyvips pyvips-binary"
    )

DTYPES = {"uchar": "uint8", "ushort": "uint16"}
INTERPRETATIONS = {
    "uint8": ("b-w", "srgb"),
    "uint16": ("grey16", "rgb16"),
    "float32": ("b-w", "scrgb"),
}
EXIF_MARK = b"Exif\0\0"
MM_PER_INCH = 25.4


@contextmanager
def opened(loader: str, file: Path | bytearray, **options: object) -> Iterator[pyvips.Image]:
    """The picture in `file`, to be read from the top down."""
    try:
        # A source takes the name literally and is never cached.
        if isinstance(file, Path):
            source = pyvips.Source.new_from_file(os.fsencode(file))
        else:
            source = pyvips.Source.new_from_memory(file)
        load = getattr(pyvips.Image, f"{loader}load_source")
        yield load(source, **{"access": "sequential", "fail_on": "error"} | options)
    except pyvips.Error as error:
        cause = _cause(error)
        if any(words in cause.lower() for words in ("unsupported", "not impl", "not supported")):
            raise InputError(f"cannot read this kind of file ({cause}); save it as TIFF") from error
        raise DamagedError(cause) from error


def header(image: pyvips.Image) -> Header:
    if image.interpretation == "cmyk":
        raise codecs.unusable_colour("CMYK")
    unit = _field(image, "resolution-unit")
    metadata = Metadata(icc=_field(image, "icc-profile-data"), xmp=_field(image, "xmp-data"))
    if image.xres != 1:  # One pixel a millimetre is what libvips says for nothing.
        dpi = image.xres * MM_PER_INCH, image.yres * MM_PER_INCH
        metadata = replace(metadata, dpi=dpi, metric=unit == "cm")
    if block := _field(image, "exif-data"):
        metadata = replace(metadata, exif=block.removeprefix(EXIF_MARK))
    orientation = exif.orientation(exif.parsed(metadata.exif))
    return Header(_layout(image), metadata, orientation, _field(image, "n-pages") or 1)


def decoded(image: pyvips.Image, header: Header, call: Call) -> Picture:
    """Fetches a strip at a time, so that there is no second copy."""
    if _layout(image) != header.stored:
        raise InputError("changed while it was read; try again")
    pixels, stored = header.new_picture()
    region = pyvips.Region.new(image)
    for rows in codecs.strips(stored):
        call.report(rows.start / image.height)
        samples = region.fetch(0, rows.start, image.width, rows.stop - rows.start)
        stored[rows] = np.frombuffer(samples, pixels.dtype).reshape(stored[rows].shape)
    return Picture(pixels, header.metadata)


def as_image(pixels: Pixels) -> pyvips.Image:
    """libvips reads the array where it lies."""
    interpretation = INTERPRETATIONS[pixels.dtype.name][pixels.shape[2] >= 3]
    return pyvips.Image.new_from_array(pixels, interpretation=interpretation)


def encoded(
    saver: str, image: pyvips.Image, metadata: Metadata, call: Call, **options: object
) -> bytes:
    """A file with the profile, EXIF, XMP and resolution of `metadata`."""

    def watch(running: pyvips.Image, state: Any) -> None:
        call.done = state.percent / 100
        if call.token.cancelled:
            running.set_kill(True)

    image = image.copy()
    blocks = {"icc-profile": metadata.icc, "xmp": metadata.xmp}
    for name, block in (blocks | {"exif": metadata.exif and EXIF_MARK + metadata.exif}).items():
        if block:
            image.set_type(GValue.blob_type, f"{name}-data", block)
    across, down = metadata.dpi or codecs.DEFAULT_DPI
    image = image.copy(xres=across / MM_PER_INCH, yres=down / MM_PER_INCH)
    image.set_type(GValue.gstr_type, "resolution-unit", "cm" if metadata.metric else "in")
    image.set_type(GValue.gint_type, "concurrency", 1)
    image.set_progress(True)
    image.signal_connect("eval", watch)
    # Asked to keep EXIF where there is none, libvips would make some up.
    keep = ForeignKeep.ICC | ForeignKeep.XMP | (ForeignKeep.EXIF if metadata.exif else 0)
    try:
        return bytes(getattr(image, f"{saver}save_buffer")(keep=keep, **options))
    except pyvips.Error as error:
        raise OSError(_cause(error)) from None


def srgb_profile() -> bytes:
    return bytes(pyvips.Operation.call("profile_load", "srgb"))


def in_srgb(pixels: Pixels, profile: bytes) -> Pixels:
    """RGB or RGBA, converted from the colours that `profile` describes. Floats become 16-bit."""
    image = as_image(pixels)
    if pixels.dtype.kind == "f":
        image = (image * 65535).rint().cast("ushort").copy(interpretation="rgb16")
    image = image.copy()
    image.set_type(GValue.blob_type, "icc-profile-data", profile)
    depth = 8 if pixels.itemsize == 1 else 16
    return np.asarray(image.icc_transform("srgb", embedded=True, depth=depth).numpy())


def _cause(error: pyvips.Error) -> str:
    """The last thing that libvips said of a failure."""
    return str(error).strip().splitlines()[-1].split(": ", 1)[-1].strip()


def _layout(image: pyvips.Image) -> Layout:
    return Layout(image.width, image.height, image.bands, DTYPES[image.format])


def _field(image: pyvips.Image, name: str) -> Any:
    return image.get(name) if image.get_typeof(name) else None
