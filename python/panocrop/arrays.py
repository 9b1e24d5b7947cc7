"""What counts as a picture, and the layout in which the core takes one."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from panocrop import _core
from panocrop.errors import InputError, OptionError

Pixels: TypeAlias = NDArray[Any]
"""uint8, uint16 or float32; height x width, or height x width x 1 to 4 channels."""

Mask: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float32]

Watcher: TypeAlias = Callable[[str, float], object]
"""Called now and then with the name of the running stage and the share of it that is done."""

SAMPLE_TYPES = ("uint8", "uint16", "float32")
MAX_THREADS = 1024


def as_pixels(image: ArrayLike) -> Pixels:
    """`image` as a C-contiguous height x width x channels array; a copy only if it must be."""
    array = np.asarray(image)
    if array.dtype.name not in SAMPLE_TYPES:
        raise InputError(f"the picture is {array.dtype}; convert it to uint8, uint16 or float32")
    pixels = array[..., None] if array.ndim == 2 else array
    if pixels.ndim != 3 or pixels.shape[2] > 4 or pixels.size == 0:
        raise InputError(
            f"the picture has shape {array.shape}; it must be height x width, "
            "or height x width x 1 to 4 channels"
        )
    return np.require(pixels, pixels.dtype.newbyteorder("="), ["C", "A"])


def has_alpha(pixels: Pixels) -> bool:
    return pixels.ndim == 3 and pixels.shape[2] in (2, 4)


def full_scale(pixels: Pixels) -> float:
    """The value of white and of opaque alpha."""
    return 1.0 if pixels.dtype.kind == "f" else np.iinfo(pixels.dtype).max


def new_call(threads: int | None = None, progress: Watcher | None = None) -> _core.Call:
    """What the core needs to run on `threads` (all cores if None) and report to `progress`."""
    if threads is not None and not 1 <= threads <= MAX_THREADS:
        raise OptionError(f"threads is {threads}; it must be from 1 to {MAX_THREADS}")
    return _core.Call(threads, progress)
