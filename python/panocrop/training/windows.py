"""The squares in which a fill is rated, by the judge or by a person (the paper's section 5)."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from panocrop.arrays import Mask

Points: TypeAlias = NDArray[np.intp]
"""n x 2 of x and y."""

WINDOWS_PER_SIDE = 13  # The paper's 64 px square, on a square picture of 0.7 megapixels.


def window_side(known: Mask) -> int:
    return max(round(float(known.size**0.5) / WINDOWS_PER_SIDE), 1)


def window(x: int, y: int, side: int) -> tuple[slice, slice]:
    """The rows and columns of the square around a point. The frame may cut it short."""
    left, top = x - side // 2, y - side // 2
    return slice(max(top, 0), top + side), slice(max(left, 0), left + side)


def missing_points(known: Mask, count: int, random: np.random.Generator) -> Points:
    """`count` points drawn evenly from the missing pixels, of which there must be some."""
    in_row = known.shape[1] - np.count_nonzero(known, axis=1)
    rows = random.choice(len(known), count, p=in_row / in_row.sum())
    columns = [random.choice(np.flatnonzero(~known[row])) for row in rows]
    return np.column_stack([columns, rows])
