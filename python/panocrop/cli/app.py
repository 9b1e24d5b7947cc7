"""The `panocrop` program: its commands, put together."""

from typing import Annotated

import typer

from panocrop import __version__
from panocrop.cli.backends import backends
from panocrop.cli.demo import demo
from panocrop.cli.edit import edit
from panocrop.cli.label import label
from panocrop.cli.pictures import fill, predict, run
from panocrop.cli.train import train

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    # Plain help needs no import of rich, and a usage error cannot take a file name for markup.
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (run, edit, fill, predict, train, label, backends, demo):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"panocrop {__version__}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Crop and fill stitched panoramas, predicting where a fill will look good."""
