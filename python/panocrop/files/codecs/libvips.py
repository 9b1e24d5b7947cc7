"""What the formats that libvips codes have in common."""

import io
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyvips
from pyvips import GValue
from pyvips.enums import ForeignKeep

from panocrop.arrays import Pixels, has_alpha, strips, zeros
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

DTYPES = {"uchar": "uint8", "ushort": "uint16", "float": "float32"}
INTERPRETATIONS = {
    "uint8": ("b-w", "srgb"),
    "uint16": ("grey16", "rgb16"),
    "float32": ("b-w", "scrgb"),
}
EXIF_MARK = b"Exif\0\0"


@contextmanager
def opened(
    loader: str, file: Path | bytearray | pyvips.Source, **options: object
) -> Iterator[pyvips.Image]:
    """The picture in `file`, to be read from the top down."""
    try:
        # A source takes the name literally and is never cached.
        source = file
        if isinstance(file, Path):
            source = pyvips.Source.new_from_file(os.fsencode(file))
        elif isinstance(file, bytearray):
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
    icc, block, packet = (_field(image, f"{name}-data") for name in ("icc-profile", "exif", "xmp"))
    metadata = Metadata(icc, block and block.removeprefix(EXIF_MARK), packet)
    orientation = exif.orientation(exif.parsed(metadata.exif))
    return Header(_layout(image), metadata, orientation, _field(image, "n-pages") or 1)


def decoded(image: pyvips.Image, header: Header, call: Call) -> Picture:
    """Fetches a strip at a time, so that there is no second copy, and places it meanwhile."""
    if _layout(image) != header.stored:
        raise InputError("changed while it was read; try again")
    pixels, stored = header.new_picture()
    region = pyvips.Region.new(image)
    with ThreadPoolExecutor(1) as placer:
        placed = None
        for rows in strips(stored):
            call.report(rows.start / image.height)
            samples = region.fetch(0, rows.start, image.width, rows.stop - rows.start)
            strip = np.frombuffer(samples, pixels.dtype).reshape(stored[rows].shape)
            if placed:
                placed.result()
            placed = placer.submit(np.copyto, stored[rows], strip)
    return Picture(pixels, header.metadata)


def as_image(pixels: Pixels) -> pyvips.Image:
    """libvips reads the array where it lies."""
    interpretation = INTERPRETATIONS[pixels.dtype.name][pixels.shape[2] >= 3]
    return pyvips.Image.new_from_array(pixels, interpretation=interpretation)


def as_array(image: pyvips.Image) -> Pixels:
    """libvips writes the array where it lies."""
    pixels = zeros((image.height, image.width, image.bands), DTYPES[image.format])
    layout = image.width, image.height, image.bands, image.format
    image.write(pyvips.Image.new_from_memory(pixels, *layout))
    return pixels


def scaled_down(pixels: Pixels, width: int, height: int, *, sharp: bool = True) -> Pixels:
    """In floats, since libvips's integer filters do not keep a flat value, such as opaque."""
    image, floats = as_image(pixels), pixels.dtype.kind == "f"
    # Lanczos overshoots, which beside a sun in linear light would be a black ring.
    kernel = "lanczos3" if sharp and not floats else "linear"
    options = {"vscale": height / image.height, "kernel": kernel}
    if has_alpha(pixels) and (opaque := float(pixels[..., -1].max())) > 0:
        # Colours are weighted by their alpha, so that what is transparent does not tint the edge.
        weighted = image.premultiply(max_alpha=opaque).resize(width / image.width, **options)
        scaled = weighted.unpremultiply(max_alpha=opaque)
        alpha = (scaled[-1] > opaque * (1 - 1e-5)).ifthenelse(opaque, scaled[-1])
        scaled = (alpha > (0 if floats else 0.5)).ifthenelse(scaled[:-1].bandjoin(alpha), 0)
    else:
        scaled = image.cast("float").resize(width / image.width, **options)
    return as_array((scaled if floats else scaled.rint()).cast(image.format))


def encoded(
    saver: str, image: pyvips.Image, metadata: Metadata, call: Call, **options: object
) -> bytes:
    """The file that `save` would write."""
    save(saver, image, file := io.BytesIO(), metadata, call, **options)
    return file.getvalue()


def save(
    saver: str,
    image: pyvips.Image,
    file: IO[bytes],
    metadata: Metadata,
    call: Call,
    **options: object,
) -> None:
    """Writes a picture with the profile, EXIF and XMP of `metadata`, from where `file` stands."""
    failures: list[OSError] = []

    def write(piece: bytes) -> int:
        try:
            return file.write(piece)
        except OSError as error:  # It cannot be raised through libvips.
            failures.append(error)
            return -1

    def watch(running: pyvips.Image, state: Any) -> None:
        call.done = state.percent / 100
        if call.token.cancelled:
            running.set_kill(True)

    image = image.copy()
    blocks = {"icc-profile": metadata.icc, "xmp": metadata.xmp}
    for name, block in (blocks | {"exif": metadata.exif and EXIF_MARK + metadata.exif}).items():
        if block:
            image.set_type(GValue.blob_type, f"{name}-data", block)
    image.set_type(GValue.gint_type, "concurrency", 1)
    image.set_progress(True)
    image.signal_connect("eval", watch)
    # Asked to keep EXIF where there is none, libvips would make some up.
    keep = ForeignKeep.ALL & ~(0 if metadata.exif else ForeignKeep.EXIF)
    target = pyvips.TargetCustom()
    target.on_write(write)
    try:
        getattr(image, f"{saver}save_target")(target, keep=keep, **options)
    except pyvips.Error as error:
        failures.append(OSError(_cause(error)))
    if failures:
        raise failures[0]


def _cause(error: pyvips.Error) -> str:
    """The last thing that libvips said of a failure."""
    return str(error).strip().splitlines()[-1].split(": ", 1)[-1].strip()


def _layout(image: pyvips.Image) -> Layout:
    return Layout(image.width, image.height, image.bands, DTYPES[image.format])


def _field(image: pyvips.Image, name: str) -> Any:
    return image.get(name) if image.get_typeof(name) else None
