"""The four steps from photographs to the shipped `patchmatch` model; see docs/training.md.

They are for maintainers, and run as `python -m panocrop.cli.ratings`.
"""

from pathlib import Path
from typing import Annotated

import typer

from panocrop import files
from panocrop.cli.console import exit_on_error, progress_bar, say
from panocrop.training.plots import plot
from panocrop.training.rated import learning, stitches
from panocrop.training.rated.sheets import write_sheets
from panocrop.training.rated.stitches import Folders
from panocrop.training.rated.table import read_table, scored, write_table

Photos = Annotated[Path, typer.Argument(help="A folder of whole photographs.")]
Panoramas = Annotated[Path | None, typer.Option(help="The folder of the table's real panoramas.")]
Table = Annotated[Path, typer.Argument(help="The table of squares.")]

app = typer.Typer(help=__doc__, add_completion=False, pretty_exceptions_enable=False)


@app.command()
def plan(
    photos: Photos,
    table: Table,
    panoramas: Annotated[
        list[Path] | None, typer.Argument(help="Real ones, of which all is rated.")
    ] = None,
    cases: Annotated[int, typer.Option(min=1, help="Stitches of each picture.")] = 2,
    share: Annotated[float, typer.Option(min=0, help="Of the most doubtful squares.")] = 0.5,
) -> None:
    """Choose the squares to rate, and write them to a new table with the hashes of their fills."""
    with exit_on_error(), progress_bar() as progress:
        squares = stitches.plan(
            photos, panoramas or [], cases=cases, share=share, progress=progress
        )
        write_table(table, squares, overwrite=False)
        say(f"{len(squares)} squares to rate")


@app.command()
def sheets(photos: Photos, table: Table, folder: Path, panoramas: Panoramas = None) -> None:
    """Fill the table's squares, and draw them on numbered sheets in a new folder."""
    with exit_on_error(), progress_bar() as progress:
        write_sheets(folder, Folders(photos, panoramas), read_table(table), progress)


@app.command()
def collect(table: Table, ratings: list[Path]) -> None:
    """Put the ratings' mean scores in the table. Each file is one pass over all the sheets."""
    with exit_on_error():
        write_table(table, scored(read_table(table), ratings), overwrite=True)


@app.command()
def train(
    photos: Photos, table: Table, model: Path, plots: Path, panoramas: Panoramas = None
) -> None:
    """Write the model that the table's scores give, and a PNG of its ROC and calibration."""
    with exit_on_error(), progress_bar() as progress:
        rated = learning.measure(Folders(photos, panoramas), read_table(table), progress)
        trained = learning.learn(rated)
        files.write_atomically(model, trained.model.to_json().encode(), overwrite=True)
        files.write_atomically(plots, plot(trained.evaluation, "png"), overwrite=True)


if __name__ == "__main__":
    app()
