"""Crops from a mask and any quality map: the best one, and the conservative one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Self

from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.arrays import Watcher, new_call
from panocrop.masks import as_map, as_mask
from panocrop.options import Area, CropOptions, ShapeName

PAPER_MIN_QUALITY = _core.crop.PAPER_MIN_QUALITY


@dataclass(frozen=True)
class Rect:
    """An upright rectangle in pixels. It unpacks as `x, y, width, height`."""

    x: int
    y: int
    width: int
    height: int

    def __iter__(self) -> Iterator[int]:
        return iter((self.x, self.y, self.width, self.height))

    @property
    def slices(self) -> tuple[slice, slice]:
        """Its rows and columns: `image[rect.slices]` is that part of an image."""
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)


@dataclass(frozen=True)
class Crop(Rect):
    """A chosen crop. For a shape, a warp or a turn, the rectangle is the box around it.

    A pixel counts as inside the crop if its centre is.
    """

    known_kept: float
    """The share of the picture's known pixels that are inside."""
    filled_share: float
    """The share of the pixels inside that are missing."""
    mean_quality: float
    """The mean quality of the pixels inside, where a known pixel counts 1."""
    min_quality: float
    """The threshold that was used."""
    meets_quality: bool
    """False if what had to be kept forced the quality below the threshold."""
    shape: ShapeName
    """The shape that was asked for."""
    conservative: Rect = field(repr=False)
    """The conservative crop; with `wrap`, it has no height if every row has a gap."""
    outline: tuple[tuple[float, float], ...] = field(repr=False)
    """The corners as (x, y) in the picture, clockwise. Pixel (0, 0) reaches to (1, 1)."""
    size: tuple[int, int] = field(repr=False)
    """The result's width and height. They are the rectangle's, unless there is a mesh."""
    mesh: tuple[tuple[tuple[float, float], ...], ...] | None = field(default=None, repr=False)
    """If the result is warped or turned: rows of (x, y), as `Mapping.mesh` describes them."""
    angle: float | None = None
    """The anticlockwise turn in degrees, if one was asked for or found."""

    @classmethod
    def from_core(cls, fields: dict[str, Any], shape: ShapeName) -> Self:
        x, y, width, height = fields.pop("bounds")
        fields.update(conservative=Rect(*fields["conservative"]), outline=tuple(fields["outline"]))
        fields.update(mesh=fields["mesh"] and tuple(map(tuple, fields["mesh"])))
        return cls(x, y, width, height, shape=shape, **fields)


def best_crop(
    known: ArrayLike,
    quality: ArrayLike,
    *,
    min_quality: float = PAPER_MIN_QUALITY,
    veto: float | None = None,
    aspect: str | float | None = None,
    shape: ShapeName = "rectangle",
    sides: int = 6,
    keep: Iterable[Area] = (),
    importance: ArrayLike | None = None,
    wrap: bool = False,
    threads: int | None = None,
    progress: Watcher | None = None,
) -> Crop:
    """The crop that keeps the most known pixels at a mean quality of at least `min_quality`.

    Args:
        known: Height x width, true where the picture is known.
        quality: The chance, from 0 to 1 (or to white, in uint8 and uint16), that a missing pixel
            is filled well. A map of any size is stretched over the picture. Known pixels count 1.
        min_quality: From 0, which keeps every known pixel, to 1, which fills nothing.
        veto: How many times the crop's allowed mean loss of quality one small window may have.
        aspect: Width over height, as a number or as text such as "16:9".
        shape: The family of outlines to choose from.
        sides: The most sides that a polygon may have.
        keep: Areas that stay inside the crop, even if the quality then falls short.
        importance: What each known pixel is worth, from 0 up; stretched like `quality`.
        wrap: The picture spans 360 degrees, so the crop keeps its whole width.
        threads: How many to use; all cores if None. The result does not depend on it.
        progress: Called now and then with the stage and the share of it that is done.

    >>> import numpy as np
    >>> known = np.add.outer(np.arange(100), np.arange(300)) >= 40  # a corner is missing
    >>> tuple(best_crop(known, [[0.9]]))
    (0, 0, 300, 100)
    """
    options = CropOptions(
        min_quality=min_quality,
        veto=veto,
        aspect=aspect,
        shape=shape,
        sides=sides,
        keep=keep,
        importance=importance,
    )
    mask, quality = as_mask(known, None, "known mask"), as_map(quality, "quality map")
    call = new_call(threads, progress)
    return Crop.from_core(_core.crop.best_crop(mask, quality, options, bool(wrap), call), shape)


def conservative_crop(known: ArrayLike, *, wrap: bool = False, threads: int | None = None) -> Rect:
    """The largest rectangle of known pixels; with `wrap`, the largest of the whole width."""
    mask = as_mask(known, None, "known mask")
    return Rect(*_core.crop.conservative(mask, bool(wrap), new_call(threads)))
