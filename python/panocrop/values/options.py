"""Every option, declared once: its name, its type, an `Option` with its default, and its help.

The calls' keywords, the command line's flags, and what edits and batches remember all follow from
this. The core reads the options by name.
"""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, Literal, SupportsIndex, TypeAlias, TypedDict, cast

from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.errors import OptionError
from panocrop.values import parsing
from panocrop.values.backend import Backend, Effort
from panocrop.values.keywords import Option, declared
from panocrop.values.masks import as_map
from panocrop.values.model import Model
from panocrop.values.parsing import LARGEST, flag, number, one_of, whole

if TYPE_CHECKING:
    from panocrop.values.edits import Edits

ShapeName: TypeAlias = Literal["rectangle", "trapezoid", "polygon", "ellipse", "t", "l"]
ModelSource: TypeAlias = Model | str | os.PathLike[str] | None

MaskSource: TypeAlias = ArrayLike | os.PathLike[str] | None
"""A mask of the picture's size. The calls on files also take the path of one."""

Area: TypeAlias = Iterable[SupportsIndex] | str
"""A `Rect`, or any x, y, width and height in the input's pixels."""

MASK = Option(None, "FILE")
CHOOSING = "aspect", "warp", "rotate", "straighten"
"""The options that ask for a crop to be chosen, and so cannot stand beside a given one."""

AUTO_WARP = 50.0
"""The amount that "auto" stands for, where a warp is possible."""


class ThreadOptions(TypedDict, total=False):
    threads: Annotated[
        int | None,
        Option(None, "N", whole(1, 1024), usual="all of them", material=False),
        "How many cores to use. The result does not depend on it.",
    ]


class WrapOptions(TypedDict, total=False):
    wrap: Annotated[
        bool | None,
        Option(None, parse=flag, usual="as its GPano tags say", stored=True, frames=True),
        "The picture spans 360 degrees; if it is exactly 2:1, the whole sphere.",
    ]


class SceneOptions(WrapOptions, ThreadOptions, total=False):
    """Which pixels are missing, which may be copied, and what fills them."""

    known: Annotated[MaskSource, MASK, "A mask that is white where the picture is known."]
    missing: Annotated[
        MaskSource, MASK, "A mask that is white where there is more to fill, such as an object."
    ]
    border: Annotated[
        str,
        Option("auto", "COLOUR", parsing.text, stored=True),
        "The colour of the gap, apart from alpha: auto, black, white, '#rrggbb' or none.",
    ]
    grow: Annotated[
        int, Option(0, "PX", parsing.radius, stored=True), "Widen the gap by this many pixels."
    ]
    extend: Annotated[
        float | Iterable[float] | str | None,
        Option(None, "TOP[,RIGHT,BOTTOM,LEFT]", parsing.extension, stored=True, frames=True),
        "More canvas to fill, in percent of the height or width; a crop takes what it needs. "
        "Or `sphere`, which closes a 360-degree picture at both poles.",
    ]
    horizon: Annotated[
        int | None,
        Option(None, "ROW", number, usual="by its tags, or by the picture", stored=True),
        "The input's row that is the horizon, for a sphere and for GPano tags.",
    ]
    avoid: Annotated[MaskSource, MASK, "A mask that is white where nothing may be copied from."]
    faces: Annotated[
        bool,
        Option(False, parse=flag, stored=True, frames=True),
        "Never crop or copy a face. Needs the `faces` extra.",
    ]
    backend: Annotated[
        str | Backend,
        Option("patchmatch", "NAME", stored=True),
        "The filler; see `panocrop backends`.",
    ]


class PredictOptions(SceneOptions, total=False):
    model: Annotated[
        ModelSource, Option(None, "FILE"), "A quality model in place of the backend's own."
    ]


class AnalyzeOptions(PredictOptions, total=False):
    no_fill: Annotated[
        MaskSource, MASK, "A mask that is white where the crop must leave the gap out."
    ]


class CropOptions(TypedDict, total=False):
    min_quality: Annotated[
        float | None,
        Option(None, "P", number, usual="the model's", stored=True, frames=True),
        "The least mean quality of the crop, from 0 (crop nothing) to 1 (fill nothing).",
    ]
    aspect: Annotated[
        float | str | None,
        Option(None, "W:H", parsing.ratio, stored=True, frames=True),
        "The crop's ratio, such as 16:9, 2.35:1 or 3.",
    ]
    shape: Annotated[
        ShapeName,
        Option("rectangle", parse=one_of(ShapeName), frames=True),
        "The crop's shape. Outside it the result is transparent.",
    ]
    sides: Annotated[
        int, Option(6, "N", whole(0, LARGEST)), "The most sides that a polygon may have."
    ]
    keep: Annotated[
        Iterable[Area],
        Option((), "X,Y,W,H", parsing.areas),
        "Areas that stay inside the crop, even if the quality then falls short.",
    ]
    importance: Annotated[
        ArrayLike | None,
        Option(None, parse=lambda _, weights: as_map(weights, "importance map")),
        "A map of what each known pixel is worth, from 0 up, stretched over the input.",
    ]


class MapCropOptions(CropOptions, WrapOptions, ThreadOptions, total=False):
    """For a crop by the caller's own quality map."""

    veto: Annotated[
        float | None,
        Option(None, parse=number),
        "How many times the crop's allowed mean loss of quality one small window may have.",
    ]


class FrameOptions(CropOptions, total=False):
    """For a crop of a picture, which can also be warped and turned."""

    crop: Annotated[
        Area | None,
        Option(None, "X,Y,W,H", parsing.area, frames=True, replaces=CHOOSING),
        "This crop, in place of a chosen one.",
    ]
    subjects: Annotated[
        bool,
        Option(True, parse=flag, usual="on", stored=True, frames=True),
        "Frame what matters: detail, summits and distinct objects. Off, every known pixel is "
        "worth the same.",
    ]
    warp: Annotated[
        float | Literal["auto"],
        Option(0.0, "AMOUNT|auto", parsing.number_or_auto, stored=True, frames=True),
        "Bend the picture to keep more of it, from 0 to 100. `auto` is 50, or 0 where a warp "
        "would be refused or would cost GPano or GeoTIFF tags.",
    ]
    rotate: Annotated[
        float,
        Option(0.0, "DEGREES", number, stored=True, frames=True, replaces=("straighten",)),
        "Turn the picture anticlockwise.",
    ]
    straighten: Annotated[
        bool,
        Option(False, parse=flag, stored=True, frames=True, replaces=("rotate",)),
        "Turn the picture so that its horizon is level and its uprights stand.",
    ]


class EffortOptions(TypedDict, total=False):
    effort: Annotated[
        Effort,
        Option("normal", parse=one_of(Effort), stored=True),
        "Trades time for the quality of the fill.",
    ]
    seed: Annotated[
        int, Option(0, "N", whole(0, 2**64 - 1), stored=True), "Another seed gives another fill."
    ]


class FillOptions(SceneOptions, EffortOptions, total=False):
    pass


class RunOptions(AnalyzeOptions, FrameOptions, EffortOptions, total=False):
    pass


class ExportOptions(TypedDict, total=False):
    format: Annotated[
        str | None, Option(None, "EXT"), "Write png, tif, jpg, webp, avif, jxl or exr."
    ]
    save_quality: Annotated[
        int | None,
        Option(None, "N", whole(1, 100)),
        "From 1 to 100, for JPEG. Makes WebP, AVIF and JPEG XL lossy.",
    ]
    max_side: Annotated[
        int | None, Option(None, "PX", whole(1)), "Scale the result down if a side is longer."
    ]
    srgb: Annotated[bool, Option(False, parse=flag), "Convert the colours to sRGB."]
    strip: Annotated[
        bool, Option(False, parse=flag), "Leave out GPS and all metadata but the colour."
    ]
    strip_location: Annotated[
        bool,
        Option(False, parse=flag),
        "Leave out GPS and place names, and keep the author, the copyright and the rest.",
    ]
    tiled: Annotated[
        bool,
        Option(False, parse=flag),
        "Write a TIFF in tiles, with overviews, for map and zoom viewers.",
    ]


class FileOptions(TypedDict, total=False):
    overwrite: Annotated[
        bool, Option(False, parse=flag, material=False), "Replace files that exist."
    ]
    max_pixels: Annotated[
        int, Option(2_500_000_000, "N", whole(1), material=False), "Refuse a larger picture."
    ]


class ResultOptions(ExportOptions, FileOptions, total=False):
    in_place: Annotated[
        bool,
        Option(False, parse=flag, material=False),
        "Replace the input with the result. No copy of it is kept.",
    ]
    gpano: Annotated[
        bool,
        Option(False, parse=flag),
        "Tag a 360-degree result for panorama viewers, if it has no tags.",
    ]
    filled_mask: Annotated[
        str | os.PathLike[str] | None,
        Option(None, "FILE|FOLDER/", material=False),
        "Write a mask that is white where pixels were made up.",
    ]


class PredictFileOptions(PredictOptions, FileOptions, total=False):
    pass


class FillFileOptions(FillOptions, ResultOptions, total=False):
    pass


class RunFileOptions(RunOptions, ResultOptions, total=False):
    edits: Annotated[
        "Edits | str | os.PathLike[str] | None",
        Option(None, "FILE", usual="NAME.panocrop.edits.json beside the input"),
        "Start from the edits that `panocrop edit` saved. An option that is given wins.",
    ]
    no_edits: Annotated[
        bool,
        Option(False, parse=flag, material=False),
        "Ignore the edits that lie beside the input.",
    ]
    preview: Annotated[
        bool,
        Option(False, parse=flag, material=False),
        "Add what a report page needs to the result.",
    ]


class Options(RunFileOptions, MapCropOptions, total=False):
    """All of them. Once they are `settled`, none is absent."""


OPTIONS = {name: option for name, (_, option) in declared(Options).items()}
MASKS = [name for name, (hint, _) in declared(Options).items() if hint == MaskSource]


def settled(given: Mapping[str, object]) -> Options:
    """`given`, checked, and the defaults of the rest. Refuses what no picture could meet.

    A warp of "auto" becomes a number. Only `RunJob.suited_to` knows a file's tags.
    """
    defaults = {name: option.default for name, option in OPTIONS.items()}
    parsed = {name: OPTIONS[name].parsed(name, value) for name, value in given.items()}
    if parsed.get("warp") == "auto":
        with suppress(OptionError):
            return _checked(defaults | parsed | {"warp": AUTO_WARP})
        parsed["warp"] = 0.0
    return _checked(defaults | parsed)


def _checked(values: Mapping[str, object]) -> Options:
    options = cast(Options, values)
    _core.check_options(options)
    if options["known"] is not None and options["missing"] is not None:
        raise OptionError("both a known and a missing mask were given; give one of them")
    closes = options["extend"] == "sphere"
    if options["horizon"] is not None and not (options["gpano"] or closes):
        raise OptionError(
            "--horizon places a picture on the sphere; add --gpano or --extend sphere"
        )
    if closes and (options["shape"] != "rectangle" or any(map(options.get, CHOOSING))):
        raise OptionError(
            "--extend sphere keeps the whole sphere as it is; "
            "drop it, or drop the ratio, shape, warp or turn"
        )
    if options["gpano"] and options["warp"]:
        raise OptionError("GPano tags cannot describe a warped picture; drop --gpano or --warp")
    return options


def masks_in(options: Options) -> dict[str, Any]:
    """The masks that were given, by name."""
    return {name: mask for name, mask in options.items() if name in MASKS and mask is not None}


def replacing(options: Options, values: Mapping[str, object]) -> Options:
    """`options` with other `values`, whose names are known only at run time."""
    return cast(Options, {**options, **values})
