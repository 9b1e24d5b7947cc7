"""`panocrop edit`: the editor, served until its page is closed or until Ctrl-C."""

import tempfile
import webbrowser
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Annotated, Unpack

import typer

from panocrop.batch.listing import is_one_file
from panocrop.cli import options as o
from panocrop.cli.console import exit_on_error, progress_bar, say
from panocrop.cli.flags import with_flags
from panocrop.cli.printing import Printer
from panocrop.errors import InputError, OptionError, UnsureOfBorderError
from panocrop.values.edits import STORED
from panocrop.values.options import MASKS, RunFileOptions

if TYPE_CHECKING:
    from panocrop.editor.entry import Entry
    from panocrop.editor.folder import Folder

EDIT_FLAGS = (
    *STORED,
    *MASKS,
    *("edits", "no_edits", "model", "threads", "overwrite", "in_place", "max_pixels"),
)

WAKE_SECONDS = 0.1  # A signal that reaches another thread does not end a wait.


@partial(with_flags, only=EDIT_FLAGS)
def edit(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[INPUT]...", help="Pictures, or folders of pictures."),
    ] = None,
    output: o.Output = None,
    recursive: o.Recursive = False,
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
    """Pick, finish and export pictures in the browser. Needs the `edit` extra."""
    with exit_on_error():
        try:
            from panocrop.editor.dialogs import Dialogs
            from panocrop.editor.folder import Folder
            from panocrop.editor.server import listen, serving
            from panocrop.editor.window import Window
        except ModuleNotFoundError as error:
            problem = f"the editor needs {error.name}; install panocrop's `edit` extra"
            raise OptionError(problem) from error
        if "" in (inputs or ()) or output == "":
            raise OptionError("a path is empty; name a file or a folder")
        paths, dialogs = list(map(Path, inputs or ())), Dialogs()
        # With nothing to replace, as when the launcher is started alone, it is the usual window.
        in_place = given.get("in_place", False)
        given["in_place"] = in_place and bool(paths)
        ends_with_page = in_place or not no_browser
        with listen(port) as listener:
            folder = Folder(paths, output, given, recursive=recursive)
            # Without a browser here, the user may not sit at this computer.
            window = Window(folder, Printer().outcome, None if no_browser else dialogs.ask)
            try:
                with closing(folder):
                    if is_one_file(paths) and not in_place:
                        _open_now(folder)
                    with serving(window, listener) as address, suppress(KeyboardInterrupt):
                        _show(address, in_browser=not no_browser, ends_with_page=ends_with_page)
                        while not (ends_with_page and window.is_closed):
                            dialogs.answer(WAKE_SECONDS)
            finally:
                for entry in folder.entries:
                    _rescue(entry)


def _open_now(folder: "Folder") -> None:
    """A lone picture fails on the command line. The page can ask about a border."""
    (entry,) = folder.entries
    try:
        with progress_bar() as progress, folder.working_on(entry, progress) as session:
            folder.check_output(session)
    except InputError as error:
        if not isinstance(error.__cause__, UnsureOfBorderError):
            raise


def _show(address: str, *, in_browser: bool, ends_with_page: bool) -> None:
    print(address, flush=True)
    end = "closing its page ends it, and so does Ctrl-C" if ends_with_page else "Ctrl-C ends it"
    say(f"the editor is open at that address; {end}")
    if in_browser:  # With some browsers, the call returns only when they are closed.
        Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def _rescue(entry: "Entry") -> None:
    """Keeps edits that could not be saved beside a picture which is still as it was."""
    if entry.has_been_opened and entry.unsaved and entry.original == entry.path:
        with tempfile.NamedTemporaryFile(prefix="panocrop-", suffix=".json", delete=False) as file:
            file.write(entry.history.edits.to_json().encode())
        say(f"{entry.path}: the last changes were not saved; to go on, add --edits {file.name}")
