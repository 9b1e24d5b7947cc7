"""A module for each format, imported when a file of it is first met, and what they share.

Each has the functions of `Codec`, and is called only through the gateway.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from panocrop.arrays import Pixels, full_scale, strips, zeros
from panocrop.errors import InputError
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata
from panocrop.notes import Notes

T = TypeVar("T")

STRIPS_AHEAD = 4
"""For each thread, of those being written. More bridges a slow disk, and takes memory."""

FULL_CHROMA_FROM = 90
"""Below this quality, halving the chroma costs less than the bytes that it saves."""


@dataclass(frozen=True)
class Layout:
    """What a picture's array will look like."""

    width: int
    height: int
    channels: int
    dtype: str

    @property
    def nbytes(self) -> int:
        return self.width * self.height * self.channels * np.dtype(self.dtype).itemsize

    @classmethod
    def of(cls, pixels: Pixels) -> "Layout":
        return cls(pixels.shape[1], pixels.shape[0], pixels.shape[2], pixels.dtype.name)


@dataclass(frozen=True)
class Header:
    """All that a file says before its pixels, of the picture as it is stored."""

    stored: Layout
    metadata: Metadata = field(default_factory=Metadata)
    orientation: int = 1
    """As in EXIF."""
    pictures: int = 1
    losses: Notes = ()
    """Notes on what the file holds beside its pixels and `metadata`."""
    buffer_bytes: int = 0
    """What decoding this file takes beyond what is usual for its format."""

    @property
    def layout(self) -> Layout:
        """Of the upright picture."""
        turned = replace(self.stored, width=self.stored.height, height=self.stored.width)
        return turned if self.orientation > 4 else self.stored

    def new_picture(self) -> tuple[Pixels, Pixels]:
        """An upright array of zeros, and the view of it that has the rows of the file."""
        layout = self.layout
        upright = zeros((layout.height, layout.width, layout.channels), layout.dtype)
        return upright, self.as_stored(upright)

    def as_stored(self, upright: Pixels) -> Pixels:
        """The view of an upright array that has the rows of the file."""
        orientation = self.orientation
        mirrored = upright[:, ::-1] if orientation in (2, 3, 6, 7) else upright
        flipped = mirrored[::-1] if orientation in (3, 4, 7, 8) else mirrored
        return flipped.swapaxes(0, 1) if orientation > 4 else flipped


@dataclass(frozen=True)
class Picture:
    pixels: Pixels
    """Upright, with straight alpha: height x width x 1 to 4 channels."""
    metadata: Metadata
    losses: Notes = ()
    """Notes on what its file holds that one written from `pixels` and `metadata` will not."""
    added_alpha: bool = False
    """Whether the file has no alpha, and `pixels` got one for a gap that it states otherwise."""

    def __repr__(self) -> str:
        height, width, channels = self.pixels.shape
        return f"<Picture {width}x{height}, {channels} x {self.pixels.dtype}>"

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Pixels:
        """Lets a picture stand wherever an array may."""
        return np.array(self.pixels, dtype) if copy else np.asarray(self.pixels, dtype)


class Codec(Protocol):
    def read_header(self, path: Path) -> Header: ...

    def decode(self, path: Path, header: Header, call: Call) -> Picture: ...

    def encode(
        self, path: Path, pixels: Pixels, metadata: Metadata, quality: int | None, call: Call
    ) -> None:
        """Fills the empty file at `path` with all that it is given, or fails with `OSError`.

        It must never create the file: cancelled work may go on after that has been removed.
        """


class DamagedError(Exception):
    """A file breaks the rules of its format, in the way that the message says."""


def unusable_samples(samples: str) -> InputError:
    return InputError(f"cannot use {samples} samples; save it with 8 bits, 16 bits or 32-bit float")


def unusable_colour(space: str) -> InputError:
    return InputError(f"cannot use {space} colour; save it as RGB")


def store(path: Path, parts: Iterable[bytes | memoryview]) -> None:
    with path.open("r+b") as file:
        file.writelines(parts)


@contextmanager
def in_parallel(
    work: Callable[[slice], T], pixels: Pixels, call: Call, size: int | None = None
) -> Iterator[Iterator[T]]:
    """The results of `work` on the strips of `pixels`, in order. `size` is their bytes."""

    def reported(rows: slice) -> T:
        call.report(rows.start / len(pixels))
        return work(rows)

    def results() -> Iterator[T]:
        pending: deque[Future[T]] = deque()
        for rows in strips(pixels, size):
            pending.append(pool.submit(reported, rows))
            if len(pending) > STRIPS_AHEAD * call.threads:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)

    pool = ThreadPoolExecutor(call.threads)
    try:
        yield results()
    finally:
        pool.shutdown(cancel_futures=True)


def unpremultiply(pixels: Pixels, *, over_white: bool = False) -> None:
    """Undoes a blend with black or white, in place. Opaque pixels stay exactly as they are."""
    full = full_scale(pixels)
    for rows in strips(pixels):
        strip = pixels[rows]
        partial = (strip[..., -1] > 0) & (strip[..., -1] < full)
        found = strip[partial].astype(np.float32)
        found[:, :-1] -= (full - found[:, -1:]) * over_white
        found[:, :-1] *= full / found[:, -1:]
        strip[partial] = found if pixels.dtype.kind == "f" else found.round().clip(0, full)
