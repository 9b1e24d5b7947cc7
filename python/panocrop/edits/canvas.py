"""The canvas: a finished picture that hand crops are cut from and retouches are painted on.

Because a hand crop is only a cut, moving an edge changes no pixel of what stays.
"""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self, TypeAlias

import numpy as np

from panocrop.arrays import Mask, Pixels, as_pixels
from panocrop.edits.strokes import Stroke, box_around, painted
from panocrop.errors import InputError
from panocrop.pipeline.recipes import Result
from panocrop.values.crops import Rect
from panocrop.values.mapping import Mapping
from panocrop.values.scene import Projection, Scene

# A retouch copies from as far as its own size, and this many pixels more. Further finds more
# to copy, and takes longer.
REACH = 320

Filler: TypeAlias = Callable[[Scene, Rect], Pixels]
"""Returns an area of a scene with its gaps filled."""


@dataclass(frozen=True, eq=False)
class Patch:
    """What one retouch made: `pixels` for its `box`, which count where `mask` is true."""

    box: Rect
    mask: Mask
    pixels: Pixels


@dataclass(frozen=True, eq=False)
class Canvas:
    """It never changes. A retouch gives a new one, which shares all but a patch with the old."""

    scene: Scene
    """The pixels before any retouch. Those that count as known are the ones not made up."""
    mapping: Mapping
    automatic: Rect
    """Where the result of `run` lies on it."""
    patches: tuple[Patch, ...] = ()
    name: str = field(default_factory=lambda: secrets.token_hex(6))

    @classmethod
    def around(cls, result: Result, fill: Filler) -> Self:
        """The whole frame: `result` as it is, and the rest of the gap filled to continue it.

        A warped or turned result has nothing around it, and is the canvas itself.
        """
        scene, bounds, carry = result.analysis.scene, result.mapping.bounds, result.mapping.carry
        if result.mapping.mesh is not None:
            avoid = None if scene.avoid is None else carry(scene.avoid)
            projection: Projection = "flat" if scene.projection == "flat" else "circle"
            bent = Scene(as_pixels(result.image), carry(scene.known), None, avoid, projection)
            return cls(bent, result.mapping, bent.frame)
        pixels, settled = scene.pixels.copy(), scene.known.copy()
        pixels[bounds.slices], settled[bounds.slices] = as_pixels(result.image), True
        so_far = Scene(pixels, settled, None, _no_source(scene) & settled, scene.projection)
        whole = replace(scene, pixels=fill(so_far, scene.frame))
        return cls(whole, Mapping(scene.frame), bounds)

    @property
    def frame(self) -> Rect:
        return self.scene.frame

    def under(self, strokes: list[Stroke]) -> Mask:
        """Where strokes, which are painted on the input, fall on the canvas."""
        if (mesh := self.mapping.mesh) is None:
            return painted(strokes, self.frame)
        # The corners of a turned picture lie beyond the input's frame, and can be painted too.
        x, y = np.floor(mesh.min(axis=(0, 1))).astype(int).tolist()
        width, height = np.ceil(mesh.max(axis=(0, 1)) - (x, y)).astype(int).tolist()
        shifted = replace(self.mapping, bounds=Rect(0, 0, width, height), mesh=mesh - (x, y))
        return shifted.carry(painted(strokes, Rect(x, y, width, height)))

    def pixels(self, area: Rect, step: int = 1) -> Pixels:
        """A copy of every `step`th pixel of `area`."""
        pixels = self.scene.pixels[area.slices][::step, ::step].copy()
        for patch in self.patches:
            here, there = _overlap(area, step, patch.box)
            np.copyto(pixels[here], patch.pixels[there], where=patch.mask[there][..., None])
        return pixels

    def filled(self, area: Rect, step: int = 1) -> Mask:
        """Which of those pixels were made up."""
        filled = ~self.scene.known[area.slices][::step, ::step]
        for patch in self.patches:
            here, there = _overlap(area, step, patch.box)
            filled[here] |= patch.mask[there]
        return filled

    def retouched(self, stroke: Stroke, fill: Filler) -> Self:
        """With the pixels under `stroke` filled anew; for a refill, only those made up before."""
        mask = self.under([stroke])
        if stroke.brush == "refill":
            mask = mask & self.filled(self.frame)
        if (box := box_around(mask)) is None:
            return self
        # A flaw often goes on past the crop, where nobody paints it, and would grow back.
        crop, missing = stroke.edges.applied(self.automatic, self.frame), mask
        if mask[crop.slices].any():
            missing = self.filled(self.frame)
            missing[crop.slices] = False
            missing |= mask
        patch = Patch(box, mask[box.slices].copy(), self._fill(missing, box, fill))
        return replace(self, patches=(*self.patches, patch), name=secrets.token_hex(6))

    def _fill(self, missing: Mask, box: Rect, fill: Filler) -> Pixels:
        def within(window: Rect) -> Pixels:
            avoid = self.filled(window)
            if self.scene.avoid is not None:
                avoid |= self.scene.avoid[window.slices]
            projection = self.scene.projection if window == self.frame else "flat"
            scene = Scene(self.pixels(window), ~missing[window.slices], None, avoid, projection)
            return fill(scene, replace(box, x=box.x - window.x, y=box.y - window.y))

        reach, (height, width) = REACH + max(box.width, box.height), missing.shape
        left, right = max(box.x - reach, 0), min(box.x + box.width + reach, width)
        top, bottom = max(box.y - reach, 0), min(box.y + box.height + reach, height)
        if self.scene.projection == "flat" or (left > 0 and right < width):
            with suppress(InputError):  # Deep in the gap there is nothing real to copy nearby.
                return within(Rect(left, top, right - left, bottom - top))
        return within(self.frame)


def _no_source(scene: Scene) -> Mask:
    """What must not be copied. That includes any fill, since a copy of a copy is soft."""
    return ~scene.known if scene.avoid is None else ~scene.known | scene.avoid


def _overlap(area: Rect, step: int, box: Rect) -> tuple[tuple[slice, ...], tuple[slice, ...]]:
    """The samples of `area` that lie in `box`, as an index into the samples and into the box."""
    here, there = [], []
    for sampled, held in zip(area.slices, box.slices, strict=True):
        first = len(range(sampled.start, held.start, step))
        start = sampled.start + first * step
        count = len(range(start, min(sampled.stop, held.stop), step))
        here.append(slice(first, first + count))
        there.append(slice(start - held.start, start - held.start + count * step, step))
    return tuple(here), tuple(there)
