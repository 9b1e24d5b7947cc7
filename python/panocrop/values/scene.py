"""A picture with the state of each pixel settled: the input of every stage."""

import os
from copy import copy
from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias

import numpy as np
from attrs import evolve
from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.arrays import Mask, Pixels, as_array, as_pixels
from panocrop.errors import InputError
from panocrop.values.crops import Rect
from panocrop.values.masks import as_mask
from panocrop.values.options import CropOptions, SceneOptions

Projection: TypeAlias = Literal["flat", "circle", "sphere"]
"""How the edges meet: not at all, left with right, or also at the poles."""


@dataclass(frozen=True, eq=False)
class Scene:
    """What the crate calls a `Panorama`. A pixel is known, to be left, or else to be filled."""

    pixels: Pixels
    """Height x width x channels."""
    known: Mask
    leave: Mask | None = None
    avoid: Mask | None = None
    projection: Projection = "flat"
    faces: tuple[Rect, ...] = ()
    notes: tuple[str, ...] = ()
    has_channel_axis: bool = True
    """Whether the caller's array had one, as results then must."""
    precise: Pixels | None = None
    """The caller's own floats, if they are not the float32 that the core works in."""

    @classmethod
    def of(
        cls,
        image: ArrayLike,
        options: SceneOptions,
        call: _core.Call,
        *,
        stated: Projection | None = None,
        leave_own_gap: bool = False,
    ) -> Self:
        """Finds the gap of `image`, whose file may have `stated` a projection.

        A mask adds to the gap that the picture shows by itself, unless `leave_own_gap`.
        """
        if isinstance(image, str | os.PathLike):
            raise InputError(
                f"{image} is a path; for files, use run_file, fill_file or predict_file"
            )
        array = as_array(image)
        is_odd_float = array.dtype.kind == "f" and array.dtype.itemsize != 4
        pixels = as_pixels(array.astype(np.float32) if is_odd_float else array)
        size = pixels.shape[0], pixels.shape[1]
        options = options.with_masks(
            lambda mask, name: as_mask(mask, size, f"{name.replace('_', '-')} mask")
        )
        known, leave, notes = _core.gap.settle(pixels, options, leave_own_gap, call)
        known.flags.writeable = False
        avoid = None if options.avoid is None else np.array(options.avoid)
        faces: tuple[Rect, ...] = ()
        if options.faces:
            from panocrop.faces import find_faces  # needs the `faces` extra

            faces = tuple(find_faces(pixels, known))
        for face in faces:
            avoid = np.zeros(size, bool) if avoid is None else avoid
            avoid[face.slices] = True
        wrap = None if options.wrap is None else bool(options.wrap)
        projection = _core.gap.infer_projection(wrap, stated, size)
        precise = array.reshape(pixels.shape) if is_odd_float else None
        return cls(
            pixels, known, leave, avoid, projection, faces, tuple(notes), array.ndim == 3, precise
        )

    @classmethod
    def masked(cls, image: ArrayLike, known: ArrayLike, avoid: ArrayLike | None = None) -> Self:
        """A flat scene whose masks are taken as they are, with no search for the gap."""
        pixels = as_pixels(image)
        size = pixels.shape[:2]
        avoided = None if avoid is None else as_mask(avoid, size, "avoid mask")
        return cls(pixels, as_mask(known, size, "known mask"), avoid=avoided)

    @property
    def frame(self) -> Rect:
        return Rect(0, 0, self.known.shape[1], self.known.shape[0])

    @property
    def missing_share(self) -> float:
        """The share of the frame that is to be filled."""
        left = 0 if self.leave is None else np.count_nonzero(self.leave)
        return float(1 - (np.count_nonzero(self.known) + left) / self.known.size)

    def keeping_faces(self, options: CropOptions) -> CropOptions:
        return evolve(options, keep=(*options.keep, *self.faces))

    def detached(self) -> Self:
        """The same with a copy of the picture, which the caller's changes cannot reach."""
        pixels = self.pixels.copy()
        pixels.flags.writeable = False
        return replace(self, pixels=pixels, precise=copy(self.precise))

    def like_input(self, pixels: Pixels, area: Rect) -> Pixels:
        """`pixels`, which show `area`, with the type and the axes of the caller's picture."""
        if self.precise is not None:
            before, pixels = self.pixels[area.slices], pixels.astype(self.precise.dtype)
            if pixels.shape[:2] == before.shape[:2]:
                # Samples that did not change get back the digits that float32 dropped.
                own = pixels[..., : before.shape[2]]
                np.copyto(own, self.precise[area.slices], where=own == before)
        return pixels if self.has_channel_axis or pixels.shape[2] > 1 else pixels[..., 0]
