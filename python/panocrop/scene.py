"""A picture with its masks worked out: the input of every stage."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.arrays import Mask, Pixels, as_pixels
from panocrop.crops import Rect
from panocrop.gap import Border, as_mask, find_gap


@dataclass(frozen=True, eq=False)
class Scene:
    pixels: Pixels
    """Height x width x channels."""
    known: Mask
    avoid: Mask | None = None
    wrap: bool = False
    sphere: bool = False
    untouched: Mask | None = None
    """Pixels that are not known, and yet are not to be filled."""
    faces: tuple[Rect, ...] = ()
    notes: tuple[str, ...] = ()
    has_channel_axis: bool = True
    """Whether the caller's array had one, as results then must."""

    @classmethod
    def of(
        cls,
        image: ArrayLike,
        *,
        known: ArrayLike | None,
        missing: ArrayLike | None,
        border: Border,
        grow: int,
        avoid: ArrayLike | None,
        faces: bool,
        wrap: bool,
        sphere: bool | None = None,
        call: _core.Call,
    ) -> Self:
        """Check the arguments that `run`, `fill` and `analyze` share, and find the gap."""
        array = np.asarray(image)
        pixels = as_pixels(array)
        height, width = size = pixels.shape[0], pixels.shape[1]
        gap = find_gap(pixels, known=known, missing=missing, border=border, grow=grow, call=call)
        gap.known.flags.writeable = False
        avoided = None if avoid is None else as_mask(avoid, size, "avoid mask").copy()
        found: tuple[Rect, ...] = ()
        if faces:
            from panocrop.faces import find_faces  # needs the `faces` extra

            found = tuple(find_faces(pixels, gap.known))
        for face in found:
            avoided = np.zeros(size, bool) if avoided is None else avoided
            avoided[face.slices] = True
        sphere = bool(wrap and width == 2 * height if sphere is None else sphere)
        return cls(
            pixels=pixels,
            known=gap.known,
            avoid=avoided,
            wrap=bool(wrap) or sphere,
            sphere=sphere,
            untouched=gap.untouched,
            faces=found,
            notes=gap.notes,
            has_channel_axis=array.ndim == 3,
        )

    @classmethod
    def masked(cls, image: ArrayLike, known: ArrayLike, avoid: ArrayLike | None = None) -> Self:
        """A flat scene whose masks are taken as they are, with no search for the gap."""
        pixels = as_pixels(image)
        size = pixels.shape[0], pixels.shape[1]
        avoided = None if avoid is None else as_mask(avoid, size, "avoid mask")
        return cls(pixels, as_mask(known, size, "known mask"), avoided)

    @property
    def size(self) -> tuple[int, int]:
        """Height and width."""
        return self.known.shape[0], self.known.shape[1]

    @property
    def frame(self) -> Rect:
        return Rect(0, 0, *reversed(self.size))

    @property
    def missing_share(self) -> float:
        """The share of the frame that is treated as missing."""
        untouched = 0 if self.untouched is None else np.count_nonzero(self.untouched)
        return float(1 - (np.count_nonzero(self.known) + untouched) / self.known.size)

    def like_input(self, pixels: Pixels) -> Pixels:
        """`pixels` without their channel axis, if the caller's picture had none."""
        return pixels if self.has_channel_axis or pixels.shape[2] > 1 else pixels[..., 0]
