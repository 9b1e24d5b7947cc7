"""What counts as a picture, and the layout in which the core takes one."""

import math
import sys
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from panocrop import _core
from panocrop.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

Pixels: TypeAlias = NDArray[Any]
"""uint8, uint16 or float32; height x width, or height x width x 1 to 4 channels."""

Mask: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float32]


class Exposure(TypedDict):
    """What a picture's samples mean, as the core measures it."""

    white: float
    """The sample to show as white."""
    opaque: float
    """The alpha of an opaque pixel, such as 4095 for 12 bits in 16."""


SAMPLE_TYPES = ("uint8", "uint16", "float32")

STRIP_BYTES = 1 << 20
"""Larger strips compress a little better; smaller ones stay in the cache and stop sooner."""


def zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """As NumPy's, but in a scratch file if a job has opened any and it is large enough."""
    return np.ndarray(shape, dtype, _core.memory.zeros(math.prod(shape) * np.dtype(dtype).itemsize))


def copied(array: NDArray[Any]) -> NDArray[Any]:
    """A C-contiguous copy in the machine's byte order, which lies where `zeros` puts it."""
    copy = zeros(array.shape, array.dtype.newbyteorder("="))
    copy[...] = array
    return copy


def contiguous(array: NDArray[Any]) -> NDArray[Any]:
    """`array` if the core can read it where it lies, or else a copy."""
    is_plain = array.flags.c_contiguous and array.flags.aligned and array.dtype.isnative
    return array if is_plain else copied(array)


def strips(array: NDArray[Any], size: int | None = None) -> list[slice]:
    """Its rows, about `size` bytes at a time."""
    rows = max(1, (size or STRIP_BYTES) // array[0].nbytes)
    return [slice(top, min(top + rows, len(array))) for top in range(0, len(array), rows)]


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
    return contiguous(pixels)


def has_alpha(pixels: Pixels) -> bool:
    return pixels.ndim == 3 and pixels.shape[2] in (2, 4)


def full_scale(pixels: Pixels) -> float:
    """The type's own value for white and for opaque alpha."""
    return 1.0 if pixels.dtype.kind == "f" else np.iinfo(pixels.dtype).max


def is_transparent(pixels: Pixels, where: Mask | bool = True) -> bool:
    """Whether any of these pixels is less than opaque, by the picture's own scale."""
    if not has_alpha(pixels):
        return False
    opaque = _core.gap.exposure(pixels)["opaque"]
    return not pixels[..., -1].min(initial=opaque, where=where) >= _core.gap.OPAQUE * opaque


def black_and_white(mask: Mask) -> Pixels:
    grey: Pixels = np.multiply(mask, np.uint8(255), out=zeros(mask.shape, np.uint8))
    return grey


def in_full_scale(pixels: Pixels, exposure: Exposure) -> Pixels:
    """`pixels` with their own white and opaque alpha moved to those of their type."""
    full, alpha = full_scale(pixels), has_alpha(pixels)
    tops = np.array(
        [exposure["white"]] * (pixels.shape[2] - alpha) + [exposure["opaque"]] * alpha, "f4"
    )
    if (tops == full).all():
        return pixels
    scaled = zeros(pixels.shape, pixels.dtype)
    for rows in strips(pixels):
        strip = pixels[rows] * (full / tops)
        scaled[rows] = strip if pixels.dtype.kind == "f" else strip.round().clip(0, full)
    return scaled


def as_array(image: ArrayLike) -> Pixels:
    """`image` as an array. A Pillow image of any mode gives its grey or RGB values, and alpha."""
    # Another thread may be half-way through importing it.
    pillow_image: Any = getattr(sys.modules.get("PIL.Image"), "Image", ())
    return _values(image) if isinstance(image, pillow_image) else np.asarray(image)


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
