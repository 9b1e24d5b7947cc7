"""Rectangles, and the crop that was chosen."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Self

from panocrop import _core
from panocrop.values.options import ShapeName

PAPER_MIN_QUALITY = _core.crop.PAPER_MIN_QUALITY


@dataclass(frozen=True)
class Rect:
    """An upright rectangle in pixels. It unpacks as `x, y, width, height`."""

    x: int
    y: int
    width: int
    height: int

    def __iter__(self) -> Iterator[int]:
        return iter((self.x, self.y, self.width, self.height))

    @property
    def slices(self) -> tuple[slice, slice]:
        """Its rows and columns: `image[rect.slices]` is as much of it as lies in an image."""
        rows, columns = (
            slice(max(start, 0), max(start + length, 0))
            for start, length in ((self.y, self.height), (self.x, self.width))
        )
        return rows, columns


@dataclass(frozen=True)
class Crop(Rect):
    """A chosen crop. For a shape, a warp or a turn, the rectangle is the box around it.

    A pixel counts as inside the crop if its centre is.
    """

    known_kept: float
    """The share of the picture's known pixels that are inside."""
    filled_share: float
    """The share of the pixels inside that are missing."""
    mean_quality: float
    """The mean quality of the pixels inside, where a known pixel counts 1."""
    min_quality: float
    """The threshold that was used."""
    meets_quality: bool
    """False if what had to be kept forced the quality below the threshold."""
    shape: ShapeName
    """The shape that was asked for."""
    conservative: Rect = field(repr=False)
    """The conservative crop; with `wrap`, it has no height if every row has a gap."""
    outline: tuple[tuple[float, float], ...] = field(repr=False)
    """The corners as (x, y) in the picture, clockwise. Pixel (0, 0) reaches to (1, 1)."""
    size: tuple[int, int] = field(repr=False)
    """The result's width and height. They are the rectangle's, unless there is a mesh."""
    mesh: tuple[tuple[tuple[float, float], ...], ...] | None = field(default=None, repr=False)
    """If the result is warped or turned: rows of (x, y), as `Mapping.mesh` describes them."""
    angle: float | None = None
    """The anticlockwise turn in degrees, if one was asked for or found."""
    input_size: tuple[int, int] | None = field(default=None, repr=False)
    """The input's width and height. The crop reaches beyond an input that was extended."""

    @classmethod
    def from_core(cls, fields: dict[str, Any], shape: ShapeName) -> Self:
        x, y, width, height = fields.pop("bounds")
        fields.update(conservative=Rect(*fields["conservative"]), outline=tuple(fields["outline"]))
        fields.update(mesh=fields["mesh"] and tuple(map(tuple, fields["mesh"])))
        return cls(x, y, width, height, shape=shape, **fields)
