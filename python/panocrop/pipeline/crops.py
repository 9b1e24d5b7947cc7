"""Crops from a mask and any quality map: the best one, and the conservative one."""

from collections.abc import Iterable

from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.values.calls import Watcher, new_call
from panocrop.values.crops import PAPER_MIN_QUALITY, Crop, Rect
from panocrop.values.masks import as_map, as_mask
from panocrop.values.options import Area, CropOptions, ShapeName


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
