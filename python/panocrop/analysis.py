"""The first stage: predicting where a fill will look good, and choosing crops from that."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from panocrop import _core, crops
from panocrop.arrays import Floats, Mask, Pixels, Watcher, new_call
from panocrop.backends import Backend, Effort, get_backend
from panocrop.crops import Area, Crop, Rect, ShapeName
from panocrop.errors import BackendError, ModelError
from panocrop.filling import fill_area
from panocrop.gap import Border
from panocrop.model import Model
from panocrop.scene import Scene

ModelSource: TypeAlias = Model | str | os.PathLike[str] | None
Keep: TypeAlias = Iterable[Area]


@dataclass(frozen=True, eq=False)
class Analysis:
    """A picture and its predicted quality. It never changes, so it can serve many crops."""

    scene: Scene = field(repr=False)
    backend: Backend
    model: Model
    coarse_quality: Floats = field(repr=False)
    """The prediction as it is made: a small map, stretched over the frame."""
    seconds: Mapping[str, float]
    threads: int | None = None

    @property
    def image(self) -> Pixels:
        return self.scene.like_input(self.scene.pixels)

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
        keep: Keep = (),
        importance: ArrayLike | None = None,
        progress: Watcher | None = None,
    ) -> Crop:
        """The crop that keeps most of the picture. `run` describes the options."""
        return crops.best_crop(
            self.known,
            self.coarse_quality,
            min_quality=self.model.min_quality if min_quality is None else min_quality,
            veto=self.model.veto,
            aspect=aspect,
            shape=shape,
            sides=sides,
            keep=(*keep, *self.scene.faces),
            importance=importance,
            wrap=self.scene.wrap,
            threads=self.threads,
            progress=progress,
        )

    def fill(
        self,
        crop: Rect | None = None,
        *,
        effort: Effort = "normal",
        seed: int = 0,
        progress: Watcher | None = None,
    ) -> Pixels:
        """The finished picture inside `crop`, or the whole frame, as a new array."""
        call = new_call(self.threads, progress)
        filled = fill_area(self.scene, crop or self.scene.frame, self.backend, effort, seed, call)
        if isinstance(crop, Crop):
            filled = crops.cut(filled, crop, threads=self.threads)
        return self.scene.like_input(filled)


def analyze(
    image: ArrayLike,
    *,
    known: ArrayLike | None = None,
    missing: ArrayLike | None = None,
    border: Border = "auto",
    grow: int = 0,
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
    backend, model = choose_model(backend, model)
    call = new_call(threads, progress)
    scene = Scene.of(
        image,
        known=known,
        missing=missing,
        border=border,
        grow=grow,
        avoid=avoid,
        faces=faces,
        wrap=wrap,
        call=call,
    )
    pixels = scene.pixels.copy()
    pixels.flags.writeable = False
    return predict(replace(scene, pixels=pixels), backend, model, threads, call)


def predict(
    scene: Scene, backend: Backend, model: Model, threads: int | None, call: _core.Call
) -> Analysis:
    quality = _core.quality.predict(scene, model.native, call)
    quality.flags.writeable = False
    seconds = {stage: call.seconds[stage] for stage in ("regions", "predict")}
    return Analysis(scene, backend, model, quality, seconds, threads)


def choose_model(backend: str | Backend, model: ModelSource) -> tuple[Backend, Model]:
    """The backend, and the model to use with it: the one given, or else its own."""
    backend = get_backend(backend)
    model = backend.model if model is None else model
    if model is None:
        raise BackendError(
            f"the backend {backend.name!r} has no quality model, so it can fill but not crop; "
            f"make one with `panocrop train --backend {backend.name}` and pass it as --model"
        )
    model = model if isinstance(model, Model) else Model.load(model)
    if model.backend != backend.name:
        raise ModelError(
            f"the model was trained for the backend {model.backend!r}, not {backend.name!r}; "
            f"choose that backend, or train one with `panocrop train --backend {backend.name}`"
        )
    return backend, model
