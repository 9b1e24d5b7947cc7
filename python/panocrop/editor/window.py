"""All that the page can ask for. It names a picture by its number, and never by a path."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import Any, TypeAlias

from msgspec import Struct, to_builtins

from panocrop import _core
from panocrop.batch.listing import EXPORTS
from panocrop.batch.outcomes import Outcome
from panocrop.editor import dropping, exporting, presets, saving, tiles
from panocrop.editor.background import Background
from panocrop.editor.dialogs import Question
from panocrop.editor.entry import Entry
from panocrop.editor.folder import Folder
from panocrop.editor.wording import worded
from panocrop.errors import InputError, OptionError
from panocrop.files import formats
from panocrop.files.naming import is_folder
from panocrop.jobs.preview import RAMP

Json: TypeAlias = dict[str, Any]

RELOAD_SECONDS = 4
"""A page that has been gone for longer was closed, and not reloaded."""


class Look(Struct, forbid_unknown_fields=True):
    neighbours: list[int] = []


class Save(Struct, forbid_unknown_fields=True):
    if_taken: saving.IfTaken = "ask"


class Export(Save):
    pictures: list[int] = []
    presets: list[str] = []


class Window:
    def __init__(
        self,
        folder: Folder,
        on_outcome: Callable[[Outcome], object] = lambda outcome: None,
        ask: Callable[[Question], list[Path] | None] | None = None,
    ) -> None:
        """`ask` shows the user one of the system's dialogs, if there are any."""
        self.folder, self.background = folder, Background(folder)
        self._on_outcome, self._ask, output = on_outcome, ask, folder.output
        self._destination = Path(output) if output is not None and is_folder(output) else None
        self._pages, self._saves, self._last_seen = 0, set[object](), float("inf")

    @property
    def is_closed(self) -> bool:
        """Whether the page was closed, and nothing is being written."""
        is_gone = not self._pages and monotonic() - self._last_seen > RELOAD_SECONDS
        return is_gone and not self._saves and not self.background.is_exporting

    def notice(self) -> None:
        """Any request shows that a page is there, such as one that is slow to reload."""
        self._last_seen = max(self._last_seen, monotonic())

    @contextmanager
    def watched(self) -> Iterator[None]:
        """While a page listens for news."""
        self._pages += 1
        try:
            yield
        finally:
            self._last_seen = monotonic()
            self._pages -= 1

    def setup(self) -> Json:
        """What never changes."""
        in_place = self.folder.job.options["in_place"]
        return {
            "inPlace": in_place,
            "mayOpen": not (in_place or self.folder.is_fixed),
            "dropFolder": str(dropping.drop_folder()),
            "suffixes": sorted(formats.SUFFIXES),
            "formats": [
                {"suffix": format.suffixes[0][1:], "name": format.name, "lossy": format.lossy}
                for format in formats.WRITABLE
            ],
            "ramp": [f"rgb{colour}" for colour in RAMP],
            "tileSide": tiles.SIDE,
            "maxPoints": _core.edits.MAX_POINTS,
        }

    def news(self) -> Json:
        export = self.background.exporting
        return {
            "pictures": list(map(_card, self.folder.entries)),
            "export": export and export.to_json(),
        }

    def choose(self, question: Question) -> Json:
        """Opens what the user chooses in a dialog, or exports there from now on."""
        if question != "destination":
            self.folder.check_may_add()
        if self._ask is None or (paths := self._ask(question)) is None:
            return {"hasDialogs": False}
        if question == "destination":
            self._destination = paths[0] if paths else self._destination
            return {"hasDialogs": True}
        return {"hasDialogs": True, "pictures": self.folder.add(paths)}

    def look(self, entry: Entry, asked: Look) -> Json:
        """Takes a picture in hand. If it has no still, that waits until it has been read."""
        self.folder.take_in_hand(entry)
        self.background.wanted = [entry, *map(self.folder.entry, asked.neighbours)]
        if not entry.has_been_opened:
            with self.folder.working_on(entry):
                pass
        still = None if entry.needs_still else entry.still
        return {
            "picture": entry.facts | {"name": entry.path.name, "notes": worded(entry.notes)},
            "state": self.state(entry),
            "view": still and still.view | {"still": still.canvas.name},
        }

    def state(self, entry: Entry) -> Json:
        history = entry.history
        return {
            "settings": history.edits.settings,
            "edges": history.edits.edges,
            "strokes": history.edits.strokes,
            "canUndo": history.can_undo,
            "canRedo": history.can_redo,
            "unsaved": entry.unsaved,
            "unwritten": entry.unwritten,
        }

    def preview(self, entry: Entry) -> Json:
        with self.folder.working_on(entry) as session:
            return session.preview().to_json()

    def exact(self, entry: Entry) -> Json:
        with self.folder.working_on(entry) as session:
            return session.exact().checked

    def tile(self, entry: Entry, **which: Any) -> bytes | None:
        session = self.folder.session_of(entry)
        return session.tile(**which) if session else None

    def still(self, entry: Entry, name: str) -> bytes | None:
        """None if the still of this `name` has been replaced."""
        still = entry.still
        for path in (still.canvas, still.thumbnail) if still else ():
            with suppress(FileNotFoundError):
                if path.name == name:
                    return path.read_bytes()
        return None

    def save(self, entry: Entry, asked: Save) -> Json:
        in_place, if_taken = self.folder.job.options["in_place"], self._if_taken(asked)
        asks = if_taken == "ask" and not in_place
        if asks and (taken := saving.taken_names(entry, self.folder.output_for(entry))):
            return {"taken": taken}
        self._saves.add(this := object())
        try:
            self._on_outcome(report := saving.save(self.folder, entry, if_taken))
        finally:
            self._saves.remove(this)
            self.folder.changed()
        losses = (note for note in report.notes if note.weight == "loss")
        return {"saved": report.output.name, "notes": worded(losses)}

    def presets(self) -> Json:
        """A file of presets that is damaged does not stand in the way of the others."""
        beside = f"{EXPORTS}, beside the pictures"
        told = {
            "builtIn": to_builtins(presets.BUILT_IN),
            "destination": str(self._destination.absolute()) if self._destination else beside,
        }
        try:
            return told | {"own": to_builtins(presets.own_presets())}
        except InputError as error:
            return told | {"own": [], "problem": str(error)}

    def export(self, asked: Export) -> Json:
        if not (asked.pictures and asked.presets):
            raise OptionError("choose at least one picture and one preset")
        entries, if_taken = list(map(self.folder.entry, asked.pictures)), self._if_taken(asked)
        chosen = list(map(presets.preset_named, asked.presets))
        planned = exporting.Exporting(
            self.folder, entries, chosen, self._destination, if_taken, self._on_outcome
        )
        taken = [path for path in planned.paths if os.path.lexists(path)]
        if taken and if_taken == "ask":
            return {"taken": [f"{path.parent.name}/{path.name}" for path in taken]}
        self.background.export(planned)
        return {}

    def cancel_export(self) -> None:
        if self.background.exporting:
            self.background.exporting.token.cancel()
            self.folder.changed()

    def _if_taken(self, asked: Save) -> saving.IfTaken:
        return "replace" if self.folder.job.options["overwrite"] else asked.if_taken


def _card(entry: Entry) -> Json:
    """What the filmstrip and the grid show of a picture."""
    still = entry.still
    return {
        "name": (entry.subfolder / entry.path.name).as_posix(),
        "flag": entry.flag,
        "error": entry.error,
        "asksOfBorder": entry.doubtful_border is not None,
        "canUndo": entry.has_been_opened and entry.history.can_undo,
        "unsaved": entry.unsaved,
        "unwritten": entry.unwritten,
        "thumbnail": still and still.thumbnail.name,
        "still": still and still.canvas.name,
        "figures": still and still.view.get("figures"),
    }
