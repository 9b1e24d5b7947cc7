"""From an array to a file through libvips, which reads the array where it lies."""

from pathlib import Path
from typing import Any

import pyvips
from pyvips import GValue
from pyvips.enums import ForeignKeep

from panocrop.arrays import Pixels, has_alpha
from panocrop.files import iptc
from panocrop.files.decoder import MM_PER_INCH, cause
from panocrop.files.formats import AVIF, JPEG, PNG, TIFF, WEBP, Format
from panocrop.files.gateway import Progress
from panocrop.files.metadata import Metadata

INTERPRETATIONS = {
    "uint8": ("b-w", "srgb"),
    "uint16": ("grey16", "rgb16"),
    "float32": ("b-w", "scrgb"),
}

BIGTIFF_BYTES = 3_900_000_000
"""From this size a TIFF may not fit in 32-bit offsets. Below it, more programs read the result."""

DEFAULT_DPI = 72.0, 72.0


def encode(
    path: Path, offset: int, format: Format, pixels: Pixels, metadata: Metadata, progress: Progress
) -> None:
    """Writes into the existing file at `path` from byte `offset` on. Fails with `OSError`."""

    def watch(image: pyvips.Image, state: Any) -> None:
        progress.done = state.percent / 100
        if progress.token.cancelled:
            image.set_kill(True)

    try:
        image = _with_metadata(_as_image(pixels, format), format, metadata)
        image.set_progress(True)
        image.signal_connect("eval", watch)
        with path.open("r+b", buffering=0) as file:
            file.seek(offset)
            target = pyvips.Target.new_to_descriptor(file.fileno())
            save = getattr(image, f"{format.codec}save_target")
            save(target, **format.saving, **_options(format, pixels, metadata))
    except pyvips.Error as error:
        raise OSError(cause(error)) from None


def _as_image(pixels: Pixels, format: Format) -> pyvips.Image:
    interpretation = INTERPRETATIONS[pixels.dtype.name][pixels.shape[2] >= 3]
    image = pyvips.Image.new_from_array(pixels, interpretation=interpretation)
    if has_alpha(pixels) and not format.alpha:
        return image.extract_band(0, n=image.bands - 1)
    return image


def _with_metadata(image: pyvips.Image, format: Format, metadata: Metadata) -> pyvips.Image:
    blocks = {"icc-profile-data": metadata.icc}
    if metadata.exif and format != TIFF:
        blocks["exif-data"] = b"Exif\0\0" + metadata.exif
    if format != PNG:
        blocks["xmp-data"] = metadata.xmp
    if metadata.iptc and format == JPEG:
        blocks["iptc-data"] = iptc.wrapped(metadata.iptc)
    image = image.copy()
    for name, block in blocks.items():
        if block:
            image.set_type(GValue.blob_type, name, block)

    # Setting the EXIF brought back the old picture's orientation, thumbnail and resolution.
    across, down = metadata.dpi or DEFAULT_DPI
    image = image.copy(xres=across / MM_PER_INCH, yres=down / MM_PER_INCH)
    image.set_type(GValue.gstr_type, "resolution-unit", "cm" if metadata.metric else "in")
    image.set_type(GValue.gint_type, "orientation", 1)
    image.set_type(GValue.gint_type, "concurrency", 1)
    for name in image.get_fields():
        if name.startswith(("jpeg-thumbnail", "exif-ifd1-")):
            image.remove(name)
    for name, side in ("ImageWidth", image.width), ("ImageLength", image.height):
        if image.get_typeof(f"exif-ifd0-{name}"):
            image.set(f"exif-ifd0-{name}", str(side))
    return image


def _options(format: Format, pixels: Pixels, metadata: Metadata) -> dict[str, object]:
    # libvips would make up an EXIF block. That is wanted only where it must hold the resolution.
    exif = metadata.exif or (metadata.dpi and format in (WEBP, AVIF))
    keep = ForeignKeep.ICC | ForeignKeep.XMP | ForeignKeep.IPTC | (ForeignKeep.EXIF if exif else 0)
    options: dict[str, object] = {"keep": keep}
    if format == TIFF:
        options["predictor"] = "float" if pixels.dtype.kind == "f" else "horizontal"
        options["bigtiff"] = pixels.nbytes > BIGTIFF_BYTES
    if format == AVIF:
        options["bitdepth"] = 8 if pixels.itemsize == 1 else 12
    return options
