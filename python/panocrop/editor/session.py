"""One picture in memory. Each method is something that the page can ask, from any thread."""

from contextlib import suppress
from threading import Lock

from panocrop.editor.entry import Entry
from panocrop.editor.layouts import Layout, Replayer
from panocrop.editor.miniature import Miniature
from panocrop.editor.tiles import Painter, PoleTile, Tile
from panocrop.editor.views import View
from panocrop.errors import PanocropError
from panocrop.values.calls import Token, Watcher
from panocrop.values.edits import Edits


class Session:
    def __init__(self, entry: Entry, progress: Watcher | None = None) -> None:
        self.entry = entry
        self.input, self.scene = entry.open(progress)
        self.painter = Painter(self.scene, self.input.metadata)
        self._replayer = Replayer(self.scene, entry.job.options)
        self._miniature: Miniature | None = None
        self._view: View | None = None
        self._miniature_lock, self._replayer_lock = Lock(), Lock()

    def preview(self) -> View:
        """The quickest view of the edits: exact if that is quick, or else from the miniature."""
        edits, token = self.entry.current()
        if self._replayer.needs_run(edits) and Miniature.is_quicker(self.scene):
            # What the miniature cannot do, the full picture may.
            with self._miniature_lock, suppress(PanocropError):
                token.check()
                self._miniature = self._miniature or Miniature(self.scene, self.entry.job.options)
                layout = self._miniature.layout(edits, token.check)
                return View(self.input, layout, self._miniature.scale)
        return self._exact(edits, token, token.check)

    def exact(self, progress: Watcher | None = None) -> View:
        """What would be saved. Raises `CancelledError` if a newer change comes first."""
        edits, token = self.entry.current()

        def watch(stage: str, done: float) -> None:
            token.check()
            if progress:
                progress(stage, done)

        return self._exact(edits, token, watch)

    def layout(self, progress: Watcher | None) -> Layout:
        """That of the edits as they are now. No later change stops it, so it serves a file."""
        return self._exact(self.entry.history.edits, Token(), progress).layout

    def tile(self, layer: str, name: str, level: int, column: int, row: int) -> bytes | None:
        """None if the canvas of this `name` has been replaced. The input needs no canvas."""
        if layer == "input":
            return self.painter.input(Tile.at(self.scene.frame, level, column, row))
        layer, _, pole = layer.partition("-")
        for replayer in filter(None, (self._replayer, self._miniature)):
            layout = replayer.latest
            if layout is None or not name.isdecimal() or int(name) not in layout.steps:
                continue
            if layer == "quality":
                tile = Tile.at(self.scene.frame, level, column, row)
                return self.painter.quality(layout.quality, tile)
            paint = self.painter.filled if layer == "filled" else self.painter.result
            if pole:
                return paint(layout, int(name), PoleTile.at(layout.frame, pole, level, column, row))
            return paint(layout, int(name), Tile.at(layout.frame, level, column, row))
        return None

    def _exact(self, edits: Edits, token: Token, progress: Watcher | None) -> View:
        """If a change gives no result, it is taken back."""
        with self._replayer_lock:
            token.check()
            if self._view is None or self._view.layout.edits is not edits:
                try:
                    self._view = View(self.input, self._replayer.layout(edits, progress))
                except (PanocropError, MemoryError) as error:
                    with self.entry.changing() as history:
                        history.withdraw(edits)
                        if history.edits is edits:
                            self.entry.fail(error)
                    raise
                with self.entry.changing() as history:
                    history.confirm(edits)
            return self._view
