"""Reading a picture file: its header first, so that it can be refused, and then its pixels."""

import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from panocrop.errors import InputError
from panocrop.files import formats, gateway, limits
from panocrop.files.atomic import StrPath
from panocrop.files.codecs import DamagedError, Header, Layout, Picture
from panocrop.files.formats import Format
from panocrop.files.metadata import Metadata, exif
from panocrop.notes import Kind
from panocrop.values.calls import Watcher

MAX_DPI = 4e6
"""A higher resolution fits no format's fields, and is taken for damage."""


@dataclass(frozen=True)
class Source:
    """A file whose header has been read."""

    path: Path
    format: Format
    header: Header

    @property
    def layout(self) -> Layout:
        return self.header.layout

    @property
    def metadata(self) -> Metadata:
        return self.header.metadata

    def check_size(self, max_pixels: int, needs: limits.Needs | None = None) -> None:
        """Refuses a picture of more than `max_pixels`, or one whose job would not fit in memory."""
        with _naming(self.path, self.format):
            limits.check_size(self.header, self.format, max_pixels, needs or limits.Needs())

    def decode(self, progress: Watcher | None = None, threads: int | None = None) -> Picture:
        with _naming(self.path, self.format):
            picture = gateway.run(partial(_decode, self), "read", progress, threads)
        losses = self.header.losses + picture.losses
        if (pictures := self.header.pictures) > 1:
            losses += (Kind.FIRST_PICTURE(count=pictures),)
        return replace(picture, losses=losses)


def read(path: StrPath | bytes | IO[bytes], *, max_pixels: int = limits.MAX_PIXELS) -> Picture:
    """The first picture in a file, given by its path, by its bytes, or open for reading bytes."""
    if isinstance(path, str | os.PathLike):
        source = inspect(Path(path))
        source.check_size(max_pixels)
        return source.decode()
    file = io.BytesIO(path) if isinstance(path, bytes | bytearray | memoryview) else path
    if isinstance(file, io.TextIOBase) or not hasattr(file, "read"):
        raise InputError(
            f"cannot read a {type(file).__name__}; give a path, bytes, or a binary file"
        )
    with TemporaryDirectory(prefix="panocrop-") as folder:  # Some codecs read only named files.
        with (copy := Path(folder, "picture")).open("wb") as target:
            shutil.copyfileobj(file, target)
        try:
            return read(copy, max_pixels=max_pixels)
        except InputError as error:
            raise InputError(str(error).replace(str(copy), "the data given")) from error


def inspect(path: Path) -> Source:
    """Everything about a file but its pixels."""
    format = formats.by_content(path)
    with _naming(path, format):
        header = gateway.run(partial(_read_header, format, path))
    metadata = header.metadata
    if not metadata.dpi:
        dpi, metric = exif.resolution(exif.parsed(metadata.exif))
        metadata = replace(metadata, dpi=dpi, metric=metric)
    if metadata.dpi and not all(1 / MAX_DPI < side < MAX_DPI for side in metadata.dpi):
        metadata = replace(metadata, dpi=None)
    if metadata.dpi and header.orientation > 4:
        metadata = replace(metadata, dpi=metadata.dpi[::-1])
    return Source(path, format, replace(header, metadata=metadata))


def _read_header(format: Format, path: Path, _: gateway.Call) -> Header:
    return format.codec.read_header(path)


def _decode(source: Source, call: gateway.Call) -> Picture:
    return source.format.codec.decode(source.path, source.header, call)


@contextmanager
def _naming(path: Path, format: Format) -> Iterator[None]:
    try:
        yield
    except DamagedError as error:
        raise InputError(
            f"{path}: the {format.name} file is damaged or truncated ({error}); "
            "copy or export it again"
        ) from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
