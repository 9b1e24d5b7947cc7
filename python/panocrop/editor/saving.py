"""Writing a result with its edits beside it, and replacing nothing unasked."""

import os
from copy import copy
from itertools import count
from pathlib import Path
from typing import Literal, TypeAlias

from panocrop.edits import Edits
from panocrop.files import write_atomically
from panocrop.files.atomic import check_writable
from panocrop.jobs.file_pair import FilePair
from panocrop.jobs.job import RunJob
from panocrop.jobs.result import FileResult
from panocrop.pipeline.recipes import Result

IfTaken: TypeAlias = Literal["ask", "replace", "number"]
"""What to do if a file has the name: nothing, replace it, or add a number to the new name."""


def edits_path(output: Path) -> Path:
    return output.with_suffix(".edits.json")


def taken_names(output: Path) -> list[str]:
    """The names of the files that saving to `output` would replace."""
    return [path.name for path in (output, edits_path(output)) if os.path.lexists(path)]


def save(
    job: RunJob, pair: FilePair, result: Result, edits: Edits, if_taken: IfTaken
) -> FileResult:
    pair = copy(pair)
    pair.overwrite = if_taken == "replace"
    if if_taken == "number" and taken_names(pair.output):
        numbered = (pair.output.with_stem(f"{pair.output.stem}.{number}") for number in count(2))
        pair.output = next(path for path in numbered if not taken_names(path))
    check_writable(edits_path(pair.output), overwrite=pair.overwrite)
    report = job.write(pair, result)
    write_atomically(edits_path(pair.output), edits.to_json().encode(), overwrite=pair.overwrite)
    return report
