"""Writing a picture file, and saying what its format could not keep."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.arrays import Mask, Pixels, Watcher, as_pixels, full_scale, has_alpha
from panocrop.files import formats, gateway, png, xmp
from panocrop.files.atomic import StrPath, replacing
from panocrop.files.formats import AVIF, JPEG, PNG, TIFF, WEBP, Format, Layout
from panocrop.files.metadata import Metadata
from panocrop.files.reading import inspect

BLOCKS = {"icc": "ICC profile", "exif": "EXIF", "xmp": "XMP", "iptc": "IPTC"}

JPEG_XMP_BYTES = 60_000
"""The largest packet that libvips puts in a JPEG."""


def write(
    path: StrPath,
    image: ArrayLike,
    metadata: Metadata | None = None,
    *,
    overwrite: bool = False,
    progress: Watcher | None = None,
) -> tuple[str, ...]:
    """Writes `image` in the format of the suffix of `path`. Returns a line on each thing lost."""
    from panocrop.files import encoder, tiff

    path, pixels = Path(path), as_pixels(image)
    height, width, channels = pixels.shape
    format = formats.by_suffix(path)
    layout = Layout(width, height, channels, pixels.dtype.name)
    formats.check_holds(path, layout, transparent=not format.alpha and is_transparent(pixels))
    metadata = metadata or Metadata()
    if metadata.xmp:
        packet = xmp.for_new_picture(metadata.xmp, width, height)
        tight = format == JPEG and len(packet) > JPEG_XMP_BYTES
        metadata = replace(metadata, xmp=xmp.without_padding(packet) if tight else packet)
    chunks = png.extra_chunks(metadata) if format == PNG else b""

    with replacing(path, overwrite=overwrite) as temporary:
        work = partial(encoder.encode, temporary, len(chunks), format, pixels, metadata)
        gateway.run(work, "write", progress)
        if chunks:
            png.insert(temporary, chunks)
        if format == TIFF:
            tiff.add_tags(temporary, metadata, width, height)
        return _losses(format, layout, metadata, inspect(temporary).metadata)


def is_transparent(pixels: Pixels, where: Mask | bool = True) -> bool:
    """Whether any of these pixels is less than opaque."""
    full = full_scale(pixels)
    return (
        has_alpha(pixels)
        and not pixels[..., -1].min(initial=full, where=where) >= _core.gap.OPAQUE * full
    )


def _losses(format: Format, layout: Layout, given: Metadata, found: Metadata) -> tuple[str, ...]:
    """libvips drops what does not fit in silence, so the file is asked what it has."""
    lost = [name for key, name in BLOCKS.items() if getattr(given, key) and not getattr(found, key)]
    if format != PNG and any(kind in png.TEXT for kind, _ in given.png_chunks):
        lost.append("PNG text")
    notes = [f"the {name} could not be kept in {format.name}; PNG holds it" for name in lost]
    if layout.dtype == "uint16" and format in (JPEG, AVIF):
        bits = 8 if format == JPEG else 12
        notes.append(f"{format.name} keeps {bits} of the 16 bits; PNG and TIFF keep all")
    if layout.channels < 3 and format == WEBP:
        notes.append("WebP has no grey, so the picture was stored as RGB")
    return tuple(notes)
