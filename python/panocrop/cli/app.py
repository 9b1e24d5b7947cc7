"""The `panocrop` program: its commands, put together."""

import os
from importlib import import_module
from types import ModuleType
from typing import Annotated, Any

import typer
from typer.core import TyperGroup
from typer.main import get_command

from panocrop import __version__

COMMANDS = {
    "run": "pictures",
    "edit": "edit",
    "fill": "pictures",
    "predict": "pictures",
    "borders": "borders",
    "train": "train",
    "label": "label",
    "backends": "backends",
    "demo": "demo",
}
"""The module of each command's function."""

SETTINGS: dict[str, Any] = {
    "add_completion": False,
    "pretty_exceptions_enable": False,
    # Plain help needs no import of rich, and a usage error cannot take a file name for markup.
    "rich_markup_mode": None,
    "context_settings": {"help_option_names": ["-h", "--help"], "max_content_width": 100},
}


def module_of(word: str) -> ModuleType:
    """Imports the command of that name. Any other word is likely a path to edit."""
    return import_module(f"panocrop.cli.{COMMANDS.get(word, 'edit')}")


class _Commands(TyperGroup):
    """Each is imported and built when it is asked for, so that one does not wait for all."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # A mistyped name needs them all, for the likeliest to be suggested.
        for name in ({cmd_name} & COMMANDS.keys() or COMMANDS.keys()) - self.commands.keys():
            alone = typer.Typer(**SETTINGS)
            alone.command()(getattr(module_of(name), name))
            self.add_command(get_command(alone), name)
        return self.commands.get(cmd_name)

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        """A path in place of a command is edited. A mistyped command stays an error."""
        word = args[0]
        is_path = os.path.lexists(word) or not {".", "/", os.sep}.isdisjoint(word)
        edits = is_path and word not in COMMANDS and not word.startswith("-")
        return super().resolve_command(ctx, ["edit", *args] if edits else args)


app = typer.Typer(cls=_Commands, no_args_is_help=True, **SETTINGS)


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
