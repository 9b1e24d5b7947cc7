"""The options of each stage. Each is declared and checked here, and the core reads it by name.

`panocrop.run` says what they mean. Making an object refuses what no picture could meet.
"""

import math
import operator
import os
import re
from collections.abc import Callable, Iterable
from typing import Any, Literal, Self, SupportsFloat, SupportsIndex, TypeAlias, get_args

from attrs import evolve, field, frozen
from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.arrays import Floats
from panocrop.errors import OptionError
from panocrop.values.masks import as_map

Border: TypeAlias = str
ShapeName: TypeAlias = Literal["rectangle", "trapezoid", "polygon", "ellipse", "t", "l"]
Effort: TypeAlias = Literal["fast", "normal", "best"]

MaskSource: TypeAlias = ArrayLike | os.PathLike[str] | None
"""A mask. The calls on files also take the path of one."""

Area: TypeAlias = Iterable[SupportsIndex]
"""A `Rect`, or any x, y, width and height in whole pixels."""

Bounds: TypeAlias = tuple[int, int, int, int]


def parse_aspect(aspect: str | float | None) -> float | None:
    """Width over height, from a number or from text such as "3", "16:9", "2.35:1" or "16x9"."""
    if aspect is None:
        return None
    parts = (
        re.split("[:xX/\N{MULTIPLICATION SIGN}]", aspect) if isinstance(aspect, str) else [aspect]
    )
    try:
        width, height = map(float, parts if len(parts) == 2 else [*parts, 1])
    except (TypeError, ValueError, OverflowError):
        width = height = math.nan
    if not (width > 0 and height > 0 and 0 < width / height < math.inf):
        raise OptionError(f"aspect is {aspect!r}; give a ratio above 0, such as 16:9 or 2.35")
    return width / height


def as_bounds(area: Area, what: str) -> Bounds:
    values = tuple(area) if isinstance(area, Iterable) else ()
    if len(values) != 4 or not all(_is_count(value) for value in values):
        raise OptionError(
            f"{what} {area!r} is not an (x, y, width, height) in whole pixels inside the picture"
        )
    x, y, width, height = map(operator.index, values)
    return x, y, width, height


def _as_areas(areas: Iterable[Area]) -> tuple[Bounds, ...]:
    return tuple(as_bounds(area, "keep is a list of areas, and") for area in areas)


def _as_crop(area: Area | None) -> Bounds | None:
    return None if area is None else as_bounds(area, "the crop")


def _as_importance(weights: ArrayLike | None) -> Floats | None:
    return None if weights is None else as_map(weights, "importance map")


def _as_radius(grow: int) -> int:
    if not isinstance(grow, SupportsIndex) or grow < 0:
        raise OptionError(f"grow is {grow!r}; it must be a whole number of pixels, 0 or more")
    return min(int(grow), 2**31)  # That is past every picture, and fits the core's integers.


def _is_count(value: object, limit: int = 2**31) -> bool:
    return isinstance(value, SupportsIndex) and 0 <= operator.index(value) < limit


def _check_count(name: str, value: object, limit: int = 2**31) -> None:
    if not _is_count(value, limit):
        raise OptionError(f"{name} is {value!r}; it must be a whole number from 0 to {limit - 1}")


def _check_number(name: str, value: object) -> None:
    if not isinstance(value, SupportsFloat):
        raise OptionError(f"{name} is {value!r}; it must be a number")


def _check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise OptionError(f"{name} is {value!r}; it must be one of {', '.join(choices)}")


@frozen(eq=False, kw_only=True)
class SceneOptions:
    """Which pixels are missing, which may be copied, and how the picture's edges meet."""

    known: MaskSource = None
    missing: MaskSource = None
    border: Border = "auto"
    grow: int = field(default=0, converter=_as_radius)
    no_fill: MaskSource = None
    avoid: MaskSource = None
    faces: bool = False
    wrap: bool | None = None
    """None leaves it to what the picture's file states."""

    def __attrs_post_init__(self) -> None:
        if self.known is not None and self.missing is not None:
            raise OptionError("both a known and a missing mask were given; give one of them")
        _core.gap.check_border(str(self.border))

    def with_masks(
        self, convert: Callable[[ArrayLike | os.PathLike[str], str], MaskSource]
    ) -> Self:
        """The same with `convert(mask, name)` in place of each mask."""
        masks: dict[str, Any] = {name: convert(mask, name) for name, mask in self.masks.items()}
        return evolve(self, **masks)

    @property
    def masks(self) -> dict[str, ArrayLike | os.PathLike[str]]:
        """The masks that were given, by name."""
        masks = {
            "known": self.known,
            "missing": self.missing,
            "no_fill": self.no_fill,
            "avoid": self.avoid,
        }
        return {name: mask for name, mask in masks.items() if mask is not None}


@frozen(eq=False, kw_only=True)
class CropOptions:
    """What the crop is asked to be. The threshold and the veto default to the model's."""

    min_quality: float | None = None
    veto: float | None = None
    aspect: float | None = field(default=None, converter=parse_aspect)
    shape: ShapeName = "rectangle"
    sides: int = 6
    keep: tuple[Bounds, ...] = field(default=(), converter=_as_areas)
    importance: Floats | None = field(default=None, converter=_as_importance, repr=False)
    crop: Bounds | None = field(default=None, converter=_as_crop)
    """This rectangle, in place of a chosen one."""
    warp: float = 0
    rotate: float = 0
    straighten: bool = field(default=False, converter=bool)

    def __attrs_post_init__(self) -> None:
        _check_number("min_quality", 0 if self.min_quality is None else self.min_quality)
        _check_number("veto", 0 if self.veto is None else self.veto)
        _check_number("warp", self.warp)
        _check_number("rotate", self.rotate)
        _check_count("sides", self.sides)
        _core.crop.check_ranges(self)

    @property
    def shape_and_sides(self) -> tuple[str, int]:
        return str(self.shape), self.sides


@frozen(kw_only=True)
class FillOptions:
    """How hard the fill tries, and which of the possible fills it makes."""

    effort: Effort = "normal"
    seed: int = 0

    def __attrs_post_init__(self) -> None:
        _check_choice("effort", self.effort, get_args(Effort))
        _check_count("seed", self.seed, 2**64)
