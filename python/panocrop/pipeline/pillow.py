"""Pillow images in and out. Pillow is imported only by those who ask for one of its images."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.arrays import Pixels, as_picture, full_scale, has_alpha
from panocrop.errors import OptionError
from panocrop.files import resized
from panocrop.files.thumbnails import as_rgb8, size_within

if TYPE_CHECKING:
    from PIL.Image import Image


def as_shown(image: ArrayLike, most_pixels: int | None = None) -> Pixels:
    """Any picture as 8-bit RGB, on white where it is transparent.

    Floats are clipped at 1, unless most of them are above it, as in Pillow's range of 0 to 255.
    """
    pixels = as_picture(image)
    pixels = resized(pixels, size_within(pixels.shape, most_pixels or pixels.size))
    if pixels.dtype.kind == "f" and (pixels > 1).mean() > 0.5:
        pixels = _in_unit_range(pixels)
    shown = as_rgb8(pixels)
    if has_alpha(pixels):
        see_through = pixels[..., -1] < _core.gap.OPAQUE * full_scale(pixels)
        alpha = pixels[see_through, -1:] / full_scale(pixels)
        shown[see_through] = np.rint(255 - (255 - shown[see_through]) * alpha.clip(0))
    return shown


def _in_unit_range(pixels: Pixels) -> Pixels:
    tops = pixels.max(axis=(0, 1), where=np.isfinite(pixels), initial=1)
    colours = slice(-1 if has_alpha(pixels) else None)
    tops[colours] = max(255, tops[colours].max())
    return np.asarray(pixels / tops)


def to_pillow(image: ArrayLike) -> "Image":
    """A picture as an 8-bit RGB Pillow image, which saves in any format, JPEG included."""
    try:
        from PIL.Image import fromarray
    except ImportError:
        raise OptionError("a Pillow image needs Pillow; install it, or use files.write") from None
    return fromarray(as_shown(image))
