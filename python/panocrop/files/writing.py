"""Writing a picture file, and saying what its format could not keep."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.arrays import Pixels, as_picture, full_scale, in_full_scale, is_transparent
from panocrop.files import formats, gateway
from panocrop.files.atomic import StrPath, replacing
from panocrop.files.codecs import Layout
from panocrop.files.export import Export
from panocrop.files.formats import Format
from panocrop.files.metadata import NAMES, Metadata, carrying, colour, exif
from panocrop.notes import Kind, Note, Notes
from panocrop.values.calls import Watcher


def write(
    path: StrPath,
    image: ArrayLike,
    metadata: Metadata | None = None,
    *,
    export: Export | None = None,
    overwrite: bool = False,
    progress: Watcher | None = None,
    threads: int | None = None,
) -> Notes:
    """Writes `image` in the format of the suffix of `path`. Returns a note on each thing lost."""
    path, pixels, export = Path(path), as_picture(image), export or Export()
    format, quality = formats.by_suffix(path), export.save_quality
    export.check(format)
    transparent = not format.alpha and is_transparent(pixels)
    layout = export.layout(Layout.of(pixels), format)
    formats.check_holds(path, layout, transparent=transparent)
    if layout.dtype != pixels.dtype or 8 * pixels.itemsize > format.bits or not format.alpha:
        pixels = _in_stated_scale(pixels)
    metadata, left_out = carrying.for_new_picture(
        metadata or Metadata(), layout.width, layout.height
    )
    pixels, metadata, notes = export.applied(pixels, metadata, format)
    notes += [] if export.strip else left_out
    lost = [
        name for key, name in NAMES.items() if getattr(metadata, key) and key not in format.holds
    ]
    if metadata.colour and metadata.colour.is_hdr and (quality or "cicp" not in format.holds):
        lost.append("HDR signalling")
    pixels, metadata, changes = _fitted(pixels, metadata, format)
    with replacing(path, overwrite=overwrite) as temporary:
        work = partial(_encode, format, temporary, pixels, metadata, quality)
        lost += gateway.run(work, "write", progress, threads)
    notes += [_not_kept(name, format, layout) for name in dict.fromkeys(lost)]
    return (*notes, *changes)


def _in_stated_scale(pixels: Pixels) -> Pixels:
    """Alpha can state a scale, such as 12 bits in 16, which a conversion would lose."""
    exposure, full = _core.gap.exposure(pixels), full_scale(pixels)
    white = exposure["white"] if exposure["white"] == exposure["opaque"] else full
    return in_full_scale(pixels, exposure | {"white": white})


def _fitted(
    pixels: Pixels, metadata: Metadata, format: Format
) -> tuple[Pixels, Metadata, list[Note]]:
    """The picture and its metadata as `format` can store them, and notes on the changes."""
    height, width, channels = pixels.shape
    notes = []
    if 8 * pixels.itemsize > format.bits:
        notes.append(Kind.FEWER_BITS(format=format.name, bits=format.bits))
    if channels in format.colour_only:
        notes.append(Kind.GREY_AS_RGB(format=format.name))
        pixels = np.take(pixels, [0, 0, 0, 1][: channels + 2], axis=2)
    if metadata.icc and not colour.fits(metadata.icc, grey=pixels.shape[2] < 3):
        notes.append(Kind.PROFILE_MISFIT())
        metadata = replace(metadata, icc=None)
    if metadata.dpi and not metadata.exif and "dpi" not in format.holds and "exif" in format.holds:
        block, _ = exif.for_new_picture(None, width, height, metadata.dpi, metadata.metric)
        metadata = replace(metadata, exif=block)
    return pixels, metadata, notes


def _encode(
    format: Format,
    path: Path,
    pixels: Pixels,
    metadata: Metadata,
    quality: int | None,
    call: gateway.Call,
) -> list[str]:
    return format.codec.encode(path, pixels, metadata, quality, call)


def _not_kept(name: str, format: Format, layout: Layout) -> Note:
    needs_tiff = name == NAMES["georeference"] or layout.dtype not in formats.PNG.dtypes
    able = formats.TIFF if needs_tiff else formats.PNG
    return Kind.NOT_KEPT(what=name, format=format.name, able=able.name)
