"""The system's dialogs for choosing files. Only through them does the page get new paths opened."""

from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue
from typing import Literal, TypeAlias

from panocrop.files import formats

Question: TypeAlias = Literal["pictures", "folder", "destination"]


class Dialogs:
    """Any thread may `ask`. Some systems let only the main one open a window, so that `answers`."""

    def __init__(self) -> None:
        self._asked: Queue[tuple[Question, Future[list[Path] | None]]] = Queue()

    def ask(self, question: Question) -> list[Path] | None:
        """What was chosen, or None if this computer can show no dialog."""
        answer = Future[list[Path] | None]()
        self._asked.put((question, answer))
        return answer.result()

    def answer(self, seconds: float) -> None:
        """Waits so long for a question."""
        with suppress(Empty):
            question, answer = self._asked.get(timeout=seconds)
            try:
                answer.set_result(_show(question))
            finally:
                answer.cancel()


def _show(question: Question) -> list[Path] | None:
    try:
        from tkinter import TclError, Tk, filedialog
    except ImportError:
        return None
    try:
        root = Tk()
    except TclError:
        return None
    try:
        root.withdraw()
        root.attributes("-topmost", True)  # Or else it opens behind the browser.
        if question == "pictures":
            patterns = [f"*{cased}" for end in formats.SUFFIXES for cased in (end, end.upper())]
            kinds = [("Pictures", patterns), ("All files", ["*"])]
            names = filedialog.askopenfilenames(title="Open panoramas", filetypes=kinds)
            return list(map(Path, names))
        title = "Open a folder" if question == "folder" else "Export to"
        name = filedialog.askdirectory(title=title, mustexist=question == "folder")
        return [Path(name)] if name else []
    finally:
        root.update()  # On macOS the dialog would stay on the screen.
        root.destroy()
