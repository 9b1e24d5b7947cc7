"""`panocrop demo`."""

from pathlib import Path
from typing import Annotated

import typer

from panocrop import sample
from panocrop.cli.console import exit_on_error, progress_bar, say
from panocrop.cli.printing import Printer
from panocrop.cli.report import write_report
from panocrop.files import write_atomically
from panocrop.jobs import run_file

# The demo replaces its own files so that it can run again; no one else's would be called this.
NAME = "panocrop-sample"


def demo(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to write.")
    ] = Path("panocrop-demo"),
) -> None:
    """Run on the bundled sample, and say where the result is."""
    input, picture, page = (output / f"{NAME}{end}" for end in (".webp", ".panocrop.png", ".html"))
    with exit_on_error():
        write_atomically(input, sample.PANORAMA.read_bytes(), overwrite=True)
        say(f"{input}: {sample.CREDIT}")
        with progress_bar() as progress:
            result = run_file(input, picture, preview=True, overwrite=True, progress=progress)
        Printer().outcome(result)
        command = ["panocrop", "run", str(input), "--output", str(picture), "--overwrite"]
        write_report(page, [result], command, overwrite=True, quiet=True)
    say(f"The finished picture is {picture.absolute()}")
    say(f"To compare it with the input and try other crops, open {page.absolute()}")
