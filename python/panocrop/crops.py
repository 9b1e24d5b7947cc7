"""Crops from a mask and any quality map: the best one, and the conservative one."""

import math
import operator
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, SupportsFloat, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.arrays import Floats, Mask, Pixels, Watcher, as_pixels, full_scale, new_call
from panocrop.errors import InputError, OptionError
from panocrop.gap import as_mask

ShapeName: TypeAlias = Literal["rectangle", "trapezoid", "polygon", "ellipse", "t", "l"]

Area: TypeAlias = Iterable[SupportsIndex]
"""A `Rect`, or any x, y, width and height in whole pixels."""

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
    """A chosen crop. For a shape, the rectangle is the box around it.

    A pixel counts as inside the crop if its centre is.
    """

    known_kept: float
    """The share of the picture's known pixels that are inside."""
    filled_share: float
    """The share of the pixels inside that are missing."""
    mean_quality: float
    """The mean quality of the pixels inside, where a known pixel counts 1."""
    meets_quality: bool
    """False if what had to be kept forced the quality below the threshold."""
    shape: ShapeName
    """The shape that was asked for."""
    conservative: Rect = field(repr=False)
    """The conservative crop; with `wrap`, it has no height if every row has a gap."""
    outline: tuple[tuple[float, float], ...] = field(repr=False)
    """The corners as (x, y) in the picture, clockwise. Pixel (0, 0) reaches to (1, 1)."""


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

    >>> known = np.add.outer(np.arange(100), np.arange(300)) >= 40  # a corner is missing
    >>> tuple(best_crop(known, [[0.9]]))
    (0, 0, 300, 100)
    """
    mask = _as_known(known)
    request = crop_request(
        (mask.shape[0], mask.shape[1]),
        min_quality=min_quality,
        veto=veto,
        aspect=aspect,
        shape=shape,
        sides=sides,
        keep=keep,
        wrap=wrap,
    )
    weights = None if importance is None else _as_map(importance, "importance map")
    found = request.best_crop(
        mask, _as_map(quality, "quality map"), weights, new_call(threads, progress)
    )
    found.update(conservative=Rect(*found["conservative"]), outline=tuple(found["outline"]))
    x, y, width, height = found.pop("bounds")
    return Crop(x, y, width, height, shape=shape, **found)


def crop_request(
    size: tuple[int, int],
    *,
    min_quality: float | None = None,
    veto: float | None = None,
    aspect: str | float | None = None,
    shape: ShapeName = "rectangle",
    sides: int = 6,
    keep: Iterable[Area] = (),
    wrap: bool = False,
) -> _core.crop.Request:
    """The options of `best_crop` for a picture of `size` (height, width), as the core takes them.

    This takes no time, so it serves to refuse an impossible request before any work is done.
    """
    return _core.crop.Request(
        size,
        None if min_quality is None else _as_number(min_quality, "min_quality"),
        None if veto is None else _as_number(veto, "veto"),
        None if aspect is None else parse_aspect(aspect),
        (str(shape), _as_count(sides, "sides")),
        [_as_bounds(area) for area in keep],
        bool(wrap),
    )


def conservative_crop(known: ArrayLike, *, wrap: bool = False, threads: int | None = None) -> Rect:
    """The largest rectangle of known pixels; with `wrap`, the largest of the whole width."""
    return Rect(*_core.crop.conservative(_as_known(known), bool(wrap), new_call(threads)))


def cut(image: ArrayLike, crop: Crop, *, threads: int | None = None) -> Pixels:
    """`image`, which shows the box of `crop`, made transparent outside the crop's shape.

    The edge is smooth and no colour changes. A rectangle passes through; any other shape gets an
    alpha channel, even where its best outline is a rectangle.
    """
    if crop.shape == "rectangle":
        return np.asarray(image)
    pixels = as_pixels(image)
    if pixels.shape[:2] != (crop.height, crop.width):
        raise InputError(
            f"the picture is {pixels.shape[1]}x{pixels.shape[0]} but the crop is "
            f"{crop.width}x{crop.height}; pass image[crop.slices]"
        )
    return _core.crop.cut(pixels, crop.outline, new_call(threads))


def parse_aspect(aspect: str | float) -> float:
    """Width over height, from a number or from text such as "3", "16:9", "2.35:1" or "16x9"."""
    parts = (
        re.split("[:xX/\N{MULTIPLICATION SIGN}]", aspect) if isinstance(aspect, str) else [aspect]
    )
    try:
        width, height = map(float, parts if len(parts) == 2 else [*parts, 1])
    except (TypeError, ValueError, OverflowError):
        width = height = math.nan
    if not (width > 0 and height > 0 and 0 < width / height < math.inf):
        raise OptionError(f"aspect is {aspect!r}; give a ratio above 0, such as 16:9 or 2.35")
    return width / height


def _as_known(known: ArrayLike) -> Mask:
    values = np.asarray(known)
    if values.ndim < 2 or values.size == 0:
        raise InputError(f"the known mask has shape {values.shape}; it must be height x width")
    return as_mask(values, (values.shape[0], values.shape[1]), "known mask")


def _as_map(array: ArrayLike, what: str) -> Floats:
    values = np.asarray(array)
    if values.ndim != 2 or values.size == 0 or values.dtype.kind not in "buif":
        raise InputError(
            f"the {what} is {values.dtype} of shape {values.shape}; "
            "it must be numbers, height x width"
        )
    if values.dtype.name in ("uint8", "uint16"):
        values = values / np.float32(full_scale(values))
    return np.require(values, np.float32, ["C", "A"])


def _as_number(value: SupportsFloat, what: str) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        raise OptionError(f"{what} is {value!r}; it must be a number") from None


def _is_count(value: object) -> bool:
    return isinstance(value, SupportsIndex) and 0 <= operator.index(value) < 2**31


def _as_count(value: SupportsIndex, what: str) -> int:
    if not _is_count(value):
        raise OptionError(f"{what} is {value!r}; it must be a small whole number")
    return operator.index(value)


def _as_bounds(area: Area) -> tuple[int, int, int, int]:
    values = tuple(area) if isinstance(area, Iterable) else ()
    if len(values) != 4 or not all(map(_is_count, values)):
        raise OptionError(
            f"keep holds {area!r}; give a list of (x, y, width, height), "
            "in whole pixels inside the picture"
        )
    x, y, width, height = map(operator.index, values)
    return x, y, width, height
