"""The first stage: predicting where a fill will look good, and choosing crops from that."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.arrays import Floats, Mask, Pixels, as_pixels, zeros
from panocrop.backends import Backend, choose_model
from panocrop.errors import InputError
from panocrop.notes import Notes
from panocrop.pipeline.filling import fill_area
from panocrop.pipeline.gap import scene_of
from panocrop.values import doubts
from panocrop.values.calls import Watcher
from panocrop.values.crops import Crop, Rect
from panocrop.values.doubts import Doubt
from panocrop.values.keywords import with_keywords
from panocrop.values.model import Model
from panocrop.values.options import (
    AnalyzeOptions,
    Area,
    EffortOptions,
    FrameOptions,
    Options,
    settled,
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
        whole = Rect(0, 0, *self.scene.input[2:])
        return self.scene.like_input(self.scene.of_input(self.scene.pixels), whole)

    @property
    def frame(self) -> Rect:
        """The input and the canvas that `extend` has added, in the input's pixels."""
        return self.scene.frame

    @property
    def known(self) -> Mask:
        """The mask that was used: true where the picture is known."""
        return self.scene.of_input(self.scene.known)

    @property
    def notes(self) -> Notes:
        """What the user should hear about the gap."""
        return self.scene.notes

    @property
    def quality(self) -> Floats:
        """For each pixel of the input, the probability that it will look good: 1 where known."""
        return self.scene.of_input(self.frame_quality)

    @cached_property
    def frame_quality(self) -> Floats:
        """The same for the whole `frame`."""
        rows, columns = (
            np.arange(full) * small // full
            for full, small in zip(self.scene.known.shape, self.coarse_quality.shape, strict=True)
        )
        quality: Floats = zeros(self.scene.known.shape, np.float32)
        self.coarse_quality.take(columns, axis=1).take(rows, axis=0, out=quality, mode="clip")
        np.copyto(quality, 1, where=self.scene.known)
        quality.flags.writeable = False
        return quality

    @with_keywords
    def best_crop(self, *, progress: Watcher | None = None, **given: Unpack[FrameOptions]) -> Crop:
        """The crop that keeps most of what matters in the picture.

        A warp or a turn is only chosen here, which is quick. `fill` then makes the picture.
        """
        return self.choose_crop(settled(given), progress)

    def choose_crop(self, options: Options, progress: Watcher | None = None) -> Crop:
        """`best_crop`, with its options settled."""
        call = _core.Call(self.threads, progress)
        found = _core.best_crop(self.scene, self.model.native, self.coarse_quality, options, call)
        return Crop.from_core(found, options["shape"])

    @with_keywords
    def fill(
        self,
        crop: Area | None = None,
        *,
        progress: Watcher | None = None,
        **given: Unpack[EffortOptions],
    ) -> Pixels:
        """The finished picture inside `crop`, or the whole frame, as a new array."""
        options = settled({**given, "backend": self.backend})
        call = _core.Call(self.threads, progress)
        return fill_area(self.scene, crop or self.scene.frame, options, call)

    def doubts(self, image: ArrayLike, crop: Area | None = None) -> tuple[Doubt, ...]:
        """The doubts of `image`, the finished picture inside `crop` or the whole frame."""
        pixels = as_pixels(image)
        mapping = self.scene.mapping(crop or self.scene.frame, self.threads)
        if pixels.dtype != self.scene.pixels.dtype:
            raise InputError(f"the image is {pixels.dtype}; give it the analysed picture's type")
        model, call = self.model.native, _core.Call(self.threads)
        found = _core.doubts(self.scene, model, self.coarse_quality, pixels, mapping, call)
        return doubts.from_core(found)


@with_keywords
def analyze(
    image: ArrayLike, *, progress: Watcher | None = None, **given: Unpack[AnalyzeOptions]
) -> Analysis:
    """Predict where a fill of `image` will look good, without filling.

    The analysis keeps its own copy of the picture.

        analysis = panocrop.analyze(image)
        wide = analysis.fill(analysis.best_crop(aspect=3))
    """
    options = settled(given)
    call = _core.Call(options["threads"], progress)
    return analyze_scene(scene_of(image, options, call).detached(), options, call)


def analyze_scene(scene: Scene, options: Options, call: _core.Call) -> Analysis:
    backend, model = choose_model(options["backend"], options["model"])
    return Analysis(scene, backend, model, _core.analyze(scene, model.native, call), call.threads)
