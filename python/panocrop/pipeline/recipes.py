"""The two recipes on arrays: `run` predicts, crops and fills; `fill` fills the whole frame."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from attrs import Factory, evolve, frozen
from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.arrays import Floats, Mask, Pixels
from panocrop.backends import Backend, ModelSource, choose_model, get_backend
from panocrop.files.thumbnails import picture_url
from panocrop.pipeline.analysis import Analysis
from panocrop.pipeline.filling import fill_area, filled_mask, filler_of
from panocrop.pipeline.pillow import as_shown, to_pillow
from panocrop.values import doubts
from panocrop.values.calls import Watcher, new_call
from panocrop.values.crops import Crop, Rect
from panocrop.values.doubts import Doubt
from panocrop.values.mapping import Mapping
from panocrop.values.options import (
    Area,
    Border,
    CropOptions,
    Effort,
    FillOptions,
    SceneOptions,
    ShapeName,
)
from panocrop.values.scene import Projection, Scene

if TYPE_CHECKING:
    from PIL.Image import Image

NOTEBOOK_PIXELS = 600_000  # More is sharper, and makes a heavier notebook.

NOT_STRAIGHTENED = (
    "not straightened: no horizon or uprights agree on an angle; give one with --rotate"
)


@frozen(eq=False, kw_only=True)
class Options:
    """All that is asked of one picture: each stage's options, and what does the work."""

    scene: SceneOptions = Factory(SceneOptions)
    crop: CropOptions = Factory(CropOptions)
    fill: FillOptions = Factory(FillOptions)
    backend: str | Backend = "patchmatch"
    model: ModelSource = None
    threads: int | None = None

    def __attrs_post_init__(self) -> None:
        get_backend(self.backend)
        new_call(self.threads)


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What `run` made, and how."""

    image: Pixels
    """The finished picture."""
    crop: Crop
    mapping: Mapping
    """Where the picture's pixels lie in the input."""
    crop_options: CropOptions
    """The options with which `analysis.choose_crop` gives this crop, before the fill is checked."""
    seconds: dict[str, float]
    analysis: Analysis
    """For other crops of the picture. It refers to the input array and does not copy it."""
    doubts: tuple[Doubt, ...] = ()
    """The filled places that are most likely to look wrong, worst first."""

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should hear, a line each."""
        cause = "what must be kept" if self.crop_options.crop is None else "the given rectangle"
        shown = self.mean_quality // 1e-5 * 1e-5  # Rounded up, it could equal the threshold.
        shortfall = (
            f"{cause} forces the crop's quality ({shown:.5f}) "
            f"below the {self.min_quality:g} asked for; look at the fill"
        )
        warnings = doubts.notes(self.doubts) if self.meets_quality else (shortfall,)
        undecided = self.crop_options.straighten and self.crop.angle is None
        return self.analysis.notes + ((NOT_STRAIGHTENED,) if undecided else ()) + warnings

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
    def filled_mask(self) -> Mask:
        """True where a pixel of `image` was made up."""
        return filled_mask(self.known, self.mapping, self.image, self.crop)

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
    def min_quality(self) -> float:
        """The threshold that was used."""
        return self.crop.min_quality

    @property
    def meets_quality(self) -> bool:
        """False if what had to be kept forced the quality below the threshold."""
        return self.crop.meets_quality

    def to_pillow(self) -> "Image":
        """The picture as an 8-bit RGB Pillow image, on white where it is transparent."""
        return to_pillow(self.image)

    def __repr__(self) -> str:
        return f"<Result {self._summary()}>"

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        url = picture_url(as_shown(self.image, NOTEBOOK_PIXELS))
        return f'<figure><img src="{url}"><figcaption>{self._summary()}</figcaption></figure>'

    def _summary(self) -> str:
        height, width = self.image.shape[:2]
        return f"{width}x{height}, keeps {self.known_kept:.1%}, {self.filled_share:.1%} filled"


def run(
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
        image: uint8, uint16 or floats; height x width, or height x width x 1 to 4 channels (grey
            or RGB, with or without alpha; not BGR). Or a Pillow image, or what `files.read`
            returns. It is not changed.
        known: A mask of the picture's size, true or white where the picture is known.
        missing: A mask of more to fill, such as an object. It adds to the picture's own gap, which
            is found from alpha, or else from the colour of the border.
        border: The gap's colour, apart from alpha: "auto", "black", "white", "#rrggbb" or "none".
        grow: Widens the gap by this many pixels.
        no_fill: A mask of the gap that must not be filled. The crop leaves it out.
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
        crop: This rectangle (x, y, width, height), in place of a chosen one.
        warp: How far the picture may bend to keep more of it, from 0 to 100. 50 is recommended.
        rotate: Turns the picture anticlockwise by so many degrees.
        straighten: Turns it so that its horizon is level and its uprights stand, if they agree.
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
    options = Options(
        scene=SceneOptions(
            known=known,
            missing=missing,
            border=border,
            grow=grow,
            no_fill=no_fill,
            avoid=avoid,
            faces=faces,
            wrap=wrap,
        ),
        crop=CropOptions(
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
        ),
        fill=FillOptions(effort=effort, seed=seed),
        backend=backend,
        model=model,
        threads=threads,
    )
    call = new_call(threads, progress)
    return run_scene(Scene.of(image, options.scene, call), options, call)


def run_scene(scene: Scene, options: Options, call: _core.Call) -> Result:
    """`run`, once the gap is found. The core does it all."""
    backend, model = choose_model(options.backend, options.model)
    asked = evolve(options, crop=scene.keeping_faces(options.crop))
    made = _core.run(scene, filler_of(backend), model.native, asked, call)
    crop = Crop.from_core(made["crop"], options.crop.shape)
    mapping = Mapping.of(crop)
    return Result(
        image=scene.like_input(made["image"], mapping.bounds),
        crop=crop,
        mapping=mapping,
        crop_options=options.crop,
        seconds=call.seconds,
        analysis=Analysis(scene, backend, model, made["quality"], options.threads),
        doubts=doubts.from_core(made["doubts"]),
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
    stated: Projection | None = None if sphere is None else "sphere" if sphere else "circle"
    wrap = wrap or bool(sphere)
    options = SceneOptions(
        known=known, missing=missing, border=border, grow=grow, avoid=avoid, faces=faces, wrap=wrap
    )
    backend, how = get_backend(backend), FillOptions(effort=effort, seed=seed)
    call = new_call(threads, progress)
    scene = Scene.of(image, options, call, stated=stated, leave_own_gap=True)
    return fill_area(scene, scene.frame, backend, how, call)
