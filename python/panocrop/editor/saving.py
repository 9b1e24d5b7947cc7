"""Saving one picture: beside its input with its edits, or in its place. Nothing goes unasked."""

import os
import secrets
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Literal, TypeAlias

from panocrop.editor.entry import Entry
from panocrop.editor.folder import Folder
from panocrop.editor.session import Session
from panocrop.errors import OutputError
from panocrop.files import write_atomically
from panocrop.files.atomic import check_writable
from panocrop.files.naming import free_name
from panocrop.jobs.in_place import set_edits_aside
from panocrop.jobs.result import FileResult
from panocrop.jobs.writing import Finished, check_output, write_result

IfTaken: TypeAlias = Literal["ask", "replace", "number"]
"""What to do if a file has the name: nothing, replace it, or add a number to the new name."""


def edits_path(output: Path) -> Path:
    return output.with_suffix(".edits.json")


def taken_names(entry: Entry, output: Path) -> list[str]:
    """The names of the files that saving to `output` would replace."""
    paths = output, _copy_of_edits(entry, output)
    return [path.name for path in paths if path and os.path.lexists(path)]


def save(folder: Folder, entry: Entry, if_taken: IfTaken) -> FileResult:
    with folder.working_on(entry, folder.until_closed.check) as session:
        if folder.job.options["in_place"]:
            return _replace_input(folder, session)
        output, overwrite = folder.output_for(entry), if_taken == "replace"
        if if_taken == "number":
            output = free_name(output, lambda path: bool(taken_names(entry, path)))
        copy = _copy_of_edits(entry, output)
        folder.check_apart([output])
        if copy:
            check_writable(copy, overwrite=overwrite)
        layout = session.layout(folder.until_closed.check)
        options = layout.options | {"overwrite": overwrite}
        check_output(output, session.input.layout, options, transparent=False)
        finished = Finished.of(layout.result())
        report = write_result(session.input, finished, output, options, folder.until_closed.check)
        if copy:
            write_atomically(copy, layout.edits.to_json().encode(), overwrite=overwrite)
            entry.mark_saved(layout.edits)
        else:
            entry.store()
        return report


def _copy_of_edits(entry: Entry, output: Path) -> Path | None:
    """Where the edits go with `output`, unless that is where they are kept anyway."""
    path = edits_path(output)
    beside = edits_path(entry.job.output_for(entry.path, None))
    return None if os.path.realpath(path) == os.path.realpath(beside) else path


def _replace_input(folder: Folder, session: Session) -> FileResult:
    """The original goes to the scratch folder, so that the work on it can go on until the end."""
    entry, watch = session.entry, folder.until_closed.check
    layout = session.layout(watch)
    if entry.original == entry.path:
        original = folder.scratch / f"{secrets.token_hex(8)}{entry.path.suffix}"
        try:
            entry.original = shutil.copyfile(entry.path, original)
        except OSError as error:
            raise OutputError(f"{original}: cannot be written: {error.strerror}") from error
    input = replace(session.input, source=replace(session.input.source, path=entry.original))
    options = layout.options | {"overwrite": True}
    report = write_result(input, Finished.of(layout.result()), entry.path, options, watch)
    entry.mark_saved(layout.edits)
    notes = report.notes + set_edits_aside(entry.path, layout.edits)
    return replace(report, input=entry.path, notes=notes)
