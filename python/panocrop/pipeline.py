"""The two recipes on arrays: `run` predicts, crops and fills; `fill` fills the whole frame."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

from numpy.typing import ArrayLike

from panocrop.analysis import Analysis, Keep, ModelSource, choose_model, predict
from panocrop.arrays import Floats, Mask, Pixels, Watcher, new_call
from panocrop.backends import Backend, Effort, get_backend
from panocrop.crops import Crop, Rect, ShapeName, crop_request
from panocrop.filling import check_fill_options, fill_area
from panocrop.gap import Border
from panocrop.scene import Scene


@dataclass(frozen=True, eq=False)
class Result:
    """What `run` made, and how."""

    image: Pixels = field(repr=False)
    """The finished picture."""
    crop: Crop
    min_quality: float
    """The threshold that was used."""
    crop_options: Mapping[str, Any] = field(repr=False)
    """The other arguments with which `analysis.best_crop` gives this crop."""
    notes: tuple[str, ...]
    """What the user should hear, a line each."""
    seconds: Mapping[str, float]
    analysis: Analysis = field(repr=False)
    """For other crops of the picture. It refers to the input array and does not copy it."""

    @property
    def conservative(self) -> Rect:
        """The largest rectangle that needs no fill; empty if a full circle has none."""
        return self.crop.conservative

    @property
    def known(self) -> Mask:
        """The mask that was used, at the input's size."""
        return self.analysis.known

    @property
    def quality(self) -> Floats:
        """The predicted quality, at the input's size: 1 where known."""
        return self.analysis.quality

    @property
    def missing_share(self) -> float:
        """The share of the frame that was treated as missing."""
        return self.analysis.scene.missing_share

    @property
    def known_kept(self) -> float:
        """The share of the known pixels that are inside the crop."""
        return self.crop.known_kept

    @property
    def filled_share(self) -> float:
        """The share of the crop that was filled."""
        return self.crop.filled_share

    @property
    def mean_quality(self) -> float:
        return self.crop.mean_quality

    @property
    def meets_quality(self) -> bool:
        """False if what had to be kept forced the quality below the threshold."""
        return self.crop.meets_quality


@dataclass(frozen=True, eq=False)
class Completion:
    """What `fill` made, with what a report needs."""

    image: Pixels = field(repr=False)
    known: Mask = field(repr=False)
    missing_share: float
    notes: tuple[str, ...]
    seconds: Mapping[str, float]


def run(
    image: ArrayLike,
    *,
    known: ArrayLike | None = None,
    missing: ArrayLike | None = None,
    border: Border = "auto",
    grow: int = 0,
    avoid: ArrayLike | None = None,
    faces: bool = False,
    wrap: bool = False,
    min_quality: float | None = None,
    aspect: float | str | None = None,
    shape: ShapeName = "rectangle",
    sides: int = 6,
    keep: Keep = (),
    importance: ArrayLike | None = None,
    backend: str | Backend = "patchmatch",
    model: ModelSource = None,
    effort: Effort = "normal",
    seed: int = 0,
    threads: int | None = None,
    progress: Watcher | None = None,
) -> Result:
    """Crop a panorama as little as a good fill allows, and fill what is left.

        result = panocrop.run(image, aspect="3:1")
        result.image, result.crop, result.known_kept

    Args:
        image: uint8, uint16 or float32; height x width, or height x width x 1 to 4 channels (grey
            or RGB, with or without alpha). It is not changed.
        known: A mask of the picture's size, true or white where the picture is known.
        missing: The same with the other polarity. With neither, the gap is found from alpha, or
            else from the colour of the border.
        border: How a picture without alpha marks its gap: "auto", "black", "white" or "none".
        grow: Widens the gap by this many pixels.
        avoid: A mask of what must not be copied into the fill.
        faces: Keeps faces in the crop and out of the fill. Needs the `faces` extra.
        wrap: The picture spans 360 degrees; if it is exactly 2:1, the whole sphere.
        min_quality: The least mean quality of the crop, from 0 (keep everything) to 1 (fill
            nothing). The default is the model's.
        aspect: The crop's width over its height: 3, "16:9", "2.35:1" or "16x9".
        shape: "rectangle", "trapezoid", "polygon", "ellipse", "t" or "l". The result of any but
            the first has alpha.
        sides: The number of sides of a polygon.
        keep: Rectangles (x, y, width, height) that must stay inside the crop.
        importance: A map of how much each known pixel is worth, stretched over the frame.
        backend: The name of a backend, or a `Backend`.
        model: A `Model` or its file, in place of the backend's own.
        effort: "fast", "normal" or "best".
        seed: The same input and seed give the same bytes, on any number of threads.
        threads: The default is one for each core.
        progress: Called now and then with a stage's name and the share of it that is done.

    Raises:
        PanocropError: Of a kind that says whether the input, an option, the model or the backend
            is at fault.
    """
    backend, model = choose_model(backend, model)
    check_fill_options(effort, seed)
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
    min_quality = model.min_quality if min_quality is None else min_quality
    options: dict[str, Any] = {"aspect": aspect, "shape": shape, "sides": sides, "keep": (*keep,)}
    crop_request(scene.size, min_quality=min_quality, wrap=scene.wrap, **options)  # Fail early.
    options["importance"] = importance

    analysis = predict(scene, backend, model, threads, call)
    predicted = perf_counter()
    crop = analysis.best_crop(min_quality=min_quality, progress=progress, **options)
    cropped = perf_counter()
    filled = analysis.fill(crop, effort=effort, seed=seed, progress=progress)

    seconds = {**analysis.seconds, "crop": cropped - predicted, "fill": perf_counter() - cropped}
    notes = scene.notes if crop.meets_quality else (*scene.notes, _shortfall(crop, min_quality))
    return Result(filled, crop, min_quality, options, notes, seconds, analysis)


def _shortfall(crop: Crop, min_quality: float) -> str:
    return (
        f"what must be kept forces the crop's quality ({crop.mean_quality:.4f}) "
        f"below the {min_quality:g} asked for; look at the fill"
    )


def fill(
    image: ArrayLike,
    *,
    known: ArrayLike | None = None,
    missing: ArrayLike | None = None,
    border: Border = "auto",
    grow: int = 0,
    avoid: ArrayLike | None = None,
    faces: bool = False,
    wrap: bool = False,
    sphere: bool | None = None,
    backend: str | Backend = "patchmatch",
    effort: Effort = "normal",
    seed: int = 0,
    threads: int | None = None,
    progress: Watcher | None = None,
) -> Pixels:
    """Fill every gap of `image`, and return a new array of the same shape and type.

        clean = panocrop.fill(photo, missing=object_mask, grow=3)

    Known pixels come back unchanged and filled ones are opaque. With a mask, transparency outside
    it is left alone. `sphere` says whether the picture is an equirectangular sphere, whose poles
    are filled in a rotated view; by default one with `wrap` is, if it is exactly 2:1. `run`
    describes the other options.
    """
    return complete(**locals()).image


def complete(
    image: ArrayLike,
    *,
    known: ArrayLike | None = None,
    missing: ArrayLike | None = None,
    border: Border = "auto",
    grow: int = 0,
    avoid: ArrayLike | None = None,
    faces: bool = False,
    wrap: bool = False,
    sphere: bool | None = None,
    backend: str | Backend = "patchmatch",
    effort: Effort = "normal",
    seed: int = 0,
    threads: int | None = None,
    progress: Watcher | None = None,
) -> Completion:
    """`fill`, with the mask that it used and its notes."""
    backend = get_backend(backend)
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
        sphere=sphere,
        call=call,
    )
    filled = scene.like_input(fill_area(scene, scene.frame, backend, effort, seed, call))
    seconds = {"fill": call.seconds["fill"]}
    return Completion(filled, scene.known, scene.missing_share, scene.notes, seconds)
