"""One file of the folder: its edits, its flag and its still, but none of its pixels."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any

from panocrop.backends import choose_model
from panocrop.batch.outcomes import Failed
from panocrop.editor.history import Change, History
from panocrop.editor.sidecar import Sidecar
from panocrop.errors import InputError, OptionError, OutputError, UnsureOfBorderError
from panocrop.files.reading import Source, inspect
from panocrop.jobs.in_place import check_replaceable
from panocrop.jobs.job import REPLAY_COPIES, RunJob
from panocrop.jobs.opening import Input, naming
from panocrop.jobs.preview import thresholds
from panocrop.notes import Kind, Notes
from panocrop.values.calls import Token, Watcher
from panocrop.values.edits import Edits, Flag
from panocrop.values.scene import Scene

if TYPE_CHECKING:
    from panocrop.editor.stills import Still


class Entry:
    """Its methods may be called from any thread."""

    def __init__(
        self, path: Path, subfolder: Path, given: Mapping[str, Any], on_change: Callable[[], object]
    ) -> None:
        self.path, self.subfolder = path, subfolder
        self.original = self.path
        """Where its pixels are read. That is a copy, once the input has been replaced."""
        self.sidecar = Sidecar(self.path)
        self.flag: Flag | None = None
        self.still: Still | None = None
        self.error: str | None = None
        self.doubtful_border: str | None = None
        """The colour of what may be a border, if that is why it failed."""
        self.unwritten: str | None = None
        """Why the edits could not be saved."""
        self.facts: dict[str, Any] = {}
        """What the page needs to know of the picture, once it has been opened."""
        self.notes: Notes = ()
        self._given, self._on_change = dict(given), on_change
        self._opened: tuple[RunJob, History] | None = None
        self._until_changed, self._lock = Token(), RLock()
        with suppress(InputError):
            stored = None if given.get("no_edits") else self.sidecar.read()
            self.flag = stored.flag if stored else None
        self._stored_flag = self.flag
        self._saved: Edits | None = None

    @property
    def has_been_opened(self) -> bool:
        return self._opened is not None

    @property
    def job(self) -> RunJob:
        return self._parts()[0]

    @property
    def history(self) -> History:
        return self._parts()[1]

    @property
    def unsaved(self) -> bool:
        is_edited = self.has_been_opened and self.history.edits != self._saved
        return is_edited or self.flag != self._stored_flag

    @property
    def needs_still(self) -> bool:
        return not self.error and not (self.still and self.still.edits == self.history.edits)

    def open(self, progress: Watcher | None = None) -> tuple[Input, Scene]:
        """Reads the picture and finds its gap. The first time, that also begins its history."""
        source = inspect(self.original)
        with naming(self.path):
            if self._opened:
                job, history = self._opened
                return self._open(job, history.edits, source, progress)[:2]
            job, (input, scene, edits) = self._open_first(source, progress)
        with self._lock:
            if self._opened is None:
                self._saved = replace(edits, flag=None)
                self.sidecar.adopt(job.found or self._given.get("edits"))
                self.facts = _facts(job, scene)
                self._opened = job, History(self._saved)
                self._autosave()
        return input, scene

    def change(self, change: Change) -> None:
        with self.changing() as history:
            history.record(change.applied(history.edits), change.gesture)

    def undo(self) -> None:
        with self.changing() as history:
            history.undo()

    def redo(self) -> None:
        with self.changing() as history:
            history.redo()

    def set_flag(self, flag: Flag | None) -> None:
        """Edits name their picture by its pixels, so the flag is saved once those are read."""
        with self._lock:
            if self.error and not self.has_been_opened:
                raise OptionError("a file that cannot be opened is neither picked nor rejected")
            self.flag = flag
            if self.has_been_opened:
                self._autosave()
        self._on_change()

    def retry(self) -> None:
        with self._lock:
            self.error = self.doubtful_border = None
        self._on_change()

    def settle_border(self, is_border: bool) -> None:
        """Answers the question that the picture failed with. The answer is one of its edits."""
        with self._lock:
            if self.doubtful_border is None:
                raise OptionError("the picture has no doubtful border")
            self._given["border"] = self.doubtful_border if is_border else "none"
        self.open()
        with self._lock:
            self._saved = None
            self._autosave()
        self.retry()

    @contextmanager
    def changing(self) -> Iterator[History]:
        """If the block changes the edits, saves them and cancels the work on the old ones."""
        with self._lock:
            before = self.history.edits
            yield self.history
            if self.history.edits is before:
                return
            self.error = None
            self.interrupt()
            self._autosave()
        self._on_change()

    def current(self) -> tuple[Edits, Token]:
        """The edits, and a token that is cancelled once work on them is not wanted."""
        with self._lock:
            return self.history.edits, self._until_changed

    def interrupt(self) -> None:
        with self._lock:
            self._until_changed.cancel()
            self._until_changed = Token()

    def fail(self, error: BaseException) -> None:
        cause = error.__cause__
        with self._lock:
            self.error = Failed(self.path, error).cause
            if isinstance(cause, UnsureOfBorderError):
                self.error, self.doubtful_border = cause.args
            if not self.has_been_opened:
                self.flag = self._stored_flag
        self._on_change()

    def store(self) -> None:
        """Writes the edits and the flag beside the input."""
        with self._lock:
            edits = self.history.edits
            try:
                self.sidecar.write(replace(edits, flag=self.flag))
            except OSError as error:
                raise OutputError(f"{self.sidecar.path}: {error.strerror}") from error
            self.mark_saved(edits)

    def mark_saved(self, edits: Edits) -> None:
        with self._lock:
            self._saved, self._stored_flag, self.unwritten = edits, self.flag, None

    def _autosave(self) -> None:
        """Edits of an input that is to be replaced would outlive the picture that they are of."""
        if self.unsaved and not self.job.options["in_place"]:
            try:
                self.store()
            except OutputError as error:
                self.unwritten = str(error)

    def _parts(self) -> tuple[RunJob, History]:
        if self._opened is None:
            raise OptionError(f"{self.path.name} is not open yet")
        return self._opened

    def _open_first(
        self, source: Source, progress: Watcher | None
    ) -> tuple[RunJob, tuple[Input, Scene, Edits]]:
        """With the edits that are given, or else those beside it, or else an automatic warp."""
        job = RunJob.of(self._given)
        if job.options["in_place"]:
            check_replaceable(source)
        try:
            job = job.for_input(self.path)
            if job.edits:
                job = job.suited_to(source)
                return job, self._open(job, job.edits, source, progress)
        except InputError:
            if self._given.get("edits") is not None:
                raise
            # If it is the picture that is at fault, it fails again below.
            is_anothers = self.sidecar.has_namesake()
            self.notes = (Kind.EDITS_UNUSABLE(name=self.sidecar.path.name),) * (not is_anothers)
            if self.flag == self._stored_flag:
                self.flag = None
            self._stored_flag = None
        job = RunJob.of({"warp": "auto", **self._given}).suited_to(source)
        return job, self._open(job, None, source, progress)

    def _open(
        self, job: RunJob, edits: Edits | None, source: Source, progress: Watcher | None
    ) -> tuple[Input, Scene, Edits]:
        # The last canvas is shown while the next is made.
        input, scene = job.open(source, None, progress, REPLAY_COPIES + 1)
        return input, scene, Edits.begin(scene, job.options, edits)


def _facts(job: RunJob, scene: Scene) -> dict[str, Any]:
    usual = choose_model(job.options["backend"], job.options["model"])[1].min_quality
    return {
        "size": (scene.frame.width, scene.frame.height),
        "origin": (scene.frame.x, scene.frame.y),
        "projection": scene.projection,
        "thresholds": thresholds(usual),
        "usualThreshold": usual,
    }
