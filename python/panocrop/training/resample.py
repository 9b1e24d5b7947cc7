"""Separable resampling of float arrays, as one sparse matrix for each axis."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from panocrop.arrays import Floats

Taps: TypeAlias = tuple[NDArray[Any], NDArray[Any]]
"""For each new sample, the positions of the old ones that it mixes, and their weights."""

Kernel: TypeAlias = Callable[[int, int], Taps]

CUBIC_SHARPNESS = -0.75  # The value with which DINOv2's positions are meant to be stretched.


def resample(values: NDArray[Any], size: tuple[int, int], kernel: Kernel) -> Floats:
    """`values` with its first two axes brought to `size` (height, width)."""
    for new in size:
        old, *rest = values.shape
        positions, weights = kernel(old, new)
        rows = np.arange(new).repeat(positions.shape[1])
        where = (rows, positions.clip(0, old - 1).astype(int).ravel())
        matrix = csr_array((weights.ravel(), where), shape=(new, old), dtype=np.float32)
        values = (matrix @ values.reshape(old, -1)).reshape(new, *rest).swapaxes(0, 1)
    return np.ascontiguousarray(values, np.float32)


def area(old: int, new: int) -> Taps:
    """The mean of what each new sample covers."""
    step = old / new
    start = np.arange(new)[:, None] * step
    positions = np.floor(start) + np.arange(int(step) + 2)
    overlap = np.minimum(positions + 1, start + step) - np.maximum(positions, start)
    return positions, overlap.clip(0) / step


def linear(old: int, new: int) -> Taps:
    positions, distance = _neighbours(old, new, 1)
    return positions, 1 - distance


def cubic(old: int, new: int) -> Taps:
    positions, distance = _neighbours(old, new, 2)
    near = np.polyval([CUBIC_SHARPNESS + 2, -CUBIC_SHARPNESS - 3, 0, 1], distance)
    far = CUBIC_SHARPNESS * np.polyval([1, -5, 8, -4], distance)
    return positions, np.where(distance <= 1, near, far)


def _neighbours(old: int, new: int, reach: int) -> Taps:
    centres = (np.arange(new)[:, None] + 0.5) * old / new - 0.5
    positions = np.floor(centres) + np.arange(1 - reach, 1 + reach)
    return positions, np.abs(positions - centres)
