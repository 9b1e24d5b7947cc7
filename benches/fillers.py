"""panocrop's fillers and its peers, each as a function from a picture and its mask to a picture.

The peers run with the paper's 7x7 patch and otherwise their own defaults.
"""

from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any, TypeAlias, TypeVar

import numpy as np

import panocrop
from panocrop.arrays import Mask, Pixels
from panocrop.backends.builtin import Builtin

T = TypeVar("T")
Filler: TypeAlias = Callable[[Pixels, Mask], Pixels]


def pypatchmatch(rgb: Pixels, known: Mask) -> Pixels:
    import patchmatch

    return np.asarray(patchmatch.inpaint(rgb, ~known * np.uint8(255), patch_size=3))


def gmic(rgb: Pixels, known: Mask) -> Pixels:
    import gmic

    planes = (rgb.astype(np.float32), ~known[..., None] * np.float32(255))
    images = gmic.ImageList([gmic.Image.from_yxc(plane) for plane in planes])
    filled = gmic.Gmic().run("srand 0 inpaint_matchpatch[0] [1],0,7", images)[0].to_numpy()
    return np.asarray(filled[:, :, 0].transpose(1, 0, 2).clip(0, 255).round(), np.uint8)


def telea(rgb: Pixels, known: Mask) -> Pixels:
    import cv2

    return np.asarray(cv2.inpaint(rgb, ~known * np.uint8(255), 3, cv2.INPAINT_TELEA))


def ours(rgb: Pixels, known: Mask, **options: Any) -> Pixels:
    return panocrop.fill(rgb, known=known, **options)


FILLERS: dict[str, Filler] = {
    "pypatchmatch": pypatchmatch,
    "gmic": gmic,
    "telea": telea,
    "fast": partial(ours, effort="fast"),
    "normal": ours,
    "best": partial(ours, effort="best"),
    "paper": partial(ours, backend="paper"),
    "unrestricted": partial(ours, backend=Builtin("unrestricted", "")),
    "smooth": partial(ours, backend="smooth"),
}


def timed(work: Callable[[], T]) -> tuple[T, float]:
    start = perf_counter()
    return work(), perf_counter() - start
