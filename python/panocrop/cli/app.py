"""The `panocrop` program: its commands, put together."""

import os
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from panocrop import __version__
from panocrop.cli.backends import backends
from panocrop.cli.borders import borders
from panocrop.cli.demo import demo
from panocrop.cli.edit import EDIT_FLAGS, edit
from panocrop.cli.flags import with_flags
from panocrop.cli.label import LABEL_FLAGS, label
from panocrop.cli.pictures import fill, predict, run
from panocrop.cli.train import train


class _Commands(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        """A path in place of a command is edited. A mistyped command stays an error."""
        word = args[0]
        is_path = os.path.lexists(word) or not {".", "/", os.sep}.isdisjoint(word)
        edits = is_path and word not in self.commands and not word.startswith("-")
        return super().resolve_command(ctx, ["edit", *args] if edits else args)


app = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    # Plain help needs no import of rich, and a usage error cannot take a file name for markup.
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    with_flags(run),
    with_flags(edit, only=EDIT_FLAGS),
    with_flags(fill),
    with_flags(predict),
    borders,
    train,
    with_flags(label, only=LABEL_FLAGS),
    backends,
    demo,
):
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
    """Crop and fill stitched panoramas, predicting where a fill will look good.

    `panocrop PATH...` is short for `panocrop edit PATH...`.
    """
