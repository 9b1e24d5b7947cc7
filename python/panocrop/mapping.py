"""Where the pixels of a result lie in its input."""

from dataclasses import dataclass
from typing import Any, Self

from panocrop.arrays import Mask
from panocrop.crops import Rect


@dataclass(frozen=True, eq=False)
class Mapping:
    """The way from a result's pixels to the input's. Masks, tags and previews go through it."""

    bounds: Rect
    """The part of the input that the result shows, pixel for pixel."""

    @classmethod
    def from_core(cls, fields: dict[str, Any]) -> Self:
        return cls(Rect(*fields["bounds"]))

    def to_input(self, x: float, y: float) -> tuple[float, float]:
        """Where a point of the result lies in the input."""
        return x + self.bounds.x, y + self.bounds.y

    def carry(self, mask: Mask) -> Mask:
        """A mask of the input as the result shows it."""
        return mask[self.bounds.slices]
