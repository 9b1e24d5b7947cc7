"""One picture being edited. Each method is something that the page can ask, from any thread."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import Any

from panocrop.backends import choose_model
from panocrop.editor import saving
from panocrop.editor.history import Change, History
from panocrop.editor.layouts import Replayer
from panocrop.editor.miniature import Miniature
from panocrop.editor.tiles import Painter, Tile
from panocrop.editor.views import View
from panocrop.errors import PanocropError
from panocrop.files.atomic import StrPath
from panocrop.files.reading import inspect
from panocrop.jobs.job import REPLAY_COPIES, RunJob
from panocrop.jobs.opening import naming
from panocrop.jobs.result import FileResult
from panocrop.values.calls import Token, Watcher
from panocrop.values.edits import Edits


class Session:
    def __init__(
        self,
        input: StrPath,
        output: StrPath | None,
        given: Mapping[str, Any],
        progress: Watcher | None = None,
    ) -> None:
        """Reads the picture and makes its first result, so that it fails now or not at all."""
        job, source = RunJob.of(given), inspect(Path(input))
        self.output, self.overwrite = job.output_for(input, output), job.options["overwrite"]
        job.check_apart(source, self.output)
        with naming(source.path):
            # That the output exists is no fault yet: `save` is told what to do about it. And the
            # last canvas is shown while the next is made.
            opened = job.but(overwrite=True).open(source, self.output, progress, REPLAY_COPIES + 1)
            self.input, self.scene = opened
            self.saved = Edits.begin(self.scene, job.options, job.edits)
            self._replayer = Replayer(self.scene, job.options)
            self._quality = self._replayer.layout(self.saved, progress).quality
            self._miniature = Miniature(self.scene, job.options)
        self.usual_threshold = choose_model(job.options["backend"], job.options["model"])[
            1
        ].min_quality
        self.history = History(self.saved)
        self._painter = Painter(self.scene, self.input.metadata)
        self._until_changed, self._until_closed = Token(), Token()
        self._history_lock, self._miniature_lock, self._replayer_lock = Lock(), Lock(), Lock()

    @property
    def unsaved(self) -> bool:
        return self.history.edits != self.saved

    def change(self, change: Change) -> None:
        with self._changing():
            self.history.record(change.applied(self.history.edits), change.gesture)

    def undo(self) -> None:
        with self._changing():
            self.history.undo()

    def redo(self) -> None:
        with self._changing():
            self.history.redo()

    def preview(self) -> View:
        """The quickest view of the edits: exact if that is quick, or else from the miniature."""
        edits, token = self._current()
        if self._replayer.needs_run(edits) and self._miniature.scale < 1:
            # What the miniature cannot do, the full picture may.
            with self._miniature_lock, suppress(PanocropError):
                token.check()
                return View(self._miniature.layout(edits, token.check), self._miniature.scale)
        return self._exact(edits, token)

    def exact(self) -> View:
        """What would be saved. Raises `CancelledError` if a newer change comes first."""
        return self._exact(*self._current())

    def save(self, if_taken: saving.IfTaken) -> FileResult:
        edits = self.history.edits
        with self._replayer_lock:
            layout = self._replayer.layout(edits, self._until_closed.check)
            report = saving.save(
                self.input, layout, self.output, if_taken, self._until_closed.check
            )
        self.saved = edits
        return report

    def tile(self, layer: str, name: str, level: int, column: int, row: int) -> bytes | None:
        """None if the canvas of this `name` has been replaced. Two layers need no canvas."""
        if layer in ("input", "quality"):
            tile = Tile.at(self.scene.frame, level, column, row)
            if layer == "input":
                return self._painter.input(tile)
            return self._painter.quality(self._quality, tile)
        paint = self._painter.filled if layer == "filled" else self._painter.result
        for layout in filter(None, (self._replayer.latest, self._miniature.latest)):
            for step in layout.steps:
                if str(step) == name:
                    return paint(layout, step, Tile.at(layout.frame, level, column, row))
        return None

    def close(self) -> None:
        """Stops all work, and waits until a file that was half written is removed."""
        self._until_closed.cancel()
        self._until_changed.cancel()
        with self._miniature_lock, self._replayer_lock:
            pass

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Cancels the work on the old edits, if the block changes them."""
        with self._history_lock:
            before = self.history.edits
            yield
            if self.history.edits is not before:
                self._until_changed.cancel()
                self._until_changed = Token()

    def _current(self) -> tuple[Edits, Token]:
        with self._history_lock:
            return self.history.edits, self._until_changed

    def _exact(self, edits: Edits, token: Token) -> View:
        """If the edits give no result, their last change is taken back."""
        with self._replayer_lock:
            token.check()
            try:
                layout = self._replayer.layout(edits, token.check)
            except (PanocropError, MemoryError):
                with self._changing():
                    self.history.withdraw(edits)
                raise
            self._quality = layout.quality
            return View(layout)
