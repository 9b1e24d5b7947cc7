"""Where the pixels of a result lie in its input."""

from dataclasses import dataclass, field
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from panocrop import _core
from panocrop.arrays import Mask
from panocrop.values.calls import new_call
from panocrop.values.crops import Crop, Rect
from panocrop.values.options import Area, as_bounds

Positions: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Mapping:
    """The way from a result's pixels to the input's. Masks, tags and previews go through it."""

    bounds: Rect
    """The part of the input that the result shows: pixel for pixel, unless there is a mesh."""
    mesh: Positions | None = field(default=None, repr=False)
    """Rows x columns x 2: the x and y in the input of each corner of a regular grid on the result.
    Between the corners it is bilinear."""
    mesh_size: tuple[int, int] | None = None
    """The width and height of the result that the mesh covers."""

    @classmethod
    def of(cls, crop: Area) -> Self:
        """The mapping of a `Crop`, or of any rectangle."""
        bounds = Rect(*as_bounds(crop, "the crop"))
        if isinstance(crop, Crop) and crop.mesh is not None:
            return cls(bounds, np.array(crop.mesh), crop.size)
        return cls(bounds)

    @property
    def size(self) -> tuple[int, int]:
        """The result's width and height."""
        return self.mesh_size or (self.bounds.width, self.bounds.height)

    def to_input(self, x: ArrayLike, y: ArrayLike) -> tuple[Positions, Positions]:
        """Where a point of the result lies in the input, or each of an array of points.

        Whole numbers are the corners of pixels, so a pixel's centre is at its index plus 0.5.
        """
        x, y = np.broadcast_arrays(np.asarray(x, float), np.asarray(y, float))
        if self.mesh is None:
            return x + self.bounds.x, y + self.bounds.y
        column, across = _locate(x / self.size[0], self.mesh.shape[1])
        row, down = _locate(y / self.size[1], self.mesh.shape[0])
        upper, lower = (
            (1 - across) * self.mesh[at, column] + across * self.mesh[at, column + 1]
            for at in (row, row + 1)
        )
        x, y = np.moveaxis((1 - down) * upper + down * lower, -1, 0)
        return x, y

    def carry(self, mask: Mask) -> Mask:
        """A mask of the input as the result shows it. What lies beyond the input is false."""
        if self.mesh is None:
            return mask[self.bounds.slices]
        return _core.carry(self, np.ascontiguousarray(mask, bool), new_call(None))


def _locate(share: Positions, corners: int) -> tuple[NDArray[np.intp], Positions]:
    """The cell that holds this `share` of an axis, and how far through it that is."""
    position = share * (corners - 1)
    cell = np.clip(position, 0, corners - 2).astype(np.intp)
    return cell, (position - cell)[..., None]
