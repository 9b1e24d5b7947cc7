"""Crops from a mask and any quality map: the best one, and the conservative one."""

from typing import Unpack

from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.values.calls import Watcher
from panocrop.values.crops import Crop, Rect
from panocrop.values.keywords import with_keywords
from panocrop.values.masks import as_map, as_mask
from panocrop.values.options import MapCropOptions, ThreadOptions, WrapOptions, settled


class ConservativeOptions(WrapOptions, ThreadOptions, total=False):
    pass


@with_keywords
def best_crop(
    known: ArrayLike,
    quality: ArrayLike,
    *,
    progress: Watcher | None = None,
    **given: Unpack[MapCropOptions],
) -> Crop:
    """The crop that keeps the most known pixels at a mean quality of at least `min_quality`.

    That is the paper's 0.9925 unless it is given.

    Args:
        known: Height x width, true where the picture is known.
        quality: The chance, from 0 to 1 (or to white, in uint8 and uint16), that a missing pixel
            is filled well. A map of any size is stretched over the picture. Known pixels count 1.
        progress: Called now and then with the stage and the share of it that is done.

    >>> import numpy as np
    >>> known = np.add.outer(np.arange(100), np.arange(300)) >= 40  # a corner is missing
    >>> tuple(best_crop(known, [[0.9]]))
    (0, 0, 300, 100)
    """
    options = settled(given)
    call = _core.Call(options["threads"], progress)
    mask, quality = as_mask(known, None, "known mask", call.threads), as_map(quality, "quality map")
    found = _core.crop.best_crop(mask, quality, options, bool(options["wrap"]), call)
    return Crop.from_core(found, options["shape"])


@with_keywords
def conservative_crop(known: ArrayLike, **given: Unpack[ConservativeOptions]) -> Rect:
    """The largest rectangle of known pixels; with `wrap`, the largest of the whole width."""
    options = settled(given)
    call = _core.Call(options["threads"])
    mask = as_mask(known, None, "known mask", call.threads)
    return Rect(*_core.crop.conservative(mask, bool(options["wrap"]), call))
