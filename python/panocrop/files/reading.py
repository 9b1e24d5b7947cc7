"""Reading a picture file: its header first, so that it can be refused, and then its pixels."""

import io
import os
import shutil
import traceback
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
from panocrop.files.metadata.resolution import Unit
from panocrop.notes import Kind
from panocrop.values.calls import Watcher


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
    return Source(path, format, replace(header, metadata=_completed(header)))


def _completed(header: Header) -> Metadata:
    """The metadata with what only its EXIF says, for the upright picture."""
    metadata, tags = header.metadata, exif.parsed(header.metadata.exif)
    stated = filter(None, (exif.resolution(tags), metadata.resolution))
    resolution = max(stated, key=lambda found: found.unit != Unit.NONE, default=None)
    if resolution and header.orientation > 4:
        resolution = resolution.turned()
    if not (metadata.icc or metadata.colour):
        linear = header.stored.dtype == "float32"
        metadata = replace(metadata, colour=exif.stated_colour(tags, linear=linear))
    return replace(metadata, resolution=resolution)


def _read_header(format: Format, path: Path, _: gateway.Call) -> Header:
    return format.codec.read_header(path)


def _decode(source: Source, call: gateway.Call) -> Picture:
    return source.format.codec.decode(source.path, source.header, call)


@contextmanager
def _naming(path: Path, format: Format) -> Iterator[None]:
    try:
        yield
    except (DamagedError, InputError) as error:
        _release(error)
        if isinstance(error, InputError):
            raise InputError(f"{path}: {error}") from error
        raise InputError(
            f"{path}: the {format.name} file is damaged or truncated ({error}); "
            "copy or export it again"
        ) from error


def _release(error: BaseException | None) -> None:
    """A traceback keeps the decoder alive, and so the file open. On Windows that locks it."""
    while error:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__
