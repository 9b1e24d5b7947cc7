"""One picture being edited. Each method is something that the page can ask, from any thread."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock

from attrs import evolve

from panocrop.editor import miniature, saving
from panocrop.editor.history import Change, History
from panocrop.editor.tiles import Painter, Tile
from panocrop.editor.views import View
from panocrop.edits import Edits, Replayer
from panocrop.edits.replayer import REPLAY_COPIES
from panocrop.errors import OptionError, PanocropError
from panocrop.files.atomic import StrPath
from panocrop.jobs.file_pair import FileOptions
from panocrop.jobs.job import RunJob
from panocrop.jobs.result import FileResult
from panocrop.pipeline.recipes import Options
from panocrop.values.calls import Token, Watcher, new_call


class Session:
    def __init__(
        self,
        input: StrPath,
        output: StrPath | None,
        options: Options,
        files: FileOptions,
        edits: Edits | None = None,
        progress: Watcher | None = None,
    ) -> None:
        """Reads the picture and makes its first result, so that it fails now or not at all."""
        options = edits.completing(options) if edits else options
        # That the output exists is no fault yet. `save` is told what to do about it.
        self.job, self.overwrite = RunJob(options, evolve(files, overwrite=True)), files.overwrite
        self.pair = self.job.pair_for(input, output, progress)
        if self.output.exists() and self.output.samefile(input):
            raise OptionError(
                f"{input} is needed to replay the edits; give the result another name"
            )
        self.pair.check_format(transparent=False)
        with self.pair.naming_the_input():
            call = new_call(options.threads, progress)
            copies = REPLAY_COPIES + 1  # The last canvas is shown while the next is made.
            self.scene = scene = self.pair.read(options.scene, call, options.crop, copies=copies)
            self.saved = (edits.resumed if edits else Edits.begin)(scene.pixels, options)
            self._replayer = Replayer(scene, self.job.options)
            self._analysis = self._replayer.layout(self.saved, call).automatic.analysis
            self._miniature = miniature.Miniature(scene, self.job.options)
        self.history = History(self.saved)
        self._painter = Painter(scene, self.pair.metadata)
        self._until_changed, self._until_closed = Token(), Token()
        self.pair.progress = self._until_closed.check
        self._history_lock, self._miniature_lock, self._replayer_lock = Lock(), Lock(), Lock()

    @property
    def output(self) -> Path:
        return self.pair.output

    @property
    def usual_threshold(self) -> float:
        return self._analysis.model.min_quality

    @property
    def unsaved(self) -> bool:
        return self.history.edits != self.saved

    def change(self, change: Change) -> None:
        with self._changing():
            edits = change.applied(self.history.edits)
            edits.settings.applied(self.job.options)
            self.history.record(edits, change.gesture)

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
                call = new_call(self.job.options.threads, token.check)
                return View(self._miniature.layout(edits, call), self._miniature.scale)
        return self._exact(edits, token)

    def exact(self) -> View:
        """What would be saved. Raises `CancelledError` if a newer change comes first."""
        return self._exact(*self._current())

    def save(self, if_taken: saving.IfTaken) -> FileResult:
        edits = self.history.edits
        with self._replayer_lock:
            call = new_call(self.job.options.threads, self._until_closed.check)
            result = self._replayer.layout(edits, call).result()
            report = saving.save(self.job, self.pair, result, edits, if_taken)
        self.saved = edits
        return report

    def tile(self, layer: str, name: str, level: int, column: int, row: int) -> bytes | None:
        """None if the canvas of this `name` has been replaced. Two layers need no canvas."""
        if layer in ("input", "quality"):
            tile = Tile.at(self.scene.frame, level, column, row)
            if layer == "input":
                return self._painter.input(tile)
            return self._painter.quality(self._analysis, tile)
        canvas = self._replayer.find(name) or self._miniature.replayer.find(name)
        if canvas is None:
            return None
        paint = self._painter.filled if layer == "filled" else self._painter.result
        return paint(canvas, Tile.at(canvas.frame, level, column, row))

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
                layout = self._replayer.layout(
                    edits, new_call(self.job.options.threads, token.check)
                )
            except (PanocropError, MemoryError):
                with self._changing():
                    self.history.withdraw(edits)
                raise
            self._analysis = layout.automatic.analysis
            return View(layout)
