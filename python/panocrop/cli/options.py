"""The arguments and options that commands share, each described once."""

from typing import Annotated

from typer import Argument, Option

from panocrop.values import options

# Paths stay text: a Path would drop the slash that marks a folder, and typer would refuse a whole
# batch over one unreadable file.
Inputs = Annotated[list[str], Argument(metavar="INPUT", help="Pictures, or folders of pictures.")]
Output = Annotated[
    str | None,
    Option(
        "--output",
        "-o",
        metavar="FILE|FOLDER/",
        help="Where to write.  [default: NAME.panocrop.EXT beside the input]",
    ),
]

Known = Annotated[
    str | None, Option(metavar="FILE", help="A mask that is white where the picture is known.")
]
Missing = Annotated[
    str | None,
    Option(metavar="FILE", help="A mask that is white where there is more to fill."),
]
Border = Annotated[
    options.Border,
    Option(
        metavar="COLOUR",
        help="The colour of the gap, apart from alpha: auto, black, white, '#rrggbb' or none.",
    ),
]
Grow = Annotated[int, Option(metavar="PX", help="Widen the gap by this many pixels.")]
Avoid = Annotated[
    str | None,
    Option(metavar="FILE", help="A mask that is white where nothing may be copied from."),
]
Faces = Annotated[
    bool, Option("--faces", help="Never crop or copy a face. Needs the `faces` extra.")
]
Wrap = Annotated[
    bool | None,
    Option(
        "--wrap/--no-wrap",
        help="The picture spans 360 degrees.  [default: as its GPano tags say]",
        show_default=False,
    ),
]
GPano = Annotated[
    bool, Option("--gpano", help="Tag a 360-degree result for panorama viewers, if it has no tags.")
]
Horizon = Annotated[
    int | None, Option(metavar="ROW", help="For --gpano: the input's row that is the horizon.")
]

Format = Annotated[
    str | None, Option(metavar="EXT", help="Write png, tif, jpg, webp, avif, jxl or exr.")
]
SaveQuality = Annotated[
    int | None,
    Option(metavar="N", help="From 1 to 100, for JPEG. Makes WebP, AVIF and JPEG XL lossy."),
]
MaxSide = Annotated[
    int | None, Option(metavar="PX", help="Scale the result down if a side is longer.")
]
Srgb = Annotated[bool, Option("--srgb", help="Convert the colours to sRGB.")]
Strip = Annotated[bool, Option("--strip", help="Leave out GPS and all metadata but the colour.")]

MinQuality = Annotated[
    float | None,
    Option(
        metavar="P",
        help="The least mean quality of the crop, from 0 (crop nothing) to 1 (fill nothing).  "
        "[default: the model's]",
    ),
]
Aspect = Annotated[
    str | None, Option(metavar="W:H", help="The crop's ratio, such as 16:9, 2.35:1 or 3.")
]
Shape = Annotated[
    options.ShapeName, Option(help="The crop's shape. Outside it the result is transparent.")
]
Sides = Annotated[int, Option(metavar="N", help="The most sides that a polygon may have.")]
Keep = Annotated[
    list[str] | None,
    Option(metavar="X,Y,W,H", help="An area that stays inside the crop. May be repeated."),
]
Crop = Annotated[str | None, Option(metavar="X,Y,W,H", help="This crop, in place of a chosen one.")]
Warp = Annotated[
    float,
    Option(metavar="AMOUNT", help="Bend the picture to keep more of it, from 0 to 100. Try 50."),
]
Rotate = Annotated[float, Option(metavar="DEGREES", help="Turn the picture anticlockwise.")]
Straighten = Annotated[
    bool, Option("--straighten", help="Turn the picture so that its horizon is level.")
]
Edits = Annotated[
    str | None, Option(metavar="FILE", help="Start from the edits that `panocrop edit` saved.")
]
NoFill = Annotated[
    str | None,
    Option(metavar="FILE", help="A mask that is white where the crop must leave the gap out."),
]

Backend = Annotated[str, Option(metavar="NAME", help="The filler; see `panocrop backends`.")]
Model = Annotated[
    str | None, Option(metavar="FILE", help="A quality model in place of the backend's own.")
]
Effort = Annotated[options.Effort, Option(help="Trades time for the quality of the fill.")]
Seed = Annotated[int, Option(metavar="N", help="Another seed gives another fill.")]
Threads = Annotated[
    int | None, Option(metavar="N", help="How many cores to use.  [default: all of them]")
]

FilledMask = Annotated[
    str | None,
    Option(metavar="FILE|FOLDER/", help="Write a mask that is white where pixels were made up."),
]
Json = Annotated[bool, Option("--json", help="Print a line of JSON for each input.")]
Report = Annotated[
    str | None, Option(metavar="PAGE.html", help="Write a page that shows the crop and the fill.")
]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Print no messages but errors.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace files that exist.")]
MaxPixels = Annotated[int, Option(metavar="N", min=1, help="Refuse a larger picture.")]
Recursive = Annotated[
    bool, Option("--recursive", help="Take subfolders too, and mirror them under the output.")
]
Dask = Annotated[
    str | None,
    Option(
        metavar="ADDRESS", help="Send the files to this Dask scheduler. Needs the `dask` extra."
    ),
]
