"""Pictures as people look at them, on pages, in notebooks and in Pillow: small, and 8-bit RGB."""

import base64
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.arrays import (
    Exposure,
    Mask,
    Pixels,
    as_picture,
    black_and_white,
    full_scale,
    has_alpha,
    in_full_scale,
)
from panocrop.errors import InputError, OptionError
from panocrop.files import formats
from panocrop.files.export import Export
from panocrop.files.metadata import Metadata
from panocrop.files.scaling import as_webp, resized

if TYPE_CHECKING:
    from PIL.Image import Image


def as_rgb8(
    image: ArrayLike, exposure: Exposure | None = None, metadata: Metadata | None = None
) -> Pixels:
    """The colours of any picture, without alpha.

    A part of a picture needs the whole's `exposure`. With its file's `metadata`, the colours are
    those that a viewer would give it, in sRGB.
    """
    pixels = as_picture(image)
    exposure = exposure or _core.gap.exposure(pixels)
    colours = in_full_scale(pixels[..., :-1] if has_alpha(pixels) else pixels, exposure)
    if metadata:
        with suppress(InputError):  # Viewers, too, ignore a profile that does not fit.
            colours, *_ = Export(srgb=True).applied(
                as_picture(colours), metadata.stripped(), formats.PNG
            )
    if colours.dtype != np.uint8:
        colours = (np.nan_to_num(colours / full_scale(colours)).clip(0, 1) * 255).round()
    return np.broadcast_to(colours, (*colours.shape[:2], 3)).astype(np.uint8, order="C")


def on_white(image: ArrayLike, most_pixels: int | None = None) -> Pixels:
    """`as_rgb8`, on white where the picture is transparent."""
    pixels = as_picture(image)
    exposure = _core.gap.exposure(pixels)
    pixels = resized(pixels, size_within(pixels.shape, most_pixels or pixels.size))
    shown = as_rgb8(pixels, exposure)
    if has_alpha(pixels):
        see_through = pixels[..., -1] < _core.gap.OPAQUE * exposure["opaque"]
        alpha = pixels[see_through, -1:] / exposure["opaque"]
        shown[see_through] = np.rint(255 - (255 - shown[see_through]) * alpha.clip(0))
    return shown


def to_pillow(image: ArrayLike) -> "Image":
    """A picture as an 8-bit RGB Pillow image, which saves in any format, JPEG included."""
    try:
        from PIL.Image import fromarray
    except ImportError:
        raise OptionError("a Pillow image needs Pillow; install it, or use files.write") from None
    return fromarray(on_white(image))


def size_within(size: tuple[int, ...], pixels: int) -> tuple[int, int]:
    """A height and width in the proportions of `size`, shrunk to about `pixels` if it has more."""
    scale = min((pixels / (size[0] * size[1])) ** 0.5, 1)
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def resized_mask(mask: Mask, size: tuple[int, int]) -> Mask:
    return mask if mask.shape == size else resized(black_and_white(mask), size, "linear") > 127


def picture_url(pixels: Pixels, quality: int = 82) -> str:
    """8-bit RGB or RGBA as a data URL."""
    return f"data:image/webp;base64,{base64.b64encode(as_webp(pixels, quality)).decode()}"
