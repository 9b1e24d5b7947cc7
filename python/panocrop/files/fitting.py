"""Fitting a picture and its metadata to what a format holds, and naming all that this costs.

Nothing here knows one format from another. A codec is given only what its row of the table holds.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from panocrop.arrays import Pixels, contiguous, has_alpha, strips, zeros
from panocrop.errors import OutputError
from panocrop.files import formats
from panocrop.files.codecs import Layout
from panocrop.files.formats import Format, Holds
from panocrop.files.metadata import Metadata, colour, exif, ifd
from panocrop.notes import Kind, Note

SAMPLE_NAMES = {"uint8": "8-bit", "uint16": "16-bit", "float32": "float"}

FIELDS = {
    "icc": "colour profile",
    "exif": "EXIF",
    "xmp": "XMP",
    "iptc": "IPTC",
    "comments": "comments",
    "text": "text",
    "resolution": "resolution",
    "georeference": "GeoTIFF tags",
    "gain_map": "HDR gain map",
}
"""Those of `Metadata` that a format may have no place for, as a note calls them."""


def check_holds(path: Path, layout: Layout, *, transparent: bool) -> None:
    """Refuses a name whose format cannot hold such a picture, and names one that can."""

    def fault(format: Format) -> str | None:
        if layout.dtype not in format.dtypes:
            return f"{SAMPLE_NAMES[layout.dtype]} samples"
        if transparent and not format.alpha:
            return "transparency"
        if max(layout.width, layout.height) > format.longest_side:
            return f"{layout.width}x{layout.height} pixels (at most {format.longest_side} a side)"
        return None

    format = formats.by_suffix(path)
    if cause := fault(format):
        able = next((other for other in formats.WRITABLE if not fault(other)), formats.TIFF)
        raise OutputError(
            f"{path}: {format.name} cannot hold {cause}; "
            f"write {able.name} ({able.suffixes[0]}) instead"
            + (", or add --srgb" if layout.dtype == "float32" != format.dtypes[-1] else "")
        )


def fitted(
    pixels: Pixels, metadata: Metadata, format: Format
) -> tuple[Pixels, Metadata, list[Note]]:
    """What `format` can store of a picture that `check_holds` has passed, and notes on the rest."""
    notes = []
    if metadata.icc and not colour.fits(metadata.icc, grey=pixels.shape[2] < 3):
        notes.append(Kind.PROFILE_MISFIT())
        metadata = replace(metadata, icc=None)
    if has_alpha(pixels) and not format.alpha:
        pixels = contiguous(pixels[..., :-1])
    if pixels.shape[2] < 3 and not _holds_as_grey(format, pixels, metadata):
        notes.append(Kind.GREY_AS_RGB(format=format.name))
        pixels = _as_rgb(pixels)
        metadata = replace(metadata, icc=metadata.icc and colour.grey_as_rgb(metadata.icc))
    kept, lost = _held(metadata, format, pixels)
    notes += [_not_kept(what, format, metadata, pixels) for what in lost]
    if 8 * pixels.itemsize > format.bits:
        notes.append(Kind.FEWER_BITS(format=format.name, bits=format.bits))
        pixels = _reduced(pixels, format.bits)
    return pixels, kept, notes


def _holds_as_grey(format: Format, pixels: Pixels, metadata: Metadata) -> bool:
    has = {
        Holds.ALPHA: has_alpha(pixels),
        Holds.ICC: metadata.icc or (metadata.colour and colour.profile(metadata.colour, grey=True)),
        Holds.HDR: metadata.colour and metadata.colour.is_hdr,
        Holds.GAIN_MAP: metadata.gain_map,
    }
    return Holds.GREY in format.holds and not any(has[what] for what in format.needs_rgb or ())


def _held(metadata: Metadata, format: Format, pixels: Pixels) -> tuple[Metadata, list[str]]:
    """What has no place is put another way if it can be. Else it is left out, and named."""
    holds, lost = format.holds, []
    if stated := metadata.colour:
        if not holds & _ways_to_state(stated):
            icc = metadata.icc or colour.profile(stated, grey=pixels.shape[2] < 3)
            metadata = replace(metadata, icc=icc, colour=None)
            lost += ["HDR signalling"] * stated.is_hdr
        elif stated.is_hdr and Holds.HDR_BESIDE_ICC not in holds:
            holds &= ~Holds.ICC
    if metadata.resolution and Holds.RESOLUTION not in holds and Holds.EXIF in holds:
        block = exif.with_resolution(metadata.exif, metadata.resolution)
        metadata = replace(metadata, exif=block, resolution=None)
    if format.exif_tags is not None:
        tags = exif.parsed(metadata.exif)
        some = {number: tags[number] for number in tags.keys() & format.exif_tags}
        metadata = replace(metadata, exif=ifd.block(some) if some else None)
        lost += ["camera's EXIF"] * bool(tags.keys() - {*some, *exif.LAYOUT})
    for field, name in FIELDS.items():
        value = getattr(metadata, field)
        if value and (Holds[field.upper()] not in holds or _is_too_long(field, value, format)):
            metadata = replace(metadata, **{field: getattr(Metadata(), field)})
            lost.append(name)
    return metadata, lost


def _ways_to_state(stated: colour.Colour) -> Holds:
    ways = {
        Holds.PNG_COLOUR: stated.png_chunks,
        Holds.CODE_POINTS: stated.cicp,
        Holds.HDR: stated.is_hdr,
        Holds.LINEAR: stated.gamma == 1,
    }
    return Holds(sum(way.value for way, possible in ways.items() if possible))


def _is_too_long(field: str, value: Any, format: Format) -> bool:
    if field == "comments":
        return any(len(comment.value) > format.longest_block for comment in value)
    return field in ("exif", "xmp", "iptc") and len(value) > format.longest_block


def _not_kept(what: str, format: Format, metadata: Metadata, pixels: Pixels) -> Note:
    """The note names the first format that would have kept it."""
    able = (
        f"; {other.name} holds it"
        for other in formats.WRITABLE
        if pixels.dtype.name in other.dtypes and what not in _held(metadata, other, pixels)[1]
    )
    return Kind.NOT_KEPT(what=what, format=format.name, remedy=next(able, ""))


def _as_rgb(grey: Pixels) -> Pixels:
    rgb = zeros((*grey.shape[:2], grey.shape[2] + 2), grey.dtype)
    rgb[..., :3], rgb[..., 3:] = grey[..., :1], grey[..., 1:]
    return rgb


def _reduced(pixels: Pixels, bits: int) -> Pixels:
    """16-bit samples, rounded to so many bits."""
    reduced = zeros(pixels.shape, np.uint8 if bits == 8 else np.uint16)
    for rows in strips(pixels):
        reduced[rows] = pixels[rows] * np.float32((2**bits - 1) / 65535) + 0.5
    return reduced
