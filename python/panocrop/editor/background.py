"""The thread that exports, and otherwise prepares a still of each picture, one at a time.

So memory holds two pictures at most: this thread's, and the one in hand.
"""

import time
from concurrent.futures import CancelledError
from threading import Lock, Thread

from panocrop.editor.entry import Entry
from panocrop.editor.exporting import Exporting
from panocrop.editor.folder import Folder
from panocrop.editor.session import Session
from panocrop.editor.stills import Still
from panocrop.editor.views import View
from panocrop.errors import OptionError

WAKE_SECONDS = 0.05


class Background:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.exporting: Exporting | None = None
        """The latest export, which may be over."""
        self.wanted: list[Entry] = []
        """The pictures that the page is likely to show next."""
        self._lock = Lock()
        self._thread = Thread(target=self._work, daemon=True)

    @property
    def is_exporting(self) -> bool:
        return self.exporting is not None and not self.exporting.is_over

    def start(self) -> None:
        self._thread.start()

    def join(self) -> None:
        """Waits for the end, which comes once the folder has stopped."""
        self._thread.join()

    def export(self, exporting: Exporting) -> None:
        with self._lock:
            if self.is_exporting:
                raise OptionError("an export is running; wait for it, or cancel it")
            self.exporting = exporting
        self.folder.changed()

    def _work(self) -> None:
        seen = None
        while not self.folder.until_closed.cancelled:
            revision = self.folder.revision
            if self.exporting and self.is_exporting:
                self.exporting.run()
            elif revision == seen or not self.folder.is_quiet:
                time.sleep(WAKE_SECONDS)
            elif entry := self._next():
                self._prepare(entry)
            else:
                seen = revision

    def _next(self) -> Entry | None:
        entries = self.folder.entries
        flagged = (entry for entry in entries if entry.unsaved and not entry.has_been_opened)
        outdated = (entry for entry in entries if entry.still)
        ranked = [*flagged, *self.wanted, *outdated, *entries]
        return next((entry for entry in ranked if entry.needs_still), None)

    def _prepare(self, entry: Entry) -> None:
        before = entry.history.edits if entry.has_been_opened else None
        try:
            session = self.folder.session_of(entry) or Session(entry, self._watch)
            if not any(entry.still for entry in self.folder.entries):
                self._show(session, session.preview())  # The window is not left empty for long.
            if entry.needs_still:
                self._show(session, session.exact(self._watch))
        except CancelledError:
            pass
        except Exception as error:  # No one file may end this thread.
            if before is None or entry.history.edits is before:  # Or else it was taken back.
                entry.fail(error)

    def _show(self, session: Session, view: View) -> None:
        entry = session.entry
        old, entry.still = entry.still, Still.of(session, view, self.folder.scratch)
        self.folder.changed()
        if old:
            old.discard()

    def _watch(self, stage: str, done: float) -> None:
        self.folder.until_closed.check()
        if self.is_exporting:
            raise CancelledError
