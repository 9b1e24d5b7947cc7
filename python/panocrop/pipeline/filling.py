"""Filling with any backend. The core holds it to its contract."""

from collections.abc import Callable
from functools import partial

import numpy as np

from panocrop import _core
from panocrop.arrays import Mask, Pixels
from panocrop.backends import Backend, Effort, abilities_of, get_backend
from panocrop.errors import BackendError, PanocropError, describe
from panocrop.values.crops import Crop
from panocrop.values.options import Area, Options
from panocrop.values.scene import Scene


def fill_area(scene: Scene, area: Area, options: Options, call: _core.Call) -> Pixels:
    """`area` of the scene with its gaps filled. A crop also brings its shape and its mesh."""
    outline = area.outline if isinstance(area, Crop) and area.shape != "rectangle" else None
    mapping, filler = scene.mapping(area, call.threads), filler_of(get_backend(options["backend"]))
    filled = _core.fill(scene, mapping, outline, filler, options, call)
    return scene.like_input(filled, mapping.bounds)


def filler_of(backend: Backend) -> str | Callable[..., Pixels]:
    """The name of one of the core's own fillers, or a function for it to call."""
    return abilities_of(backend).core_filler or partial(_ask, backend)


def _ask(
    backend: Backend, image: Pixels, known: Mask, avoid: Mask | None, effort: Effort, seed: int
) -> Pixels:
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
