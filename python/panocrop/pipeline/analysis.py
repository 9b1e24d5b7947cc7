"""The first stage: predicting where a fill will look good, and choosing crops from that."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.arrays import Floats, Mask, Pixels, as_pixels
from panocrop.backends import Backend, ModelSource, choose_model
from panocrop.errors import InputError
from panocrop.pipeline.filling import fill_area
from panocrop.values import doubts
from panocrop.values.calls import Watcher, new_call
from panocrop.values.crops import Crop
from panocrop.values.doubts import Doubt
from panocrop.values.mapping import Mapping
from panocrop.values.model import Model
from panocrop.values.options import (
    Area,
    Border,
    CropOptions,
    Effort,
    FillOptions,
    SceneOptions,
    ShapeName,
)
from panocrop.values.scene import Scene


@dataclass(frozen=True, eq=False)
class Analysis:
    """A picture and its predicted quality. It never changes, so it can serve many crops."""

    scene: Scene = field(repr=False)
    backend: Backend
    model: Model
    coarse_quality: Floats = field(repr=False)
    """The prediction as it is made: a small map, stretched over the frame."""
    threads: int | None = None

    def __post_init__(self) -> None:
        self.coarse_quality.flags.writeable = False

    @property
    def image(self) -> Pixels:
        return self.scene.like_input(self.scene.pixels, self.scene.frame)

    @property
    def known(self) -> Mask:
        """The mask that was used: true where the picture is known."""
        return self.scene.known

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should hear about the gap, a line each."""
        return self.scene.notes

    @cached_property
    def quality(self) -> Floats:
        """For each pixel, the probability that it will look good: 1 where it is known."""
        rows, columns = (
            np.arange(full) * small // full
            for full, small in zip(self.known.shape, self.coarse_quality.shape, strict=True)
        )
        quality: Floats = self.coarse_quality.take(columns, axis=1).take(rows, axis=0)
        np.copyto(quality, 1, where=self.known)
        quality.flags.writeable = False
        return quality

    def best_crop(
        self,
        *,
        min_quality: float | None = None,
        aspect: float | str | None = None,
        shape: ShapeName = "rectangle",
        sides: int = 6,
        keep: Iterable[Area] = (),
        importance: ArrayLike | None = None,
        crop: Area | None = None,
        warp: float = 0,
        rotate: float = 0,
        straighten: bool = False,
        progress: Watcher | None = None,
    ) -> Crop:
        """The crop that keeps most of the picture. `run` describes the options.

        A warp or a turn is only chosen here, which is quick. `fill` then makes the picture.
        """
        options = CropOptions(
            min_quality=min_quality,
            aspect=aspect,
            shape=shape,
            sides=sides,
            keep=keep,
            importance=importance,
            crop=crop,
            warp=warp,
            rotate=rotate,
            straighten=straighten,
        )
        return self.choose_crop(options, progress)

    def choose_crop(self, options: CropOptions, progress: Watcher | None = None) -> Crop:
        """`best_crop`, with its options in one object."""
        call, options = new_call(self.threads, progress), self.scene.keeping_faces(options)
        found = _core.best_crop(self.scene, self.model.native, self.coarse_quality, options, call)
        return Crop.from_core(found, options.shape)

    def fill(
        self,
        crop: Area | None = None,
        *,
        effort: Effort = "normal",
        seed: int = 0,
        progress: Watcher | None = None,
    ) -> Pixels:
        """The finished picture inside `crop`, or the whole frame, as a new array."""
        options, call = FillOptions(effort=effort, seed=seed), new_call(self.threads, progress)
        return fill_area(self.scene, crop or self.scene.frame, self.backend, options, call)

    def doubts(self, image: ArrayLike, crop: Area | None = None) -> tuple[Doubt, ...]:
        """The doubts of `image`, the finished picture inside `crop` or the whole frame."""
        pixels, mapping = as_pixels(image), Mapping.of(crop or self.scene.frame)
        if pixels.dtype != self.scene.pixels.dtype:
            raise InputError(f"the image is {pixels.dtype}; give it the analysed picture's type")
        model, call = self.model.native, new_call(self.threads)
        found = _core.doubts(self.scene, model, self.coarse_quality, pixels, mapping, call)
        return doubts.from_core(found)


def analyze(
    image: ArrayLike,
    *,
    known: ArrayLike | None = None,
    missing: ArrayLike | None = None,
    border: Border = "auto",
    grow: int = 0,
    no_fill: ArrayLike | None = None,
    avoid: ArrayLike | None = None,
    faces: bool = False,
    wrap: bool = False,
    backend: str | Backend = "patchmatch",
    model: ModelSource = None,
    threads: int | None = None,
    progress: Watcher | None = None,
) -> Analysis:
    """Predict where a fill of `image` will look good, without filling. `run` describes the options.

    The analysis keeps its own copy of the picture.

        analysis = panocrop.analyze(image)
        wide = analysis.fill(analysis.best_crop(aspect=3))
    """
    options = SceneOptions(
        known=known,
        missing=missing,
        border=border,
        grow=grow,
        no_fill=no_fill,
        avoid=avoid,
        faces=faces,
        wrap=wrap,
    )
    backend, model = choose_model(backend, model)
    call = new_call(threads, progress)
    scene = Scene.of(image, options, call).detached()
    return Analysis(scene, backend, model, _core.analyze(scene, model.native, call), threads)
