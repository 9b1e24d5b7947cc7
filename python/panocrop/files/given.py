"""Arrays from what a caller has in hand, without importing Pillow."""

import sys
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from panocrop.arrays import Pixels, as_pixels

if TYPE_CHECKING:
    from PIL.Image import Image


def as_array(image: ArrayLike) -> Pixels:
    """`image` as an array. A Pillow image of any mode gives its grey or RGB values, and alpha."""
    pillow = sys.modules.get("PIL.Image")
    return _values(image) if pillow and isinstance(image, pillow.Image) else np.asarray(image)


def as_picture(image: ArrayLike) -> Pixels:
    """`image` with a channel axis, and floats of any width as float32."""
    values = as_array(image)
    return as_pixels(values.astype(np.float32, copy=False) if values.dtype.kind == "f" else values)


def _values(image: "Image") -> Pixels:
    if image.mode == "F":
        return np.asarray(image)
    if image.mode.startswith("I"):
        values = np.asarray(image)
        if image.mode == "I" and 0 <= values.min() <= values.max() < 2**8:
            return values.astype(np.uint8)  # As `convert("I")` leaves an 8-bit picture.
        return values.astype(np.uint16 if 0 <= values.min() <= values.max() < 2**16 else np.float64)
    mode = "L" if image.mode in ("1", "L", "LA", "La") else "RGB"
    return np.asarray(image.convert(mode + "A" * image.has_transparency_data))
