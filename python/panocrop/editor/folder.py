"""The files that the user opened, and the one among them whose pixels are in memory."""

import os
import time
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Condition, Lock
from typing import Any

from panocrop.batch.listing import Found, is_one_file, list_pictures
from panocrop.batch.outcomes import Failed
from panocrop.editor.entry import Entry
from panocrop.editor.session import Session
from panocrop.errors import OptionError, PanocropError
from panocrop.files.naming import check_apart, identity, is_folder
from panocrop.jobs.job import RunJob
from panocrop.jobs.writing import check_output
from panocrop.values.calls import Token, Watcher
from panocrop.values.options import masks_in

QUIET_SECONDS = 0.4
"""So long after the page's last request, the cores are free for other pictures."""


class Folder:
    """Its methods may be called from any thread. Close it to remove its scratch files."""

    def __init__(
        self,
        paths: Sequence[Path],
        output: str | None,
        given: Mapping[str, Any],
        *,
        recursive: bool = False,
    ) -> None:
        self.job, self.output, self._recursive = RunJob.of(given), output, recursive
        names_file = output is not None and not is_folder(output)
        self.is_fixed = names_file or self.job.edits is not None
        """Whether the options are those of one picture, so that no other can be opened."""
        if self.job.options["in_place"]:
            self.job.output_for("", output)  # Refuses any.
        if self.is_fixed and not is_one_file(paths):
            raise OptionError("--edits and -o FILE are for one picture; name it, and no other")
        self._given = dict(given)
        self.entries: list[Entry] = []
        self.in_hand: Entry | None = None
        self.revision = 0
        """Changes whenever the list that the page shows may have."""
        self.until_closed, self._until_left = Token(), Token()
        self._numbers: dict[Hashable, int] = {}
        self._session: Session | None = None
        self._requests, self._quiet_since = 0, 0.0
        self._state, self._opening = Condition(), Lock()
        self._add(paths)
        self._scratch = TemporaryDirectory(prefix="panocrop-", ignore_cleanup_errors=True)
        self.scratch = Path(self._scratch.name)

    @property
    def is_quiet(self) -> bool:
        return not self._requests and time.monotonic() - self._quiet_since > QUIET_SECONDS

    def add(self, paths: Sequence[Path]) -> list[int]:
        """Opens more files and folders, and returns the numbers of their pictures."""
        self.check_may_add()
        return self._add(paths)

    def check_may_add(self) -> None:
        if self.is_fixed or self.job.options["in_place"]:
            raise OptionError("this window is only for what it was started with; open another")

    def entry(self, number: int) -> Entry:
        if not 0 <= number < len(self.entries):
            raise OptionError(f"there is no picture {number}")
        return self.entries[number]

    def changed(self) -> None:
        with self._state:
            self.revision += 1

    def take_in_hand(self, entry: Entry) -> None:
        """Stops the work on the picture that the page has left."""
        with self._state:
            left, self.in_hand = self.in_hand, entry
            if left in (entry, None):
                return
            self._until_left.cancel()
            self._until_left = Token()
        if self.session_of(left):
            left.interrupt()

    def session_of(self, entry: Entry | None) -> Session | None:
        """The session, if it is this entry's."""
        session = self._session
        return session if session and session.entry is entry else None

    @contextmanager
    def working_on(self, entry: Entry, progress: Watcher | None = None) -> Iterator[Session]:
        """The session of `entry`, which takes the place of any other."""
        with self._state:
            self.until_closed.check()
            self._requests, token = self._requests + 1, self._until_left
        try:
            yield self.session_of(entry) or self._open(entry, progress or token.check)
        finally:
            with self._state:
                self._requests, self._quiet_since = self._requests - 1, time.monotonic()
                self._state.notify_all()

    def output_for(self, entry: Entry) -> Path:
        """Where saving one picture writes it."""
        output = self.output
        if output is not None and is_folder(output):
            output = f"{Path(output, entry.subfolder)}{os.sep}"
        return self.job.output_for(entry.path, output)

    def check_output(self, session: Session) -> None:
        """Refuses an output that was named, but could never be saved."""
        if self.output is not None:
            self.check_apart([output := self.output_for(session.entry)])
            options = self.job.options | {"overwrite": True}
            check_output(output, session.input.layout, options, transparent=False)

    def check_apart(self, outputs: Iterable[Path]) -> None:
        """Refuses outputs that would replace a picture of the window, or a mask."""
        inputs = [entry.path for entry in self.entries]
        check_apart(outputs, [*inputs, *masks_in(self.job.options).values()])

    def stop(self) -> None:
        """Stops all work, and waits until a file that was half written is removed."""
        with self._state:
            self.until_closed.cancel()
            self._until_left.cancel()
        for entry in self.entries:
            entry.interrupt()
        with self._state:
            self._state.wait_for(lambda: not self._requests)

    def close(self) -> None:
        """A flag that was set on a picture that has not been read yet is saved now."""
        self.stop()
        self._session = None
        try:
            for entry in self.entries:
                if entry.unsaved and not entry.has_been_opened:
                    try:
                        entry.open()
                    except PanocropError as error:
                        entry.fail(error)
        finally:
            self._scratch.cleanup()

    def _open(self, entry: Entry, progress: Watcher) -> Session:
        with self._opening:
            progress("read", 0)  # It may have been cancelled while it waited.
            if session := self.session_of(entry):
                return session
            self._session = None  # Its memory is free before the next is read.
            try:
                self._session = Session(entry, progress)
            except PanocropError as error:
                entry.fail(error)
                raise
            return self._session

    def _add(self, paths: Sequence[Path]) -> list[int]:
        ours = [*masks_in(self.job.options).values(), self.output]
        leave_out = [Path(path) for path in ours if isinstance(path, str | os.PathLike)]
        numbers = []
        for found in list_pictures(paths, recursive=self._recursive, leave_out=leave_out):
            subfolder = found.subfolder if isinstance(found, Found) else Path()
            entry = Entry(found.input, subfolder, self._given, self.changed)
            if isinstance(found, Failed):
                entry.fail(found.error)
            with self._state:
                number = self._numbers.setdefault(identity(entry.path), len(self.entries))
                if number == len(self.entries):
                    self.entries.append(entry)
            numbers.append(number)
        self.changed()
        return numbers
