"""Reading a picture file: its header first, so that it can be refused, and then its pixels."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike

from panocrop.arrays import Pixels, Watcher
from panocrop.files import formats, gateway, limits, png, xmp
from panocrop.files.atomic import StrPath
from panocrop.files.formats import Format, Layout
from panocrop.files.metadata import Metadata


@dataclass(frozen=True)
class Picture:
    pixels: Pixels
    """Upright, with straight alpha: height x width x 1 to 4 channels."""
    metadata: Metadata

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Pixels:
        """Lets a picture stand wherever an array may."""
        return np.array(self.pixels, dtype) if copy else np.asarray(self.pixels, dtype)


@dataclass(frozen=True)
class Source:
    """A file whose header has been read."""

    path: Path
    format: Format
    layout: Layout
    metadata: Metadata
    losses: tuple[str, ...]
    """What it holds that a file written from its pixels and metadata will not."""
    premultiplied: bool

    def decode(self, progress: Watcher | None = None) -> Pixels:
        from panocrop.files.decoder import decode

        work = partial(decode, self.path, self.format, self.layout, self.premultiplied)
        return gateway.run(work, "read", progress)


def read(path: StrPath, *, max_pixels: int = limits.MAX_PIXELS) -> Picture:
    """The first picture in a PNG, TIFF, JPEG, WebP, AVIF or GIF file, whatever it is called."""
    source = inspect(Path(path))
    limits.check_size(source.path, source.layout, max_pixels)
    return Picture(source.decode(), source.metadata)


def inspect(path: Path) -> Source:
    """Everything about a file but its pixels."""
    format = formats.by_content(path)

    from panocrop.files import decoder, tiff

    header = gateway.run(partial(decoder.read_header, path, format))
    metadata, directory, losses = header.metadata, tiff.Directory(), []
    if format == formats.PNG:
        metadata = png.read_metadata(path, metadata)
    if format == formats.TIFF:
        try:
            directory = tiff.read_directory(path)
        except tiff.DamagedTagsError:
            losses.append("the EXIF is damaged and was left out")
        metadata = replace(metadata, exif=directory.exif)
    if directory.georeferenced:
        losses.append("the GeoTIFF tags were left out")
    if header.pages > 1:
        losses.append(f"only the first of the file's {header.pages} pictures was used")
    if metadata.xmp and xmp.get(metadata.xmp, xmp.NOTE, "HasExtendedXMP"):
        losses.append("the extended XMP (such as a depth map or sound) was left out")
    if metadata.xmp and xmp.get(metadata.xmp, xmp.GAIN_MAP, "Version"):
        losses.append("the HDR gain map was left out")
    return Source(path, format, header.layout, metadata, tuple(losses), directory.premultiplied)
