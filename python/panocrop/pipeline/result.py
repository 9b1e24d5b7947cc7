"""What `run` made, and how."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from panocrop import _core, notes
from panocrop._core import Mapping
from panocrop.arrays import Floats, Mask, Pixels, as_picture
from panocrop.backends import choose_model
from panocrop.files.display import on_white, picture_url, to_pillow
from panocrop.notes import Kind, Notes
from panocrop.pipeline.analysis import Analysis
from panocrop.values import doubts
from panocrop.values.crops import Crop, Rect
from panocrop.values.doubts import Doubt
from panocrop.values.edits import Edits
from panocrop.values.options import Options
from panocrop.values.scene import Scene

if TYPE_CHECKING:
    from PIL.Image import Image

NOTEBOOK_PIXELS = 600_000  # More is sharper, and makes a heavier notebook.


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A finished picture, with its crop and its figures."""

    image: Pixels
    """The finished picture."""
    crop: Crop
    mapping: Mapping
    """Where the picture's pixels lie in the input."""
    options: Options
    """With these, `checked.choose_crop` gives this crop."""
    seconds: dict[str, float]
    analysis: Analysis
    """For other crops of the picture. It refers to the input array and does not copy it."""
    checked: Analysis
    """The same with the quality that a look at the fill gave, by which the crop was chosen."""
    risk: float
    """The chance that the picture has a flaw, from 0 to 1."""
    doubts: tuple[Doubt, ...] = ()
    """Where to look, worst first. A result of little risk has none."""

    @classmethod
    def from_core(
        cls,
        made: dict[str, Any],
        scene: Scene,
        options: Options,
        edits: Edits | None,
        call: _core.Call,
    ) -> Self:
        """The result that the core `made` of `scene`."""
        if edits:
            edited = _core.edits.edited(scene, vars(edits), call).items()
            scene = replace(scene, **{name: new for name, new in edited if new is not None})
        scene = replace(scene, notes=scene.notes + notes.from_core(made["notes"]))
        crop = Crop.from_core(made["crop"], options["shape"])
        backend, model = choose_model(options["backend"], options["model"])
        analysis = Analysis(scene, backend, model, made["quality"], call.threads)
        return cls(
            image=scene.like_input(made["image"], crop),
            crop=crop,
            mapping=scene.mapping(crop, call.threads),
            options=options,
            seconds=call.seconds,
            analysis=analysis,
            checked=replace(analysis, coarse_quality=made["checked"]),
            risk=round(made["risk"], 4),
            doubts=doubts.from_core(made["doubts"]),
        )

    @property
    def notes(self) -> Notes:
        """What the user should hear."""
        found = notes.with_gap(self.analysis.notes) if self.filled_share else self.analysis.notes
        is_inside = self.known[self.crop.slices].size == self.crop.width * self.crop.height
        if self.analysis.scene.is_extended and is_inside:
            found += (Kind.NOT_EXTENDED(),)
        if self.options["straighten"] and self.crop.angle is None:
            found += (Kind.NOT_STRAIGHTENED(),)
        if not self.meets_quality:
            cause = "what must be kept" if self.options["crop"] is None else "the given rectangle"
            shown = self.mean_quality // 1e-5 * 1e-5  # Rounded up, it could equal the threshold.
            found += (Kind.BELOW_QUALITY(cause=cause, quality=shown, threshold=self.min_quality),)
        return found + doubts.notes(self.doubts)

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
        """The quality that the crop was chosen by, at the input's size: 1 where known."""
        return self.checked.quality

    @property
    def filled_mask(self) -> Mask:
        """True where a pixel of `image` was made up."""
        return self.mapping.filled(as_picture(self.image), self.known)

    @property
    def missing_share(self) -> float:
        """The share of the frame that was treated as missing."""
        return self.analysis.scene.missing_share

    @property
    def borders(self) -> dict[str, float]:
        """The share of the frame that was taken for a border of each colour."""
        return self.analysis.scene.borders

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
        url = picture_url(on_white(self.image, NOTEBOOK_PIXELS))
        return f'<figure><img src="{url}"><figcaption>{self._summary()}</figcaption></figure>'

    def _summary(self) -> str:
        height, width = self.image.shape[:2]
        return f"{width}x{height}, keeps {self.known_kept:.1%}, {self.filled_share:.1%} filled"
