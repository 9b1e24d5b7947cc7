"""One export: several pictures, each made once and written with each of several presets."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from panocrop.batch.listing import EXPORTS
from panocrop.batch.outcomes import Failed, Outcome
from panocrop.editor.entry import Entry
from panocrop.editor.folder import Folder
from panocrop.editor.presets import Preset
from panocrop.editor.saving import IfTaken
from panocrop.editor.session import Session
from panocrop.editor.wording import worded
from panocrop.files import Export
from panocrop.files.naming import free_name, identity, output_path
from panocrop.jobs.writing import Finished, check_output, write_result
from panocrop.values.calls import Token
from panocrop.values.options import replacing

_numbers = count()


class Exporting:
    def __init__(
        self,
        folder: Folder,
        entries: Sequence[Entry],
        presets: Sequence[Preset],
        destination: Path | None,
        if_taken: IfTaken,
        on_outcome: Callable[[Outcome], object],
    ) -> None:
        """Settles the outputs' names, and refuses any that is an input's. It writes nothing."""
        self._folder, self._on_outcome, self._overwrite = folder, on_outcome, if_taken == "replace"
        self._outputs: dict[Entry, dict[Preset, Path]] = {entry: {} for entry in entries}
        claimed = set()

        def is_taken(path: Path) -> bool:
            return identity(path) in claimed or (if_taken == "number" and os.path.lexists(path))

        for entry, outputs in self._outputs.items():
            for preset in dict.fromkeys(presets):
                place = Path(destination or entry.path.parent / EXPORTS, preset.name)
                place /= entry.subfolder if destination else ""
                path = output_path(entry.path, f"{place}{os.sep}", export=Export(**preset.options))
                outputs[preset] = free_name(path, is_taken)
                claimed.add(identity(outputs[preset]))
        self.paths = [path for outputs in self._outputs.values() for path in outputs.values()]
        folder.check_apart(self.paths)
        self.token, self.is_over, self._number = Token(), False, next(_numbers)
        self._written: list[Path] = []
        self._problems: list[str] = []
        self._notes: list[str] = []
        self._done, self._name = 0, ""

    def run(self) -> None:
        """A picture that fails is reported, and the rest go on."""
        with suppress(CancelledError):
            for entry, outputs in self._outputs.items():
                self._name, after = entry.path.name, self._done + len(outputs)
                self._folder.changed()
                self._attempt(entry, self._export, entry, outputs)
                self._done = after
        self.is_over = True
        self._folder.changed()

    def to_json(self) -> dict[str, Any]:
        return {
            "number": self._number,
            "total": len(self.paths),
            "done": self._done,
            "name": self._name,
            "written": len(self._written),
            "folders": sorted({str(path.parent.absolute()) for path in self._written}),
            "problems": [*self._problems],
            "notes": [*self._notes],
            "cancelled": self.token.cancelled,
            "over": self.is_over,
        }

    def _export(self, entry: Entry, outputs: dict[Preset, Path]) -> None:
        self._watch()
        session = self._folder.session_of(entry) or Session(entry, self._watch)
        input, layout = session.input, session.layout(self._watch)
        finished, settings = Finished.of(layout.result()), layout.options
        del session, layout

        def write(preset: Preset, path: Path) -> None:
            options = replacing(settings, preset.options | {"overwrite": self._overwrite})
            check_output(path, input.layout, options, transparent=False)
            report = write_result(input, finished, path, options, self._watch)
            self._written.append(path)
            of_file = (note for note in report.notes if note not in finished.notes)
            self._notes += [f"{preset.name}/{path.name}: {note}" for note in worded(of_file)]
            self._on_outcome(report)

        for preset, path in outputs.items():
            self._watch()
            self._attempt(entry, write, preset, path)
            self._done += 1
            self._folder.changed()

    def _attempt(self, entry: Entry, work: Callable[..., None], *arguments: object) -> None:
        try:
            work(*arguments)
        except CancelledError:
            raise
        except Exception as error:
            failed = Failed(entry.path, error)
            self._problems.append(failed.message.replace(str(entry.path), entry.path.name))
            self._on_outcome(failed)

    def _watch(self, *_: object) -> None:
        self.token.check()
        self._folder.until_closed.check()
