"""The arguments and options that only the command line has. `flags` gives it the others."""

from typing import Annotated

from typer import Argument, Option

# Paths stay text: a Path would drop the slash that marks a folder, and typer would refuse a whole
# batch over one unreadable file.
Input = Annotated[str, Argument(metavar="INPUT", help="A picture.")]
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

Json = Annotated[bool, Option("--json", help="Print a line of JSON for each input.")]
Report = Annotated[
    str | None, Option(metavar="PAGE.html", help="Write a page that shows the crop and the fill.")
]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Print no messages but errors.")]
Recursive = Annotated[
    bool, Option("--recursive", help="Take subfolders too, and mirror them under the output.")
]
Dask = Annotated[
    str | None,
    Option(
        metavar="ADDRESS", help="Send the files to this Dask scheduler. Needs the `dask` extra."
    ),
]
