"""Writing a result with its edits beside it, and replacing nothing unasked."""

import os
from itertools import count
from pathlib import Path
from typing import Literal, TypeAlias

from panocrop.editor.layouts import Layout
from panocrop.files import write_atomically
from panocrop.files.atomic import check_writable
from panocrop.jobs.opening import Input
from panocrop.jobs.result import FileResult
from panocrop.jobs.writing import Finished, write_result
from panocrop.values.calls import Watcher

IfTaken: TypeAlias = Literal["ask", "replace", "number"]
"""What to do if a file has the name: nothing, replace it, or add a number to the new name."""


def edits_path(output: Path) -> Path:
    return output.with_suffix(".edits.json")


def taken_names(output: Path) -> list[str]:
    """The names of the files that saving to `output` would replace."""
    return [path.name for path in (output, edits_path(output)) if os.path.lexists(path)]


def save(
    input: Input, layout: Layout, output: Path, if_taken: IfTaken, progress: Watcher | None
) -> FileResult:
    overwrite = if_taken == "replace"
    if if_taken == "number" and taken_names(output):
        wanted = output
        numbered = (wanted.with_stem(f"{wanted.stem}.{number}") for number in count(2))
        output = next(path for path in numbered if not taken_names(path))
    check_writable(edits_path(output), overwrite=overwrite)
    options = layout.options | {"overwrite": overwrite}
    report = write_result(input, Finished.of(layout.result()), output, options, progress)
    write_atomically(edits_path(output), layout.edits.to_json().encode(), overwrite=overwrite)
    return report
