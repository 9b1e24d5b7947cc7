"""Pictures as pages and the judge look at them: small, and 8-bit RGB."""

import base64

import numpy as np

from panocrop.arrays import Mask, Pixels, as_pixels, full_scale
from panocrop.files.scaling import as_webp, resized


def as_rgb8(image: Pixels) -> Pixels:
    """The colours of any picture, without alpha. Floats are clipped to the range from 0 to 1."""
    pixels = as_pixels(image)
    colours = pixels[..., [0, 0, 0] if pixels.shape[2] < 3 else [0, 1, 2]]
    if colours.dtype != np.uint8:
        colours = (np.nan_to_num(colours / full_scale(pixels)).clip(0, 1) * 255).round()
    return np.ascontiguousarray(colours, np.uint8)


def size_within(size: tuple[int, ...], pixels: int) -> tuple[int, int]:
    """A height and width in the proportions of `size`, shrunk to about `pixels` if it has more."""
    scale = min((pixels / (size[0] * size[1])) ** 0.5, 1)
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def resized_mask(mask: Mask, size: tuple[int, int]) -> Mask:
    return resized(mask * np.uint8(255), size, "linear") > 127


def picture_url(pixels: Pixels, quality: int = 82) -> str:
    """8-bit RGB or RGBA as a data URL."""
    return f"data:image/webp;base64,{base64.b64encode(as_webp(pixels, quality)).decode()}"
