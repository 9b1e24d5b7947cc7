"""Pillow images in and out. Pillow is imported only by those who ask for one of its images."""

import sys
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.arrays import Pixels, as_pixels, full_scale, has_alpha
from panocrop.errors import OptionError
from panocrop.files import resized
from panocrop.files.thumbnails import as_rgb8, size_within

if TYPE_CHECKING:
    from PIL.Image import Image


def as_array(image: ArrayLike) -> Pixels:
    """`image` as an array. A Pillow image of any mode gives its grey or RGB values, and alpha."""
    pillow = sys.modules.get("PIL.Image")
    return _values(image) if pillow and isinstance(image, pillow.Image) else np.asarray(image)


def _values(image: "Image") -> Pixels:
    if image.mode == "F":
        return np.asarray(image)
    if image.mode.startswith("I"):
        values = np.asarray(image)
        return values.astype(np.uint16 if 0 <= values.min() <= values.max() < 2**16 else np.float64)
    mode = "L" if image.mode in ("1", "L", "LA", "La") else "RGB"
    return np.asarray(image.convert(mode + "A" * image.has_transparency_data))


def as_shown(image: ArrayLike, most_pixels: int | None = None) -> Pixels:
    """Any picture as 8-bit RGB, on white where it is transparent. Floats are clipped at 1."""
    values = as_array(image)
    pixels = as_pixels(
        values.astype(np.float32, copy=False) if values.dtype.kind == "f" else values
    )
    pixels = resized(pixels, size_within(pixels.shape, most_pixels or pixels.size))
    shown = as_rgb8(pixels)
    if has_alpha(pixels):
        see_through = pixels[..., -1] < _core.gap.OPAQUE * full_scale(pixels)
        alpha = pixels[see_through, -1:] / full_scale(pixels)
        shown[see_through] = np.rint(255 - (255 - shown[see_through]) * alpha.clip(0))
    return shown


def to_pillow(image: ArrayLike) -> "Image":
    """A picture as an 8-bit RGB Pillow image, which saves in any format, JPEG included."""
    try:
        from PIL.Image import fromarray
    except ImportError:
        raise OptionError("a Pillow image needs Pillow; install it, or use files.write") from None
    return fromarray(as_shown(image))
