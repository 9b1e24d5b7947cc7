"""Scaled and compressed copies of arrays, for exports, pages and training."""

from functools import partial

import numpy as np

from panocrop.arrays import Floats, Pixels, as_pixels
from panocrop.files import gateway


def resized(image: Pixels, size: tuple[int, int], kernel: str = "lanczos3") -> Pixels:
    """`image` stretched to `size` (height, width). It streams, so a huge one is not copied."""
    if image.shape[:2] == size:
        return image
    scaled = gateway.run(partial(_resize, as_pixels(image), size, kernel))
    return scaled.reshape(*size, *image.shape[2:])


def sampled(image: Pixels, places: Floats) -> Pixels:
    """`image` at each x and y of `places`, bicubically. Beyond its edge, that edge goes on."""
    return gateway.run(partial(_sample, as_pixels(image), places))


def as_webp(image: Pixels, quality: int) -> bytes:
    """8-bit RGB or RGBA as a lossy WebP file with no metadata."""
    return gateway.run(partial(_compress, as_pixels(image), quality))


def as_jpeg(image: Pixels, quality: int) -> bytes:
    """8-bit RGB as a JPEG file with no metadata. It is much quicker to make than WebP."""
    return gateway.run(partial(_compress_quickly, as_pixels(image), quality))


def as_png(image: Pixels) -> bytes:
    """8-bit RGB or RGBA as a PNG file that is quick to make, since it is not compressed."""
    return gateway.run(partial(_store, as_pixels(image)))


def _resize(pixels: Pixels, size: tuple[int, int], kernel: str, _: gateway.Call) -> Pixels:
    from panocrop.files.codecs import libvips

    image = libvips.as_image(pixels)
    across, down = size[1] / image.width, size[0] / image.height
    return libvips.as_array(image.resize(across, vscale=down, kernel=kernel))


def _sample(pixels: Pixels, places: Floats, _: gateway.Call) -> Pixels:
    import pyvips

    from panocrop.files.codecs import libvips

    within = libvips.as_image(places.clip(0, np.array(pixels.shape[1::-1], np.float32) - 1))
    options = {"extend": "copy", "interpolate": pyvips.Interpolate.new("bicubic")}
    return libvips.as_array(libvips.as_image(pixels).mapim(within, **options))


def _compress(pixels: Pixels, quality: int, _: gateway.Call) -> bytes:
    from panocrop.files.codecs import libvips

    image = libvips.as_image(pixels)
    return bytes(image.webpsave_buffer(Q=quality, effort=2, keep="none"))


def _compress_quickly(pixels: Pixels, quality: int, _: gateway.Call) -> bytes:
    from panocrop.files.codecs import libvips

    return bytes(libvips.as_image(pixels).jpegsave_buffer(Q=quality, keep="none"))


def _store(pixels: Pixels, _: gateway.Call) -> bytes:
    from panocrop.files.codecs import libvips

    return bytes(libvips.as_image(pixels).pngsave_buffer(compression=0, keep="none"))
