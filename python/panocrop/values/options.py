"""Every option, declared once: its name, type, default, check and help.

The calls' keywords, the command line's flags, and what edits and batches remember all follow from
this. The core reads the options by name.
"""

import os
from collections.abc import Iterable, Mapping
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
"""A `Rect`, or any x, y, width and height in whole pixels."""


def _mask(where: str) -> Option:
    return Option(None, f"A mask that is white where {where}.", "FILE")


class ThreadOptions(TypedDict, total=False):
    threads: Annotated[
        int | None,
        Option(
            None,
            "How many cores to use. The result does not depend on it.",
            "N",
            whole(1, 1024),
            usual="all of them",
            material=False,
        ),
    ]


class WrapOptions(TypedDict, total=False):
    wrap: Annotated[
        bool | None,
        Option(
            None,
            "The picture spans 360 degrees; if it is exactly 2:1, the whole sphere.",
            parse=flag,
            usual="as its GPano tags say",
            stored=True,
            frames=True,
        ),
    ]


class SceneOptions(WrapOptions, ThreadOptions, total=False):
    """Which pixels are missing, which may be copied, and what fills them."""

    known: Annotated[MaskSource, _mask("the picture is known")]
    missing: Annotated[MaskSource, _mask("there is more to fill, such as an object")]
    border: Annotated[
        str,
        Option(
            "auto",
            "The colour of the gap, apart from alpha: auto, black, white, '#rrggbb' or none.",
            "COLOUR",
            lambda _, colour: str(colour),
            stored=True,
        ),
    ]
    grow: Annotated[
        int, Option(0, "Widen the gap by this many pixels.", "PX", parsing.radius, stored=True)
    ]
    avoid: Annotated[MaskSource, _mask("nothing may be copied from")]
    faces: Annotated[
        bool,
        Option(
            False,
            "Never crop or copy a face. Needs the `faces` extra.",
            parse=flag,
            stored=True,
            frames=True,
        ),
    ]
    backend: Annotated[
        str | Backend,
        Option("patchmatch", "The filler; see `panocrop backends`.", "NAME", stored=True),
    ]


class PredictOptions(SceneOptions, total=False):
    model: Annotated[
        ModelSource, Option(None, "A quality model in place of the backend's own.", "FILE")
    ]


class AnalyzeOptions(PredictOptions, total=False):
    no_fill: Annotated[MaskSource, _mask("the crop must leave the gap out")]


class CropOptions(TypedDict, total=False):
    min_quality: Annotated[
        float | None,
        Option(
            None,
            "The least mean quality of the crop, from 0 (crop nothing) to 1 (fill nothing).",
            "P",
            number,
            usual="the model's",
            stored=True,
            frames=True,
        ),
    ]
    aspect: Annotated[
        float | str | None,
        Option(
            None,
            "The crop's ratio, such as 16:9, 2.35:1 or 3.",
            "W:H",
            parsing.ratio,
            stored=True,
            frames=True,
        ),
    ]
    shape: Annotated[
        ShapeName,
        Option(
            "rectangle",
            "The crop's shape. Outside it the result is transparent.",
            parse=one_of(ShapeName),
            frames=True,
        ),
    ]
    sides: Annotated[
        int, Option(6, "The most sides that a polygon may have.", "N", whole(0, LARGEST))
    ]
    keep: Annotated[
        Iterable[Area],
        Option(
            (),
            "Areas that stay inside the crop, even if the quality then falls short.",
            "X,Y,W,H",
            parsing.areas,
        ),
    ]
    importance: Annotated[
        ArrayLike | None,
        Option(
            None,
            "A map of what each known pixel is worth, from 0 up, stretched over the frame.",
            parse=lambda _, weights: as_map(weights, "importance map"),
        ),
    ]


class MapCropOptions(CropOptions, WrapOptions, ThreadOptions, total=False):
    """For a crop by the caller's own quality map."""

    veto: Annotated[
        float | None,
        Option(
            None,
            "How many times the crop's allowed mean loss of quality one small window may have.",
            parse=number,
        ),
    ]


class FrameOptions(CropOptions, total=False):
    """For a crop of a picture, which can also be warped and turned."""

    crop: Annotated[
        Area | None,
        Option(
            None,
            "This crop, in place of a chosen one.",
            "X,Y,W,H",
            parsing.area,
            frames=True,
            replaces=("aspect", "warp", "rotate", "straighten"),
        ),
    ]
    warp: Annotated[
        float,
        Option(
            0.0,
            "Bend the picture to keep more of it, from 0 to 100. Try 50.",
            "AMOUNT",
            number,
            stored=True,
            frames=True,
        ),
    ]
    rotate: Annotated[
        float,
        Option(
            0.0,
            "Turn the picture anticlockwise.",
            "DEGREES",
            number,
            stored=True,
            frames=True,
            replaces=("straighten",),
        ),
    ]
    straighten: Annotated[
        bool,
        Option(
            False,
            "Turn the picture so that its horizon is level and its uprights stand.",
            parse=flag,
            stored=True,
            frames=True,
            replaces=("rotate",),
        ),
    ]


class EffortOptions(TypedDict, total=False):
    effort: Annotated[
        Effort,
        Option(
            "normal", "Trades time for the quality of the fill.", parse=one_of(Effort), stored=True
        ),
    ]
    seed: Annotated[
        int, Option(0, "Another seed gives another fill.", "N", whole(0, 2**64 - 1), stored=True)
    ]


class FillOptions(SceneOptions, EffortOptions, total=False):
    pass


class RunOptions(AnalyzeOptions, FrameOptions, EffortOptions, total=False):
    pass


class ExportOptions(TypedDict, total=False):
    format: Annotated[
        str | None, Option(None, "Write png, tif, jpg, webp, avif, jxl or exr.", "EXT")
    ]
    save_quality: Annotated[
        int | None,
        Option(
            None, "From 1 to 100, for JPEG. Makes WebP, AVIF and JPEG XL lossy.", "N", whole(1, 100)
        ),
    ]
    max_side: Annotated[
        int | None, Option(None, "Scale the result down if a side is longer.", "PX", whole(1))
    ]
    srgb: Annotated[bool, Option(False, "Convert the colours to sRGB.", parse=flag)]
    strip: Annotated[
        bool, Option(False, "Leave out GPS and all metadata but the colour.", parse=flag)
    ]


class FileOptions(TypedDict, total=False):
    overwrite: Annotated[
        bool, Option(False, "Replace files that exist.", parse=flag, material=False)
    ]
    max_pixels: Annotated[
        int, Option(1_000_000_000, "Refuse a larger picture.", "N", whole(1), material=False)
    ]


class ResultOptions(ExportOptions, FileOptions, total=False):
    gpano: Annotated[
        bool,
        Option(
            False, "Tag a 360-degree result for panorama viewers, if it has no tags.", parse=flag
        ),
    ]
    horizon: Annotated[
        int | None, Option(None, "For those tags: the input's row that is the horizon.", "ROW")
    ]
    filled_mask: Annotated[
        str | os.PathLike[str] | None,
        Option(
            None,
            "Write a mask that is white where pixels were made up.",
            "FILE|FOLDER/",
            material=False,
        ),
    ]


class PredictFileOptions(PredictOptions, FileOptions, total=False):
    pass


class FillFileOptions(FillOptions, ResultOptions, total=False):
    pass


class RunFileOptions(RunOptions, ResultOptions, total=False):
    edits: Annotated[
        "Edits | str | os.PathLike[str] | None",
        Option(
            None,
            "Start from the edits that `panocrop edit` saved. An option that is given wins.",
            "FILE",
        ),
    ]
    preview: Annotated[
        bool,
        Option(False, "Add what a report page needs to the result.", parse=flag, material=False),
    ]


class Options(RunFileOptions, MapCropOptions, total=False):
    """All of them. Once they are `settled`, none is absent."""


OPTIONS = {name: option for name, (_, option) in declared(Options).items()}
MASKS = [name for name, (hint, _) in declared(Options).items() if hint == MaskSource]


def settled(given: Mapping[str, object]) -> Options:
    """`given`, checked, and the defaults of the rest. Refuses what no picture could meet."""
    defaults = {name: option.default for name, option in OPTIONS.items()}
    parsed = {name: OPTIONS[name].parsed(name, value) for name, value in given.items()}
    options = cast(Options, defaults | parsed)
    _core.check_options(options, options["border"])
    if options["known"] is not None and options["missing"] is not None:
        raise OptionError("both a known and a missing mask were given; give one of them")
    if options["horizon"] is not None and not options["gpano"]:
        raise OptionError("--horizon goes into the tags that --gpano writes; add --gpano")
    if options["gpano"] and options["warp"]:
        raise OptionError("GPano tags cannot describe a warped picture; drop --gpano or --warp")
    return options


def masks_in(options: Options) -> dict[str, Any]:
    """The masks that were given, by name."""
    return {name: mask for name, mask in options.items() if name in MASKS and mask is not None}


def replacing(options: Options, values: Mapping[str, object]) -> Options:
    """`options` with other `values`, whose names are known only at run time."""
    return cast(Options, {**options, **values})
