"""`panocrop edit`: the editor, served until Ctrl-C."""

import tempfile
import time
import webbrowser
from contextlib import suppress
from threading import Thread
from typing import Annotated, Unpack

import typer

from panocrop.cli import options as o
from panocrop.cli.console import exit_on_error, progress_bar, say
from panocrop.cli.printing import Printer
from panocrop.errors import OptionError
from panocrop.values.edits import STORED, Edits
from panocrop.values.options import MASKS, RunFileOptions

EDIT_FLAGS = (*STORED, *MASKS, "edits", "model", "threads", "overwrite", "max_pixels")


def edit(
    input: o.Input,
    output: o.Output = None,
    port: Annotated[
        int,
        typer.Option(
            metavar="N", min=0, max=65535, help="The port.  [default: any]", show_default=False
        ),
    ] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the page's address.")
    ] = False,
    **given: Unpack[RunFileOptions],
) -> None:
    """Finish a result by hand, in the browser. Needs the `edit` extra."""
    with exit_on_error():
        try:
            from panocrop.editor.server import listen, serving
            from panocrop.editor.session import Session
        except ModuleNotFoundError as error:
            problem = f"the editor needs {error.name}; install panocrop's `edit` extra"
            raise OptionError(problem) from error
        with listen(port) as listener:
            with progress_bar() as progress:
                session = Session(input, output, given, progress)
            try:
                with serving(session, listener, Printer().outcome) as address:
                    _show(address, in_browser=not no_browser)
            finally:
                if session.unsaved:
                    _rescue(session.history.edits)


def _show(address: str, *, in_browser: bool) -> None:
    """Returns at Ctrl-C, which is the usual way to end the editor and so no failure."""
    with suppress(KeyboardInterrupt):
        print(address, flush=True)
        say("the editor is open at that address; Ctrl-C ends it")
        if in_browser:  # With some browsers, the call returns only when they are closed.
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        while True:
            time.sleep(0.1)  # A signal that reaches another thread does not end a sleep.


def _rescue(edits: Edits) -> None:
    with tempfile.NamedTemporaryFile(prefix="panocrop-", suffix=".json", delete=False) as file:
        file.write(edits.to_json().encode())
    say(f"the last changes were not saved; to go on with them, add --edits {file.name}")
