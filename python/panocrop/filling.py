"""Filling part of a scene with any backend, held to its contract."""

from collections.abc import Callable
from functools import partial
from numbers import Integral
from typing import get_args

import numpy as np

from panocrop import _core
from panocrop.arrays import Mask, Pixels
from panocrop.backends import Backend, Effort
from panocrop.backends.builtin import Builtin
from panocrop.crops import Rect
from panocrop.errors import BackendError, OptionError, PanocropError, describe
from panocrop.scene import Scene


def check_fill_options(effort: Effort, seed: int) -> None:
    if effort not in get_args(Effort):
        raise OptionError(f"effort is {effort!r}; it must be one of {', '.join(get_args(Effort))}")
    if not isinstance(seed, Integral) or not 0 <= seed < 2**64:
        raise OptionError(f"seed is {seed!r}; it must be a whole number from 0 to {2**64 - 1}")


def fill_area(
    scene: Scene, area: Rect, backend: Backend, effort: Effort, seed: int, call: _core.Call
) -> Pixels:
    """`area` of the scene with its gaps filled, as a new height x width x channels array."""
    check_fill_options(effort, seed)
    x, y, width, height = area
    frame = scene.frame
    if not (0 <= x < x + width <= frame.width and 0 <= y < y + height <= frame.height):
        raise OptionError(
            f"the crop {x},{y},{width},{height} is not inside the picture of "
            f"{frame.width}x{frame.height}"
        )
    filler: _core.Engine | Callable[..., Pixels]
    filler = backend.engine if type(backend) is Builtin else partial(_ask, backend)
    filled = _core.fill(scene, (x, y, width, height), filler, effort, int(seed), call)
    if scene.untouched is not None:
        where = scene.untouched[area.slices][..., None]
        np.copyto(filled, scene.pixels[area.slices], where=where)
    return filled


def _ask(
    backend: Backend, image: Pixels, known: Mask, avoid: Mask | None, effort: Effort, seed: int
) -> Pixels:
    """What the core calls in place of one of its own fillers."""
    shape, dtype = image.shape, image.dtype
    try:
        filled = np.asarray(backend.fill(image, known, avoid=avoid, effort=effort, seed=seed))
    except (PanocropError, MemoryError):
        raise
    except Exception as error:
        raise BackendError(f"the backend {backend.name!r} failed ({describe(error)})") from error
    pixels = filled[..., None] if filled.ndim == 2 else filled
    if (pixels.shape, pixels.dtype) != (shape, dtype):
        raise BackendError(
            f"the backend {backend.name!r} returned {filled.dtype} of shape {filled.shape}, "
            f"not {dtype} of shape {shape}"
        )
    return np.require(pixels, requirements=["C", "A"])
