"""A picture with the state of each pixel settled: the input of every stage."""

from copy import copy
from dataclasses import dataclass, field, replace
from typing import Literal, Self, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from panocrop import _core
from panocrop._core import Mapping
from panocrop.arrays import Exposure, Mask, Pixels, as_pixels
from panocrop.notes import Notes
from panocrop.values import parsing
from panocrop.values.crops import Crop, Rect
from panocrop.values.masks import as_mask
from panocrop.values.options import Area
from panocrop.values.parsing import Bounds

T = TypeVar("T", bound=np.generic)

Projection: TypeAlias = Literal["flat", "circle", "sphere"]
"""How the edges meet: not at all, left with right, or also at the poles."""


@dataclass(frozen=True, eq=False)
class Scene:
    """What the crate calls a `Panorama`. A pixel is known, to be left, or else to be filled."""

    pixels: Pixels
    """Height x width x channels. Like the masks, it covers the whole `frame`."""
    known: Mask
    exposure: Exposure
    input: Bounds
    """Where the input lies among the pixels: it is all of them, unless it was extended."""
    leave: Mask | None = None
    avoid: Mask | None = None
    projection: Projection = "flat"
    subjects: tuple[Bounds, ...] = ()
    """The areas that a chosen crop holds, such as faces. They count from the frame's corner."""
    borders: dict[str, float] = field(default_factory=dict)
    """The share of the frame that was taken for a border of each colour, from the outside in."""
    notes: Notes = ()
    digests: dict[str, str] = field(default_factory=dict)
    """A hash of each mask that was given, by its option's name."""
    has_channel_axis: bool = True
    """Whether the caller's array had one, as results then must."""
    precise: Pixels | None = None
    """The caller's own floats, if they are not the float32 that the core works in."""

    @classmethod
    def masked(
        cls, image: ArrayLike, known: ArrayLike, threads: int | None, avoid: ArrayLike | None = None
    ) -> Self:
        """A flat scene whose masks are taken as they are, with no search for the gap."""
        pixels = as_pixels(image)
        size = pixels.shape[:2]
        mask = as_mask(known, size, "known mask", threads)
        avoided = None if avoid is None else as_mask(avoid, size, "avoid mask", threads)
        exposure = _core.gap.exposure(pixels, mask)
        return cls(pixels, mask, exposure, (0, 0, size[1], size[0]), avoid=avoided)

    @property
    def frame(self) -> Rect:
        """All of its pixels, as an area of the input."""
        return Rect(-self.input[0], -self.input[1], self.known.shape[1], self.known.shape[0])

    @property
    def is_extended(self) -> bool:
        return tuple(self.frame) != self.input

    def of_input(self, array: NDArray[T]) -> NDArray[T]:
        """The input's part of an array that covers the frame."""
        return array[Rect(*self.input).slices] if self.is_extended else array

    @property
    def missing_share(self) -> float:
        """The share of the frame that is to be filled."""
        left = 0 if self.leave is None else np.count_nonzero(self.leave)
        return float(1 - (np.count_nonzero(self.known) + left) / self.known.size)

    def mapping(self, area: Area, threads: int | None) -> Mapping:
        """The mapping of a `Crop` of it, or of any rectangle."""
        mesh, size = (area.mesh, area.size) if isinstance(area, Crop) else (None, None)
        bounds, frame = parsing.area("the crop", area), parsing.area("the frame", self.frame)
        return Mapping(bounds, self.input[2:], mesh, size, threads, frame)

    def detached(self) -> Self:
        """The same with a copy of the picture, which the caller's changes cannot reach."""
        pixels = self.pixels.copy()
        pixels.flags.writeable = False
        return replace(self, pixels=pixels, precise=copy(self.precise))

    def like_input(self, pixels: Pixels, area: Rect) -> Pixels:
        """`pixels`, which show `area`, with the type and the axes of the caller's picture."""
        if self.precise is not None:
            area = Rect(area.x - self.frame.x, area.y - self.frame.y, area.width, area.height)
            before, pixels = self.pixels[area.slices], pixels.astype(self.precise.dtype)
            if pixels.shape[:2] == before.shape[:2]:
                # Samples that did not change get back the digits that float32 dropped.
                own = pixels[..., : before.shape[2]]
                np.copyto(own, self.precise[area.slices], where=own == before)
        return pixels if self.has_channel_axis or pixels.shape[2] > 1 else pixels[..., 0]
