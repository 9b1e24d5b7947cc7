"""The few operations on float pictures from which cases are made. Levels run from 0 to 255."""

import io
from collections.abc import Mapping
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from panocrop.arrays import Floats, Pixels
from panocrop.training.resample import area, linear, resample

T = TypeVar("T")
Random: TypeAlias = np.random.Generator
Size: TypeAlias = tuple[int, int]


def one_of(odds: Mapping[T, float], random: Random) -> T:
    weights = np.array(list(odds.values()))
    return list(odds)[random.choice(len(odds), p=weights / weights.sum())]


def positions(size: tuple[int, ...]) -> tuple[Floats, Floats]:
    """A column of y and a row of x, each from -1 to 1 across the frame."""
    y, x = (np.linspace(-1, 1, length, dtype=np.float32) for length in size[:2])
    return y[:, None], x[None, :]


def side_of(values: NDArray[Any]) -> float:
    """The side of a square of the same area."""
    return float(np.sqrt(values.shape[0] * values.shape[1]))


def blurred(values: NDArray[Any], sigma: float) -> Floats:
    """A Gaussian blur, which is made on a smaller copy if it is wide."""
    size, factor = (values.shape[0], values.shape[1]), max(sigma / 2, 1)
    small = resample(values, (round(size[0] / factor), round(size[1] / factor)), area)
    return resample(ndimage.gaussian_filter(small, sigma / factor, axes=(0, 1)), size, linear)


def waves(size: tuple[int, ...], count: int, random: Random) -> Floats:
    """Smooth noise from 0 to 1, with about `count` hills and hollows each way."""
    return resample(random.random((count, count)), (size[0], size[1]), linear)


def saved(picture: Floats, quality: int | None) -> Pixels:
    """What an 8-bit file gives back: a JPEG of this quality, or else a lossless one."""
    pixels: Pixels = (picture + 0.5).clip(0, 255).astype(np.uint8)
    if quality is None:
        return pixels
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=quality)
    return np.array(Image.open(file))
