"""`panocrop borders`."""

from pathlib import Path
from typing import Annotated

import typer

from panocrop import _core, files
from panocrop.cli.console import exit_on_error, print_table, say


def borders(picture: Annotated[Path, typer.Argument(help="A picture.")]) -> None:
    """Show the areas of a picture that may be a border, with the evidence and verdict on each."""
    with exit_on_error():
        suspects = _core.gap.suspects(files.read(picture).pixels, _core.Call())
    if not suspects:
        say(f"{picture}: no area along the edge ends in an outline")
        return
    names = ["colour", "verdict", "log_odds", "share", *dict(suspects[0]["evidence"])]
    columns = [
        [
            suspect["colour"],
            suspect["verdict"],
            f"{suspect['log_odds']:+.1f}",
            f"{suspect['share']:.1%}",
            *(f"{value:.3g}" for _, value in suspect["evidence"]),
        ]
        for suspect in suspects
    ]
    print_table(list(zip(names, *columns, strict=True)))
